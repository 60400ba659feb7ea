package rounds

import "slices"

// FightKeeper is an Engine whose fights have entrants, and are over in one sitting.
type FightKeeper interface {
	// FightOf returns the number of the open fight that a sheet or its holder has joined, or 0.
	FightOf(*Table, Record) int
	// Choose sets the table's Focus, or refuses if the command could be for any of several fights.
	Choose(*Call) error
	// Add enters some characters in the command's fight, as a CM would.
	Add(*Call, []Record) error
}

// InFight reports whether a sheet or its holder has joined a fight. In a game
// with no FightKeeper, everyone is in any that is open.
func (t *Table) InFight(r Record) bool {
	if keeper, ok := t.Game.Engine.(FightKeeper); ok {
		return keeper.FightOf(t, r) != 0
	}
	open, _ := t.Game.Fights(t)
	return len(open) > 0
}

// fightOf returns which fight an event is of, in a game with a FightKeeper.
func (t *Table) fightOf(e Event) int {
	keeper, ok := t.Game.Engine.(FightKeeper)
	about := e.Actor.ID
	if about == 0 && len(e.Targets) > 0 && (e.Kind == Damaged || e.Kind == Healed) {
		about = e.Targets[0].ID
	}
	switch {
	case !ok || e.Fight != 0:
		return e.Fight
	case about != 0:
		return keeper.FightOf(t, t.Sheet(about))
	case e.Kind == Rolled || e.Kind == RolledInSecret:
		return 0
	}
	return t.Focus
}

// FightsTouched returns the fights that the command's events are of, or else the one that it looked at.
func (t *Table) FightsTouched() (fights []int) {
	for _, e := range t.events {
		if e.Fight != 0 && !slices.Contains(fights, e.Fight) {
			fights = append(fights, e.Fight)
		}
	}
	if len(t.events) == 0 && t.Focus != 0 {
		return []int{t.Focus}
	}
	return fights
}
