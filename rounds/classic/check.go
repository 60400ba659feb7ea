package classic

import (
	"errors"
	"fmt"
	"slices"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Check implements rounds.Engine.
func (engine) Check(t *rounds.Table) error {
	faults := []error{fights.CheckFights(t, checkRound)}
	for _, f := range fightersOf(arena.Characters(t)) {
		if f.HP < 0 || f.HP > f.MaxHP || f.Stamina < 0 || f.Stamina > f.MaxStamina {
			faults = append(faults, fmt.Errorf("%s has %d/%d hp and %d/%d stamina", f.Name, f.HP, f.MaxHP, f.Stamina, f.MaxStamina))
		}
	}
	return errors.Join(faults...)
}

func checkRound(fight *arena.Fight) (faults []error) {
	r := roundOf(fight)
	if (r.Phase != "") != fight.Begun() {
		faults = append(faults, fmt.Errorf("the phase is %q in round %d", r.Phase, fight.Round))
	}
	if len(slices.Compact(slices.Sorted(slices.Values(r.Order)))) != len(r.Order) {
		faults = append(faults, errors.New("someone acts twice in one round"))
	}
	for _, turn := range r.Turns {
		if r.Phase == resolving && turn.Plan.Action.slotted() && !slices.Contains(r.Order, turn.Fighter) {
			faults = append(faults, fmt.Errorf("%s's action is not in the order", fight.Sheet(turn.Fighter).Head().Name))
		}
	}
	return faults
}
