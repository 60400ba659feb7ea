package divine

import (
	"fmt"
	"slices"

	"rollbot/rounds"
)

func rollOverOnTime(t *rounds.Table) {
	calendarOf(t).advance(t)
	rollOver(t)
}

func rollOver(t *rounds.Table) {
	w, say := worldOf(t), t.Reserve()
	w.Rollovers++
	w.Owed = nil
	gods := allGods(t)
	var gains []string
	var held []*god
	for _, g := range gods {
		gain := g.catchUp(t)
		if gain != "" {
			gains = append(gains, gain)
		}
		if g.Rollovers < w.Rollovers {
			w.Owed, held = append(w.Owed, g.ID), append(held, g)
		}
	}

	told := fmt.Sprintf("week %d begins, bars lift and combats count from 0.", w.Rollovers+1)
	if gains != nil {
		told += " AP: " + rounds.Some(gains, "and") + "."
	}
	if held != nil {
		told += " " + rounds.Agreeing(held, "waits", "wait") + " for a combat to end."
	}
	say("%s: %s", rounds.Bold("Rollover"), told)
	t.Emit(rounds.Event{
		Kind: rounds.WeekEnded, Amount: w.Rollovers, Text: "Rollover: " + told,
		View: &rounds.View{Members: members(t, rounds.Only[being](rounds.Records(gods)))},
	})
}

// payOwed gives gods the rollovers that a combat no longer keeps from them.
func payOwed(t *rounds.Table) {
	w := worldOf(t)
	var caught []*god
	var gains []string
	w.Owed = slices.DeleteFunc(w.Owed, func(id rounds.ID) bool {
		g := rounds.Load[*god](t, id)
		if g.Deleted {
			return true
		}
		had := g.Rollovers
		gain := g.catchUp(t)
		if gain != "" {
			gains = append(gains, gain)
		}
		if g.Rollovers > had {
			caught = append(caught, g)
		}
		return g.Rollovers == w.Rollovers
	})
	if caught == nil {
		return
	}
	told := rounds.Agreeing(caught, "has", "have") + " the rollover now, so bars lift and wounds can be healed."
	if gains != nil {
		told += " AP: " + rounds.Some(gains, "and") + "."
	}
	t.Narrate(rounds.Event{Kind: caughtUp, Targets: rounds.Refs(caught)}, "%s", told)
}

// catchUp gives a household, in order, each rollover that no earlier combat
// keeps from it. It tells of the god's income, if there was any.
func (g *god) catchUp(t *rounds.Table) string {
	household, gained := g.household(t), 0
	holdsBack := func(f *combat) bool { return f.Rollovers <= g.Rollovers && slices.ContainsFunc(household, f.holds) }
	for g.Rollovers < worldOf(t).Rollovers && !slices.ContainsFunc(worldOf(t).Open, holdsBack) {
		g.Rollovers++
		g.Crafts, g.Raw = 0, false
		for _, b := range household {
			b.core().Combats, b.core().Barred = 0, false
			dropPledge(t, b)
		}
		if g.State != dead {
			income := g.due(t)
			g.purse().Gain(t, income, fmt.Sprint("income for week ", g.Rollovers+1))
			gained += income
		}
	}
	if gained == 0 {
		return ""
	}
	return fmt.Sprintf("%s %d (%+d)", g, g.AP, gained)
}
