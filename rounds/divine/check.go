package divine

import (
	"errors"
	"fmt"
	"slices"

	"rollbot/rounds"
)

// Check implements rounds.Engine.
func (engine) Check(t *rounds.Table) error {
	w := worldOf(t)
	var faults []error
	for _, g := range allGods(t) {
		faults = append(faults, g.Purse().Check(t))
		held := g.engaged(t)
		if behind := g.Rollovers != w.Rollovers; behind != slices.Contains(w.Owed, g.ID) || behind && held == nil {
			faults = append(faults, fmt.Errorf("%s has had %d of %d rollovers", g.Name, g.Rollovers, w.Rollovers))
		}
	}
	if running := t.Any("god") && !rolloverTime.In(t).off(); running == calendarOf(t).Next.IsZero() {
		faults = append(faults, errors.New("the calendar does not match the gods"))
	}

	// Each being is in one combat at most, or else has one pledge at most.
	var bound []rounds.ID
	for _, f := range w.Open {
		bound = slices.Concat(bound, f.Attackers.Members, f.Defenders.Members)
	}
	for _, p := range w.Pledges {
		bound = append(bound, p.From)
		if combatOf(t, beingOf(t, p.To)) != nil {
			faults = append(faults, fmt.Errorf("a pledge to %s has not joined its combat", t.Sheet(p.To).Head().Name))
		}
	}
	for i, id := range bound {
		if b := beingOf(t, id); slices.Contains(bound[:i], id) || b.Head().Deleted || !b.core().present() {
			faults = append(faults, fmt.Errorf("%s is bound twice, or is not there to be", b.Head().Name))
		}
	}
	return errors.Join(faults...)
}
