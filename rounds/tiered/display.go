package tiered

import (
	"slices"

	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

// mostListed is how many things on the ground a page tells of.
const mostListed = 40

// Playing implements arena.Rules.
func (rules) Playing(fight *arena.Fight) (phase string, current rounds.ID) {
	return "taking turns", orderOf(fight).Turn.Of
}

// Gear groups an avatar's items as a loadout does.
func (rules) Gear(t *rounds.Table, id rounds.ID) []string {
	a, ok := t.Sheet(id).(*avatar)
	if !ok {
		return nil
	}
	return lists.FlatMap(gearGroups, func(g gearGroup) []string { return offer.GearLine(g.label, lists.Map(g.of(t, a), (*item).label)) })
}

// Lists implements arena.Rules.
func (rules) Lists(fight *arena.Fight) []rounds.Listing {
	lying := lists.Map(firstInReach(fight.Table, fight.Number, mostListed+1), (*item).label)
	if len(lying) > mostListed {
		lying[mostListed] = "and more"
	}
	vacant := lists.Map(offer.Few(vacantBodies(fight)), func(a *avatar) string { return a.Name + " (" + a.brief(fight.Table) + ")" })
	return slices.Concat(offer.List("On the ground", lying...), offer.List("Vacant bodies", vacant...))
}
