package recap

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"rollbot/internal/journal"
	"rollbot/rounds"
)

// fightKey has no number for a fight whose events have none, as in old journals.
type fightKey struct {
	game   string
	number int
}

// fight is what the journal has told of a fight so far.
type fight struct {
	// fightKey gets its number as soon as an event gives it away.
	fightKey
	round int
	// entrants are the first few who joined.
	entrants []*sheet
	// between names the foes, if the fight's opening did.
	between string
	over    bool
	// leftIn holds the round in which each leaver left, which is 0 before the first.
	leftIn map[rounds.ID]int
	// fallenWinners are those of the winning side who were not standing at the end.
	fallenWinners []rounds.Ref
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
func (r *roster) fightOf(game string, e rounds.Event) *fight {
	if f := r.open[fightKey{game, e.Fight}]; f != nil || e.Kind == rounds.FightOpened {
		return f
	}
	// A fight that was opened before events had numbers may go on with them.
	if f := r.open[fightKey{game, 0}]; f != nil && (f.number == 0 || f.number == e.Fight) {
		return f
	}
	return nil
}

// followFight takes in an event, and returns its fight or nil.
func (r *roster) followFight(game string, e rounds.Event) *fight {
	if e.Kind == rounds.WeekEnded {
		r.weeks[game] = e.Amount + 1
	}
	f := r.fightOf(game, e)
	if f == nil {
		// The fight may have been opened before the roster's first entry.
		if !isOfFight(e) {
			return nil
		}
		f = &fight{fightKey: fightKey{game, e.Fight}, leftIn: map[rounds.ID]int{}}
		r.open[f.fightKey] = f
	}
	if e.View != nil && e.Kind != rounds.SceneEnded {
		f.number, f.round = cmp.Or(f.number, e.View.Fight), e.View.Round
	}
	switch e.Kind {
	case rounds.FightOpened:
		foes := slices.DeleteFunc(append([]rounds.Ref{e.Actor}, e.Targets...), func(ref rounds.Ref) bool { return ref.Name == "" })
		for _, ref := range foes {
			f.enter(r.meet(game, ref))
		}
		f.between = f.foes()
	case rounds.FightJoined:
		f.enter(r.meet(game, e.Actor))
		delete(f.leftIn, e.Actor.ID)
	case rounds.FightLeft:
		r.find(game, e.Actor).fight = nil
		if !isSlow(gameNamed(r.games, game)) { // There, those who have left are in no view.
			f.leftIn[e.Actor.ID] = f.round
		}
	case fallenWon:
		f.fallenWinners = e.Targets
	case rounds.RoundBegan:
		f.round = e.Amount
	case rounds.FightEnded:
		f.over = true
		maps.DeleteFunc(r.open, func(_ fightKey, open *fight) bool { return open == f })
	}
	return f
}

func isOfFight(e rounds.Event) bool {
	switch e.Kind {
	case rounds.FightOpened, rounds.FightJoined, rounds.FightEnded, rounds.RoundBegan, rounds.RoundEnded, rounds.Attacked, declared:
		return true
	case journal.DiceForced, journal.RuleSet, rounds.SceneEnded:
		return false
	}
	return e.Fight != 0 && e.Actor.ID != 0
}

func (f *fight) enter(s *sheet) {
	const mostEntrants = 200
	s.fight = f
	if len(f.entrants) < mostEntrants && !slices.Contains(f.entrants, s) {
		f.entrants = append(f.entrants, s)
	}
}
