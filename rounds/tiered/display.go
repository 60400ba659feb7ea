package tiered

import (
	"slices"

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
func (rules) Gear(t *rounds.Table, id rounds.ID) (lines []string) {
	a, ok := t.Sheet(id).(*avatar)
	if !ok {
		return nil
	}
	for _, group := range gearGroups {
		lines = append(lines, offer.GearLine(group.label, rounds.Names(group.of(t, a)))...)
	}
	return lines
}

// Lists implements arena.Rules.
func (rules) Lists(fight *arena.Fight) []rounds.Listing {
	lying := rounds.Names(firstInReach(fight.Table, fight.Number, mostListed+1))
	if len(lying) > mostListed {
		lying[mostListed] = "and more"
	}
	var vacant []string
	for _, a := range offer.Few(vacantBodies(fight)) {
		vacant = append(vacant, a.Name+" ("+a.brief(fight.Table)+")")
	}
	return slices.Concat(offer.List("On the ground", lying...), offer.List("Vacant bodies", vacant...))
}
