// Package league keeps what fights come to, for every game with turns: records,
// ratings, titles and tournaments. It knows nothing of how a fight goes.
//
// Its records hold ids and no names, so that they outlive a renaming. Each is of one
// character, title or fight, so that one fight's end can be undone apart from another's.
package league

import (
	"strconv"
	"strings"

	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

// character is the kind of sheet that has a record.
const character = "char"

const firstRating = 1000

// Standing is a character's record in one season.
type Standing struct {
	Wins   int `json:"wins,omitempty"`
	Losses int `json:"losses,omitempty"`
	Draws  int `json:"draws,omitempty"`
	Streak int `json:"streak,omitempty"`
	// Gained is how far the rating is from the first.
	Gained int `json:"gained,omitempty"`
}

// Rating returns the Elo rating.
func (s Standing) Rating() int {
	return firstRating + s.Gained
}

// count adds an outcome, or with a change of -1 takes it away.
func (s *Standing) count(outcome rounds.Outcome, change int) {
	counted := &s.Losses
	switch outcome {
	case rounds.Won:
		counted = &s.Wins
	case rounds.Draw:
		counted = &s.Draws
	}
	*counted = max(0, *counted+change)
}

// tally gives "3 wins, 1 loss", and the draws if there are any.
func (s Standing) tally() string {
	told := rounds.Count(s.Wins, "win") + ", " + strings.Replace(rounds.Count(s.Losses, "loss"), "sss", "sses", 1)
	if s.Draws > 0 {
		told += ", " + rounds.Count(s.Draws, "draw")
	}
	return told
}

// seasons holds the names of those that have ended. Each has standings of its own, so ending one touches no character.
type seasons struct {
	Ended []string `json:"ended,omitempty"`
}

func seasonsOf(t *rounds.Table) *seasons {
	return rounds.State[seasons](t, "seasons")
}

// season returns the number of the one that is under way, from 1.
func season(t *rounds.Table) int {
	return len(seasonsOf(t).Ended) + 1
}

func standingsKey(season int) string {
	return "standing/" + strconv.Itoa(season) + "/"
}

func idKey(id rounds.ID) string {
	return strconv.FormatUint(uint64(id), 10)
}

func standingIn(t *rounds.Table, season int, id rounds.ID) *Standing {
	return rounds.State[Standing](t, standingsKey(season)+idKey(id))
}

// StandingOf returns a character's in the season that is under way.
func StandingOf(t *rounds.Table, id rounds.ID) *Standing {
	return standingIn(t, season(t), id)
}

// number is a field of a Standing.
type number struct {
	name, summary string
	first         int
	at            func(*Standing) *int
}

var numbers = []number{
	{"wins", "Ranked fights won this season.", 0, func(s *Standing) *int { return &s.Wins }},
	{"losses", "Ranked fights lost.", 0, func(s *Standing) *int { return &s.Losses }},
	{"draws", "Ranked fights drawn.", 0, func(s *Standing) *int { return &s.Draws }},
	{"streak", "Wins running.", 0, func(s *Standing) *int { return &s.Streak }},
	{"rating", "Its Elo rating, from 1000.", firstRating, func(s *Standing) *int { return &s.Gained }},
}

func (n number) of(s *Standing) int {
	return n.first + *n.at(s)
}

// typedNumber is a sheet that exists only while a value is read into it.
type typedNumber struct {
	rounds.Sheet
	value int
}

// unlisted keeps a field out of a sheet's description. //record tells of these.
func unlisted(rounds.Record) bool { return true }

func (n number) field() *rounds.Field {
	field := rounds.IntField(
		rounds.Field{Name: n.name, Summary: n.summary, Earned: true, Strict: true, Optional: true, Quiet: true, Unset: unlisted},
		0, rounds.MaxAmount, func(typed *typedNumber) *int { return &typed.value })
	read := field.Set
	field.Get = func(t *rounds.Table, r rounds.Record) string { return strconv.Itoa(n.of(StandingOf(t, r.Head().ID))) }
	field.Set = func(t *rounds.Table, r rounds.Record, a parser.Assignment) error {
		standing := StandingOf(t, r.Head().ID)
		typed := &typedNumber{value: n.of(standing)}
		err := read(t, typed, a)
		*n.at(standing) = typed.value - n.first
		return err
	}
	field.Export = func(t *rounds.Table, r rounds.Record) string {
		if standing := StandingOf(t, r.Head().ID); *n.at(standing) != 0 {
			return strconv.Itoa(max(0, n.of(standing)))
		}
		return ""
	}
	return field
}

// Fields are those that a character has for the league.
var Fields = append(lists.Map(numbers, number.field), rounds.ReadOnly(
	rounds.Field{Name: "titles", Summary: "The titles that it holds.", Optional: true, Quiet: true, Unset: unlisted},
	func(t *rounds.Table, r rounds.Record) string { return rounds.List(titlesOf(t, r.Head().ID)) }))

// Permit is that of a character's kind. Deleting one would be a way out of its losses.
func Permit(c *rounds.Call, r rounds.Record, edit rounds.Edit) error {
	if r == nil || len(edit.Keys) > 0 || !IsOn(c.Table) {
		return nil
	}
	sheet := r.Head()
	if *StandingOf(c.Table, sheet.ID) != (Standing{}) || latestOf(c.Table, sheet.ID).Fight != 0 || titlesOf(c.Table, sheet.ID) != nil {
		return rounds.Refusef("%s has a record in the league, so only a CM may delete it. Ask one.", sheet.Name)
	}
	return nil
}

// Retire follows the deleting of a character. Its results stay.
func Retire(t *rounds.Table, id rounds.ID) {
	*StandingOf(t, id) = Standing{}
	for _, name := range titlesOf(t, id) {
		vacate(t, name)
	}
	tourneyOf(t).withdraw(t, id)
}

// refOf names a character to the room.
func refOf(t *rounds.Table, id rounds.ID) rounds.Ref {
	switch {
	case id == 0:
		return rounds.Ref{}
	case t.Sheet(id).Head().Secret:
		return rounds.Ref{Name: "Someone"}
	}
	return t.Sheet(id).Head().Ref()
}
