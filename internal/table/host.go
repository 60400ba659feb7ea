package table

import (
	"context"
	"strings"

	"rollbot/internal/delivery"
	"rollbot/internal/jobs"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

// host is an Action as its game sees it: a rounds.Host.
type host Action

func (h *host) Draw(roller rounds.PersonID, purpose string, sides int) int {
	return h.Dice.forGame(roller, purpose, sides)
}

func (h *host) ForcedFaces() int                            { return h.Dice.forced }
func (h *host) RuleValue(rule *rounds.Rule) string          { return h.Settings.RuleValue(rule) }
func (h *host) Nick(id rounds.PersonID) string              { return h.Room.Nick(id) }
func (h *host) Person(nick string) (rounds.PersonID, error) { return h.Room.Person(nick) }
func (h *host) Handle(id rounds.PersonID) string            { return h.Room.HandleOf(id) }
func (h *host) CheckUnshared(nick string) error             { return h.Room.CheckUnshared(nick) }
func (h *host) Macro(name string) (string, bool)            { return h.Macros.Dice(name) }

func (h *host) LastFight() int { return h.Settings.Fights }

func (h *host) Known(name string) (present, absent rounds.PersonID) {
	user, here := h.Room.Member(name)
	if present = h.Room.Known(user); here && present != 0 || h.Room.CheckUnshared(name) != nil {
		return present, 0
	}
	return 0, h.Room.AbsentCalled(name)
}

func (h *host) Call(person rounds.PersonID) {
	if person == 0 || person == h.Room.Speaker || h.Room.ID.Hosted() || h.Room.Holds(person) {
		return
	}
	// Just after the bot has joined, it knows the nicks in the room, and not yet whose they are.
	if namesake, here := h.Room.Member(h.Room.HandleOf(person)); !here || namesake.Identity != "" {
		h.Absent = lists.AppendNew(h.Absent, person)
	}
}

func (h *host) Absentee(nick string) (rounds.PersonID, bool) {
	_, here := h.Room.Member(nick)
	if here || strings.EqualFold(nick, h.Room.BotNick) || strings.ContainsAny(nick, " :") || rounds.CheckSpelling(nick) != nil {
		return 0, false
	}
	return h.Room.Add(nick), true
}

func (h *host) NextFight() int {
	h.Settings.Change(func(s *Stored) { s.Fights++ })
	return h.Settings.Fights
}

func (h *host) Notify(person rounds.PersonID, text string) {
	if person != 0 && !h.Room.Holds(person) {
		delivery.Keep(&h.Book, &h.Log.Entry, person, speech.Text(text))
	}
}

func (h *host) Later(audience rounds.Audience, work func() (string, error)) error {
	return h.Background(audience, func(context.Context) (string, error) { return work() })
}

func (h *host) Background(audience rounds.Audience, work func(context.Context) (string, error)) error {
	asker := jobs.Asker{Person: h.Room.Speaker}
	if h.tx.Memory.Quotas == nil {
		asker.Table = h.Log.Entry.Table
	}
	if h.Job != nil || h.tx.Memory.Busy[asker] {
		return rounds.Refusef("I am still working on your last question. Ask again when it is answered.")
	}
	h.Job = &jobs.Job{Asker: asker, Room: h.Room.ID, User: h.Room.User, Game: h.Table.Game, Audience: audience, Work: work}
	return nil
}
