package league

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

// These are how a fight and its match keep up with each other.

// Pairing is a match that is due, as one of its two sees it.
type Pairing struct {
	Match      MatchID
	Own, Rival rounds.ID
}

// Entrant returns who is in the tournament for a sheet or else for a person, or nobody. Either may be 0.
func Entrant(t *rounds.Table, sheet rounds.ID, person rounds.PersonID) rounds.ID {
	own := tourneyOf(t)
	switch {
	case own.Phase != open && own.Phase != running:
		return 0
	case slices.Contains(own.Entrants, sheet):
		return sheet
	}
	return lists.First(own.Entrants, func(id rounds.ID) bool { return person != 0 && t.Sheet(id).Head().Player == person })
}

// OwnEntrant returns the one whom a command is for, or nobody.
func OwnEntrant(c *rounds.Call) rounds.ID {
	if c.As != nil {
		return Entrant(c.Table, c.Root(c.As).ID, c.Root(c.As).Player)
	}
	return Entrant(c.Table, 0, c.Speaker)
}

// Pairings returns an entrant's matches that can be fought now.
func Pairings(t *rounds.Table, id rounds.ID) (found []Pairing) {
	own := tourneyOf(t)
	if id == 0 {
		return nil
	}
	for _, m := range own.due() {
		if own.Entrants[m.higher()-1] == id || own.Entrants[m.lower()-1] == id {
			pair := own.pair(m)
			found = append(found, Pairing{MatchID{own.Number, m.slot}, id, pair[1-slices.Index(pair, id)]})
		}
	}
	return found
}

// MatchOf returns the one that two have, or the zero one.
func MatchOf(t *rounds.Table, a, b rounds.ID) MatchID {
	return lists.First(Pairings(t, a), func(p Pairing) bool { return p.Rival == b }).Match
}

// OnlyPairing refuses to choose among several. example is the command that would.
func OnlyPairing(t *rounds.Table, pairings []Pairing, example string) (Pairing, error) {
	if len(pairings) == 1 {
		return pairings[0], nil
	}
	rivals := lists.Map(pairings, func(p Pairing) string { return refOf(t, p.Rival).Name })
	return Pairing{}, rounds.Refusef("%s has yet to meet %s. Say which, as in %s %s",
		refOf(t, pairings[0].Own).Name, rounds.Some(rivals, "and"), speech.Own(example), rounds.Typed(rivals[0]))
}

// State says what has become of a match: it is due, it is decided, or with neither its tournament is called off.
func (id MatchID) State(t *rounds.Table) (due, decided bool) {
	own := tourneyOf(t)
	decided = id.Tourney == own.Number && id.Slot < len(own.Verdicts) && own.Verdicts[id.Slot] != undecided
	return id.Tourney == own.Number && own.Phase == running && !decided, decided
}

// NoteChallenge records that one of a match's two is ready to fight, or that they have taken that back.
func NoteChallenge(t *rounds.Table, id MatchID, challenger rounds.ID, stands bool) {
	own := tourneyOf(t)
	if m, due := own.find(id); due {
		first := &own.clockOf(m).Challenged[max(0, slices.Index(own.pair(m), challenger))]
		if *first = cmp.Or(*first, t.Now.Unix()); !stands {
			*first = 0
		}
	}
}

// NoteBegun stops a match's clock.
func NoteBegun(t *rounds.Table, id MatchID) {
	if m, due := tourneyOf(t).find(id); due {
		tourneyOf(t).clockOf(m).Begun = true
	}
}

// Postpone follows a match that was begun, and has settled nothing. Its time starts afresh.
func Postpone(t *rounds.Table, id MatchID) {
	own := tourneyOf(t)
	if m, due := own.find(id); due {
		*own.clockOf(m) = clock{Called: t.Now.Unix()}
		t.Sayf("The match is to be fought again.")
	}
}

// Deadlines returns when the next match runs out of time.
func Deadlines(t *rounds.Table) []rounds.Deadline {
	if matchWithin.In(t) == 0 {
		return nil
	}
	var first time.Time
	own := tourneyOf(t)
	for _, m := range own.due() {
		if at, runs := own.deadline(t, m); runs && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	if first.IsZero() {
		return nil
	}
	return []rounds.Deadline{{At: first, Soft: true, Fire: own.giveOverdue}}
}

func (own *tourney) deadline(t *rounds.Table, m match) (at time.Time, runs bool) {
	waited := clock{Called: own.Started.Unix()}
	if kept := own.Clocks[m.slot]; kept != nil {
		waited = *kept
	}
	return time.Unix(waited.Called, 0).Add(matchWithin.In(t)), !waited.Begun
}

func (own *tourney) giveOverdue(t *rounds.Table) {
	var told []string
	for _, m := range own.due() {
		if at, runs := own.deadline(t, m); !runs || at.After(t.Now) {
			continue
		}
		m.verdict = own.overdueVerdict(t, m)
		own.decide(m, m.verdict|walkover)
		taker := "neither"
		if winner, _ := m.outcome(); winner != unknown {
			taker = refOf(t, own.Entrants[winner-1]).String()
		}
		told = append(told, own.name(t, m)+" goes to "+taker)
	}
	t.Narrate(rounds.Event{Kind: tourneyMoved}, "Time is up: %s.", rounds.Some(told, "and"))
	own.goOn(t, nil)
}

func (own *tourney) overdueVerdict(t *rounds.Table, m match) verdict {
	first, inTime := own.clockOf(m).Challenged, t.Now.Add(-time.Hour).Unix()
	counts := func(at int64) bool { return at != 0 && at <= inTime }
	switch {
	case counts(first[1]) && (!counts(first[0]) || first[1] < first[0]):
		return lowerWon
	case counts(first[0]) || own.Format != robin:
		return higherWon
	}
	return neitherWon
}

// Check reports a tournament that nobody could bring to an end.
func Check(t *rounds.Table) error {
	if own := tourneyOf(t); own.Phase == running && own.due() == nil {
		return errors.New("the tournament runs, and no match is due")
	}
	return nil
}
