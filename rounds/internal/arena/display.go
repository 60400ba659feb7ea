package arena

import (
	"fmt"
	"slices"

	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/offer"
)

const maxCast = 40

// Present implements rounds.Presenter.
func (a *Arena) Present(t *rounds.Table) rounds.Display {
	t.Budget.Finalize()
	fight := a.Shown(t)
	view := fight.snapshot()
	display := rounds.Display{Cast: a.cast(t), Gear: map[rounds.ID][]string{}}
	for _, member := range slices.Concat(view.Members, display.Cast) {
		if gear := a.rules.Gear(t, member.ID); gear != nil {
			display.Gear[member.ID] = gear
		}
	}
	phase, current := a.rules.Playing(fight)
	switch {
	case !fight.Open():
	case fight.invited() != nil:
		display.Phase = "waiting for " + rounds.Series(lists.Map(fight.invited(), t.Nick), "and") + " to accept"
	case !fight.Begun():
		display.Phase = "gathering fighters"
	case fight.Ruling != "":
		display.Phase = "waiting for a ruling"
	case fight.AwaitsNext():
		display.Phase = "halted"
	default:
		display.Phase = phase
	}
	if fight.Paused {
		display.Phase += " · paused"
	}
	display.Current = slices.IndexFunc(view.Order, func(p rounds.Place) bool { return p.ID == current })
	display.Lists = a.rules.Lists(fight)
	if len(display.Cast) == maxCast && !fight.Open() {
		display.Lists = append(display.Lists, offer.List("Not all are shown", fmt.Sprint("These are the first ", maxCast, "."))...)
	}
	return display
}

// cast returns the characters who are in no fight. A game lists its players' kind before its NPCs'.
func (a *Arena) cast(t *rounds.Table) []rounds.Member {
	fighting := lists.Sum(a.All(t), func(f *Fight) int { return len(f.Entrants) })
	none := a.none(t)
	var view rounds.View
	for _, kind := range t.Game.Kinds {
		if !kind.Playable || len(view.Members) >= maxCast {
			continue
		}
		first, _ := t.First(kind.Name, maxCast+fighting)
		for _, c := range rounds.Only[Combatant](first) {
			if len(view.Members) < maxCast && !c.Head().Secret && a.FightOf(t, c) == 0 {
				view.Members = append(view.Members, none.member(c, &Entrant{}))
			}
		}
	}
	a.rules.Describe(none, &view)
	return view.Members[:min(len(view.Members), maxCast)]
}
