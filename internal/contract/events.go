package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/rounds"
)

// These kinds of event are data for readers, and are never told.
const (
	// Standing has in its View how some characters of a game without turns stand from now on.
	// A member's Team names the entrant, if any, in whose fights it takes part.
	Standing rounds.EventKind = "standing"
	// Holds says that its Targets fight for its Actor, who has their figures.
	Holds rounds.EventKind = "holds"
	// Side comes before the end of a fight that was won or drawn. Its Targets fought on side
	// number Amount, and have its Outcome. A side has two if some of it do not share its result.
	Side rounds.EventKind = "fight.side"
)

// Lost is the Outcome of a Side that neither won nor drew.
const Lost rounds.Outcome = "lost"

// Even is the What of a fight's end in a draw that leaves some standing. Its Detail, as that of a win, may be the score.
const Even = "even"

// EventTraits say how a recap is to treat a game's events.
type EventTraits struct {
	// Roles needs no entry for a kind that is simply told.
	Roles map[rounds.EventKind]Role
	// Fallen lists the values of Member.Out that mean the member has fallen.
	Fallen []string
	// Verdicts are words of the sentence that says who won a fight, if that is not the first of its end.
	Verdicts []string
	// Upgraders each return a new Upgrader, for one pass over a journal.
	Upgraders []func() Upgrader
}

// Role is a set of parts that a kind of event plays in a recap.
type Role uint

// The roles.
const (
	// Declares says what its actor will do. It is left out once that has been told.
	Declares Role = 1 << iota
	// Fulfils tells what came of its actor's declaration.
	Fulfils
	// Alters changes a fighter, so it is an override if a CM causes it directly.
	Alters
	// Gives hands something to its target, if it has one. For another's character, that is an override.
	Gives
	// Shared events that follow each other, and differ only in their actor, are
	// told as one. Tell then gets all of their actors as its Targets.
	Shared
	// Routine is left out if its actor joins a fight by the same command.
	Routine
	// Expires is left out if its actor has fallen.
	Expires
	// Claims makes its actor the holder of its targets.
	Claims
	// Introduces puts the players' characters that it names in the cast.
	Introduces
)

// Narrator words a game's events.
type Narrator interface {
	rounds.Teller
	// Retell words an event for a special place in a recap. It returns "" if it has no words for that.
	Retell(rounds.Event, Form) string
}

// Form is what Retell is asked for. The first four are clauses, with no full stop.
type Form int

// The forms.
const (
	// Abandoned is a declaration of which nothing came before its round ended.
	Abandoned Form = iota
	// Rolled is what a declaration adds to the roll that fulfils it, and Unrolled what it adds to any other end.
	Rolled
	Unrolled
	// Repeated is an attack on a further target, whose dice have just been told.
	Repeated
	// LedgerItem is a rounds.Booked event, in a list under its actor's name.
	LedgerItem
	// MadeItem is the thing that an event made, in such a list.
	MadeItem
)

// Tell words the end of a fight.
func (Defaults) Tell(e rounds.Event) (rounds.Telling, bool) {
	if e.Kind != rounds.FightEnded {
		return rounds.Telling{}, false
	}
	var when string
	if e.View != nil && e.View.Round > 0 {
		when = fmt.Sprint(" in round ", e.View.Round)
	}
	var winners []string
	for _, winner := range e.Targets {
		winners = append(winners, winner.String())
	}
	clause := "It ends in " + cmp.Or(e.Outcome, "no result")
	switch {
	case len(winners) == 1:
		clause = rounds.Bold(winners[0]+" wins") + when
	case len(winners) > 1:
		clause = rounds.Bold(rounds.Some(winners, "and")+" win") + when
	case e.Result() == rounds.Draw && e.What == Even:
		clause = rounds.Bold("It is a draw") + when
	case e.Result() == rounds.Draw && when != "":
		clause = rounds.Bold("Nobody is left standing") + when
	case e.Result() == rounds.Draw:
		clause = "A draw"
	case e.Result() == rounds.Ended:
		clause = "Ended" + when + " with no result"
	}
	if e.Detail != "" {
		clause += ", " + e.Detail
	}
	return rounds.Telling{Clause: clause}, true
}

// Retell has no other words.
func (Defaults) Retell(rounds.Event, Form) string { return "" }

// Upgrader adds to an entry of format 1 or 2 the events that today's would have. It is
// given the events of each entry that stands, in order, and must leave a newer one as it is.
type Upgrader func([]rounds.Event) []rounds.Event

// HasKind reports whether any of some events is of a kind.
func HasKind(events []rounds.Event, kind rounds.EventKind) bool {
	return slices.ContainsFunc(events, func(e rounds.Event) bool { return e.Kind == kind })
}

// OldField finds a field in a list such as "size 5, player Ann", which is all
// that formats 1 and 2 stored of a new sheet. It is for upgrading those alone.
func OldField(list, field string) string {
	for part := range strings.SplitSeq(list, ", ") {
		if value, ok := strings.CutPrefix(part, field+" "); ok {
			return value
		}
	}
	return ""
}
