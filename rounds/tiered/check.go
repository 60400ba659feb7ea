package tiered

import (
	"errors"
	"fmt"
	"slices"

	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Check implements rounds.Engine.
func (engine) Check(t *rounds.Table) error {
	return errors.Join(slices.Concat([]error{fights.CheckFights(t, checkOrder)}, checkItems(t), checkCharacters(t))...)
}

func checkItems(t *rounds.Table) (faults []error) {
	places := map[*item]int{}
	for _, it := range append(onGround(t), carriedBy(t, allAvatars(t)...)...) {
		if !it.Secret {
			places[it]++
		}
	}
	for _, it := range rounds.Only[*item](t.All("item")) {
		if it.Destroyed {
			places[it]++
		}
		if places[it] != 1 {
			faults = append(faults, fmt.Errorf("%s is in %d places", it.Name, places[it]))
		}
		if holder := it.holder(t); holder == nil && (it.Worn || it.Attuned || it.Wielded) || holder != nil && holder.State == gone {
			faults = append(faults, fmt.Errorf("%s is used or held by nobody", it.Name))
		}
		delete(places, it)
	}
	for it := range places {
		faults = append(faults, fmt.Errorf("%s is deleted, but has a place", it.Name))
	}
	return faults
}

func checkCharacters(t *rounds.Table) (faults []error) {
	for _, a := range allAvatars(t) {
		if a.HP < 0 || a.HP > a.MaxHP || (a.HP > 0) != (a.State == alive) || a.possessed() != (a.Kind == possessedKind) {
			faults = append(faults, fmt.Errorf("the %s %s is %s with %d/%d hp", a.Kind, a.Name, a.State, a.HP, a.MaxHP))
		}
	}
	for _, ch := range rounds.Only[character](rounds.Records(arena.Characters(t))) {
		avatars := avatarsOf(t, ch)
		if len(avatars) > ch.traits().Tier {
			faults = append(faults, fmt.Errorf("%s has %d avatars at %s", ch.Head().Name, len(avatars), tierOf(ch)))
		}
		if it := preparedBy(t, ch); it != nil && !slices.Contains(carriedBy(t, avatars...), it) {
			faults = append(faults, fmt.Errorf("%s has prepared %s, but does not carry it", ch.Head().Name, it.Name))
		}
	}
	return faults
}

func checkOrder(fight *arena.Fight) (faults []error) {
	o := orderOf(fight)
	fighting := lists.Filter(fight.Everyone(), func(c arena.Combatant) bool { return isFighting(fight, c.(character)) })
	for _, c := range fighting {
		if o.placeOf(c.Head().ID) == nil {
			faults = append(faults, fmt.Errorf("%s has no place in the order", c.Head().Name))
		}
	}
	if len(fighting) != len(o.Places) || o.Turn.Left < 0 {
		faults = append(faults, fmt.Errorf("%d fighters have %d places, and the turn has %d actions", len(fighting), len(o.Places), o.Turn.Left))
	}
	return faults
}
