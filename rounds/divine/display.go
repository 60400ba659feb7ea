package divine

import (
	"fmt"

	"rollbot/rounds"
	"rollbot/rounds/internal/offer"
)

// Present implements rounds.Presenter. It lists no pledges, since the View notes each on its maker.
func (engine) Present(t *rounds.Table) rounds.Display {
	display := rounds.Display{Current: -1, Gear: map[rounds.ID][]string{}}
	for _, f := range worldOf(t).Open {
		display.Phase = "in combat"
		display.Lists = append(display.Lists, rounds.Listing{Title: f.title(t), Items: f.whoMayRoll(t)})
	}
	held := map[rounds.ID][]string{}
	for _, a := range rounds.Only[*artifact](t.All("artifact")) {
		held[a.Holder] = append(held[a.Holder], a.label())
	}
	for holder, names := range held {
		display.Gear[holder] = offer.GearLine("Artifacts", names)
	}
	return display
}

func (f *combat) whoMayRoll(t *rounds.Table) []string {
	attack := rounds.Some(rounds.Names(f.Attackers.beings(t)), "or") + " may roll for the attack"
	if f.Attackers.Die != 0 {
		attack = fmt.Sprint("The attackers have rolled ", f.Attackers.Die)
	}
	return []string{attack, f.defender(t).Head().Name + " may roll for the defence, which ends the combat"}
}
