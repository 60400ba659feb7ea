package divine

import (
	"fmt"
	"slices"

	"rollbot/internal/lists"
	"rollbot/rounds"
)

func rollOverOnTime(t *rounds.Table) {
	calendarOf(t).advance(t)
	rollOver(t)
}

func rollOver(t *rounds.Table) {
	w, say := worldOf(t), t.Reserve()
	w.Rollovers++
	gods := allGods(t)
	gains := catchUp(t, gods)
	held := lists.Filter(gods, func(g *god) bool { return slices.Contains(w.Owed, g.ID) })

	told := fmt.Sprintf("week %d begins, bars lift and combats count from 0.%s", w.Rollovers+1, gains)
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
	owed := lists.Map(worldOf(t).Owed, func(id rounds.ID) *god { return rounds.Load[*god](t, id) })
	owed = slices.DeleteFunc(owed, func(g *god) bool { return g.Deleted })
	caught := lists.Filter(owed, func(g *god) bool { return g.isDueRollover(t) })
	if gains := catchUp(t, owed); caught != nil {
		t.Narrate(rounds.Event{Kind: caughtUp, Targets: rounds.Refs(caught)},
			"%s the rollover now, so bars lift and wounds can be healed.%s", rounds.Agreeing(caught, "has", "have"), gains)
	}
}

// catchUp gives some gods each rollover that is due, and leaves in Owed those who
// are still behind. It returns a sentence about their income, if there was any.
func catchUp(t *rounds.Table, gods []*god) string {
	w := worldOf(t)
	w.Owed = nil
	var gains []string
	for _, g := range gods {
		gained := 0
		for g.isDueRollover(t) {
			gained += g.rollOver(t)
		}
		if gained != 0 {
			gains = append(gains, fmt.Sprintf("%s %d (%+d)", g, g.AP, gained))
		}
		if g.Rollovers < w.Rollovers {
			w.Owed = append(w.Owed, g.ID)
		}
	}
	if gains == nil {
		return ""
	}
	return " AP: " + rounds.Some(gains, "and") + "."
}

// isDueRollover reports whether the god is behind, and no earlier combat holds it back.
func (g *god) isDueRollover(t *rounds.Table) bool {
	holdsBack := func(f *combat) bool {
		return f.Rollovers <= g.Rollovers && slices.ContainsFunc(g.household(t), f.holds)
	}
	return g.Rollovers < worldOf(t).Rollovers && !slices.ContainsFunc(worldOf(t).Open, holdsBack)
}

func (g *god) rollOver(t *rounds.Table) (income int) {
	g.Rollovers++
	g.Crafts, g.FreshWound = 0, false
	for _, b := range g.household(t) {
		b.core().Combats, b.core().Barred = 0, false
		dropPledge(t, b)
	}
	if g.State != dead {
		income = g.due(t)
		g.Purse().Gain(t, income, fmt.Sprint("income for week ", g.Rollovers+1))
	}
	return income
}
