package recap

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/journal"
	"rollbot/rounds"
)

// fight is what the journal has told of a fight so far.
type fight struct {
	roster *roster
	// number is 0 until an event gives it away.
	number, round int
	// entrants are the first few who joined.
	entrants []*sheet
	// between is "Ann against Bob", if the fight's opening named the two.
	between string
	over    bool
	// sides are the contract.Side events of its end.
	sides []rounds.Event
	// last is the number of its latest entry.
	last uint64
}

func (f *fight) name() string {
	if f.number == 0 {
		return "A fight"
	}
	return fmt.Sprint("Fight ", f.number)
}

// foes is empty unless the fight is between two.
func (f *fight) foes() string {
	if f.between == "" && len(f.entrants) == 2 {
		return f.entrants[0].name + " against " + f.entrants[1].name
	}
	return f.between
}

// lastFight returns the last fight of a character, or of the one that it belongs to.
func (s *sheet) lastFight() *fight {
	return cmp.Or(s.fight, s.root().fight)
}

func (s *sheet) isFighting() bool {
	return s.lastFight() != nil && !s.lastFight().over
}

// fightOf returns the open fight that an event is of, or nil.
func (r *roster) fightOf(e rounds.Event) *fight {
	if f := r.open[e.Fight]; f != nil || e.Kind == rounds.FightOpened {
		return f
	}
	// A fight that was opened before events had numbers may go on with them.
	if f := r.open[0]; f != nil && (f.number == 0 || f.number == e.Fight) {
		return f
	}
	return nil
}

// followFight takes in an event, and returns its fight or nil.
func (r *roster) followFight(e rounds.Event) *fight {
	if e.Kind == rounds.WeekEnded {
		r.week = e.Amount + 1
	}
	f := r.fightOf(e)
	if f == nil {
		// The fight may have been opened before the roster's first entry.
		if !r.isOfFight(e) {
			return nil
		}
		f = &fight{roster: r, number: e.Fight}
		r.open[e.Fight] = f
	}
	if e.View != nil && e.Kind != rounds.SceneEnded {
		f.number, f.round = cmp.Or(f.number, e.View.Fight), e.View.Round
	}
	switch e.Kind {
	case rounds.FightOpened:
		for _, ref := range named(e) {
			if ref.Name != "" {
				f.enter(r.remember(ref))
			}
		}
		f.between = f.foes()
	case rounds.FightJoined:
		f.enter(r.remember(e.Actor))
	case rounds.FightLeft:
		r.find(e.Actor).fight = nil
	case rounds.RoundBegan:
		f.round = e.Amount
	case rounds.FightEnded:
		f.over = true
		maps.DeleteFunc(r.open, func(_ int, open *fight) bool { return open == f })
	}
	return f
}

func (g game) isOfFight(e rounds.Event) bool {
	switch e.Kind {
	case rounds.FightOpened, rounds.FightJoined, rounds.FightEnded,
		rounds.RoundBegan, rounds.RoundEnded, rounds.Attacked:
		return true
	case journal.DiceForced, journal.RuleSet, rounds.SceneEnded:
		return false
	}
	return e.Fight != 0 && e.Actor.ID != 0 || g.hasRole(e, contract.Declares)
}

func (f *fight) enter(s *sheet) {
	const mostEntrants = 200
	s.fight = f
	if len(f.entrants) < mostEntrants && !slices.Contains(f.entrants, s) {
		f.entrants = append(f.entrants, s)
	}
}
