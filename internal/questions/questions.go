// Package questions puts a game's questions to people: on a page, at the terminal, or as
// a transport's buttons. Each gets a key that says whose it is, so that an answer is checked
// by asking that one again. Nothing here changes a table.
package questions

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/commands"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/internal/transport"
	"rollbot/rounds"
	"rollbot/storage"
)

// A key is GAME.KIND.NUMBER.QUESTION. The first and the last are digests, which keeps it short.
const (
	// askedKind has the number of a fighter, offerKind that of a person, and historyKind that of a fight or 0.
	// proxyKind has that of a person for whom a CM acts.
	proxyKind   = "a"
	askedKind   = "f"
	offerKind   = "p"
	historyKind = "h"
)

const (
	// mostOwn bounds what one person is asked at once. A CM's other NPCs come up as these are answered.
	mostOwn = 3
	// mostRivals bounds the people whom one is offered to challenge.
	mostRivals = 30
)

// Asker asks the questions of an action's open game. Its methods must run under the action's Guarded.
type Asker struct {
	*table.Action
	Catalog *commands.Catalog
}

func (a Asker) speaker() transport.Person {
	return transport.Person{ID: a.Room.Speaker, User: a.Room.User}
}

func (a Asker) isCM(person transport.Person) bool {
	return person.ID != 0 && a.Room.IsCM(person.User)
}

func (a Asker) mayAnswer(fighter rounds.ID) bool {
	player := a.Table.Root(a.Table.Sheet(fighter)).Player
	if player == 0 {
		return a.isCM(a.speaker())
	}
	return player == a.Room.Speaker
}

// Own returns the first few questions that the speaker must answer, and then what they are offered.
func (a Asker) Own() (questions []transport.Question) {
	if !a.isCM(a.speaker()) && len(a.Table.Owned(a.Room.Speaker)) == 0 {
		return a.offers(a.speaker()) // An onlooker is spared the view, which is slow in a big fight.
	}
	awaited := slices.DeleteFunc(a.Table.Game.View(a.Table).Awaited, func(who rounds.Awaited) bool {
		return !a.mayAnswer(who.ID)
	})
	// A CM's own character comes before the NPCs.
	slices.SortStableFunc(awaited, func(x, y rounds.Awaited) int { return cmp.Compare(y.Player, x.Player) })
	for _, who := range awaited[:min(mostOwn, len(awaited))] {
		questions = append(questions, a.ask(who.ID)...)
	}
	return append(questions, a.offers(a.speaker())...)
}

// ForRoom returns the questions of those who are awaited, and then the offers to the speaker
// and to others whom a reply calls. It stops when the budget is spent.
func (a Asker) ForRoom(called []transport.Person) (questions []transport.Question) {
	for _, who := range a.Table.Game.View(a.Table).Awaited {
		if questions != nil && a.Table.Budget.Spent() {
			break
		}
		questions = append(questions, a.ask(who.ID)...)
	}
	questions = append(questions, a.offers(a.speaker())...)
	for _, person := range called {
		hasOne := slices.ContainsFunc(questions, func(q transport.Question) bool { return q.Player.ID == person.ID })
		if !hasOne && !a.Table.Budget.Spent() {
			questions = append(questions, a.offers(person)...)
		}
	}
	return questions
}

// History offers a CM the open game's next undo and redo, or the undo of one of several fights. Each is named by its step.
func (a Asker) History(fight int) []transport.Question {
	if !a.isCM(a.speaker()) || a.Table.Game != a.Settings.Current() {
		return nil
	}
	offer := func(step storage.Step, command, verb string) []transport.Question {
		if step.Entry == 0 {
			return nil
		}
		if step.Fight != 0 && a.Settings.Fights > 1 {
			step.Label += fmt.Sprint(", in fight ", step.Fight)
		}
		choices := []rounds.Choice{{Command: command, Verb: verb, Hint: step.Label}}
		asked := rounds.Question{Key: fmt.Sprint(command, step.Entry), Choices: choices}
		return a.finish(transport.Question{Question: asked, Player: a.speaker(), Secret: true}, historyKind, uint64(fight), "")
	}
	undo, redo := a.Log.History().Peek()
	command := "undo"
	if fight != 0 {
		undo, command = a.Catalog.Context(a.Action).NextUndo(fight), fmt.Sprint("undo fight", fight)
	}
	return append(offer(undo, command, "Undo"), offer(redo, "redo", "Redo")...)
}

// OnBehalfOf returns, to a CM, what a player is asked and offered, as the CM would answer for them.
func (a Asker) OnBehalfOf(person rounds.PersonID) (questions []transport.Question) {
	if !a.isCM(a.speaker()) || person == 0 {
		return nil
	}
	t := a.Table
	asCM := func(own []transport.Question, character rounds.Record) {
		for _, q := range own {
			q.Choices = lists.Filter(q.Choices, func(c rounds.Choice) bool { return a.Catalog.RunsInAs(c.Command, t.Game) })
			q.Player, q.Secret, q.Urgent = a.speaker(), true, false
			questions = append(questions, a.finish(q, proxyKind, uint64(person), character.Head().Name)...)
		}
	}
	for _, who := range t.Game.View(t).Awaited {
		if fighter := t.Sheet(who.ID); t.Root(fighter).Player == person {
			asCM([]transport.Question{a.question(who.ID)}, fighter)
		}
	}
	defer func(speaker rounds.PersonID) { t.Speaker = speaker }(t.Speaker)
	t.Speaker = person
	if character := (&rounds.Call{Table: t}).Character(); character != nil {
		asCM(a.offersTo(transport.Person{ID: person}), character)
	}
	return questions
}

// GameOf returns the one of some games that a key is for, or nil.
func GameOf(key string, games []*rounds.Game) *rounds.Game {
	for _, game := range games {
		if strings.HasPrefix(key, transport.Digest(game.Name)+".") {
			return game
		}
	}
	return nil
}

// Find returns the question of a key, if it stands and the speaker may answer it.
func (a Asker) Find(key string) (transport.Question, bool) {
	parts := strings.Split(key, ".")
	if len(parts) != 4 {
		return transport.Question{}, false
	}
	number, _ := strconv.ParseUint(parts[2], 36, 64) // What is no number matches no key.
	var standing []transport.Question
	switch kind := parts[1]; {
	case kind == askedKind && a.mayAnswer(rounds.ID(number)):
		standing = a.ask(rounds.ID(number))
	case kind == offerKind && rounds.PersonID(number) == a.Room.Speaker:
		standing = a.offers(a.speaker())
	case kind == historyKind:
		standing = a.History(int(number))
	case kind == proxyKind:
		standing = a.OnBehalfOf(rounds.PersonID(number))
	}
	i := slices.IndexFunc(standing, func(q transport.Question) bool { return q.Key == key })
	if i < 0 {
		return transport.Question{}, false
	}
	return standing[i], true
}

func (a Asker) ask(fighter rounds.ID) []transport.Question {
	q, as := a.question(fighter), ""
	if q.NPC {
		as = q.For.Name
	}
	return a.finish(q, askedKind, uint64(fighter), as)
}

func (a Asker) question(fighter rounds.ID) transport.Question {
	t := a.Table
	sheet := t.Sheet(fighter)
	root := t.Root(sheet)
	q := transport.Question{Question: contract.Of(t.Game).Ask(t, fighter), For: sheet.Head().Ref()}
	q.Player, q.NPC = a.Room.PersonOf(root.Player), root.Player == 0
	q.Secret = q.NPC || root.Hidden || contract.TraitsOf(t.Game).SecretMoves != nil
	return q
}

func (a Asker) offers(to transport.Person) []transport.Question {
	return lists.FlatMap(a.offersTo(to), func(q transport.Question) []transport.Question {
		return a.finish(q, offerKind, uint64(to.ID), "")
	})
}

func (a Asker) offersTo(to transport.Person) (questions []transport.Question) {
	t := a.Table
	if to.ID == 0 || t.Game != a.Settings.Current() {
		return nil
	}
	defer func(speaker rounds.PersonID, focus int) { t.Speaker, t.Focus = speaker, focus }(t.Speaker, t.Focus)
	t.Speaker, t.Focus = to.ID, 0
	handles, nicks := a.rivalsOf(to.ID)
	call := &rounds.Call{Table: t, CM: a.isCM(to)}
	for _, offer := range contract.Of(t.Game).Offers(call, handles) {
		for i, choice := range offer.Choices {
			if nick, isPerson := nicks[choice.Target.Name]; isPerson && choice.Target.ID == 0 {
				offer.Choices[i].Target.Name = nick
			}
		}
		// A CM's offers may name what the room has not met.
		q := transport.Question{Question: offer, Player: to, Secret: call.CM}
		q.Urgent = strings.HasPrefix(offer.Key, contract.Urgent)
		questions = append(questions, q)
	}
	return questions
}

// rivalsOf returns the handles of the others at the table, those with a seat first, and the nick for each.
func (a Asker) rivalsOf(person rounds.PersonID) (handles []string, nicks map[string]string) {
	nicks = map[string]string{}
	users := a.Room.Seated()
	if len(users) <= mostRivals {
		users = append(users, a.Room.Everyone()...)
	}
	for _, user := range users {
		handle := a.Room.Handle(user)
		if _, listed := nicks[handle]; listed || len(handles) == mostRivals || user.Identity == "" {
			continue
		}
		if a.Room.Known(user) != person && !a.Room.Ignores(user) {
			handles, nicks[handle] = append(handles, handle), user.Nick
		}
	}
	return handles, nicks
}

// finish gives a question its key, and spells its commands, which may be given as a character. It drops one that has no choices.
func (a Asker) finish(q transport.Question, kind string, number uint64, as string) []transport.Question {
	if len(q.Choices) == 0 {
		return nil
	}
	game := a.Table.Game
	if as != "" {
		as = "as " + rounds.Typed(as) + " "
	}
	parts := []string{transport.Digest(game.Name), kind, strconv.FormatUint(number, 36), transport.Digest(q.Key)}
	q.Key, q.Text, q.Choices = strings.Join(parts, "."), speech.Text(q.Text).Plain(), slices.Clone(q.Choices)
	for i, choice := range q.Choices {
		command := speech.Text(speech.Command(as + choice.Command))
		q.Choices[i].Command = a.Catalog.Spell(command, game, a.Settings.Current()).Plain()
	}
	return []transport.Question{q}
}
