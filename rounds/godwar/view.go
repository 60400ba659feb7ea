package godwar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/rounds"
)

func phase(t *rounds.Table) string {
	if warOf(t).open() {
		return "declared"
	}
	return rounds.None
}

// View implements rounds.Engine.
func (engine) View(t *rounds.Table) rounds.View {
	w := warOf(t)
	view := rounds.View{Fight: w.Number, Phase: phase(t), Summary: "The gods are at peace.", Members: members(t, ranked(t))}
	switch {
	case !t.Any("god"):
		view.Summary, view.Next = "", errNoGods.Error()
		return view
	case !w.open():
		view.Next = nextWar(t)
		return view
	}

	view.Summary = w.foes(t) + " are at war."
	if w.Clock.Paused() {
		view.Next = w.window(t)
		return view
	}
	if w.early(t) {
		view.Due = []rounds.Due{{What: "The window for the battle opens", At: w.opening()}}
	} else {
		view.Next = "The Allfather may fight the battle: !war check"
	}
	view.Due = append(view.Due, rounds.Due{What: "With no battle, peace comes", At: w.Clock.End})
	return view
}

// ranked returns the Valkyries by xp, and then by acorns.
func ranked(t *rounds.Table) []*valkyrie {
	valkyries := allValkyries(t)
	slices.SortStableFunc(valkyries, compareRanks)
	return valkyries
}

func compareRanks(a, b *valkyrie) int {
	return cmp.Or(cmp.Compare(b.XP, a.XP), cmp.Compare(b.Acorns, a.Acorns))
}

func members(t *rounds.Table, valkyries []*valkyrie) []rounds.Member {
	return lists.Map(valkyries, func(v *valkyrie) rounds.Member {
		return rounds.Member{
			Ref: v.Ref(), Player: t.PlayerNick(v), Team: nameOf(t, v.Supports),
			Gauges: gauges(v.XP, v.Acorns),
			Notes:  []string{fmt.Sprint(len(v.warriors(t)), " Einherjar")},
		}
	})
}

var lookupCommands = []*rounds.Command{{
	Name: "standings", Lookup: true,
	Summary:  "Lists the Valkyries by xp, and then by acorns.",
	Examples: []string{"standings"},
	Run:      standings,
}, {
	Name: "list disgraced", Aliases: []string{"disgraced"}, Lookup: true,
	Summary:  "Lists the Disgraced Einherjar, and whose they were.",
	Examples: []string{"list disgraced"},
	Run:      listDisgraced,
}, {
	Name: "war", Aliases: []string{"war status"}, Lookup: true,
	Summary:  "Says who is at war, who rides for them, and when the battle can be fought.",
	Examples: []string{"war"},
	Run: func(c *rounds.Call) error {
		if w := warOf(c.Table); w.open() {
			c.Sayf("%s are at war. %s %s", w.foes(c.Table), w.muster(c.Table), w.window(c.Table))
		} else {
			c.Sayf("The gods are at peace. %s", nextWar(c.Table))
		}
		return nil
	},
}}

func standings(c *rounds.Call) error {
	valkyries := ranked(c.Table)
	if len(valkyries) == 0 {
		c.Sayf("There is no Valkyrie yet. !new valkyrie NAME makes one.")
		return nil
	}
	places, place := make([]string, len(valkyries)), 1
	for i, v := range valkyries {
		if i > 0 && compareRanks(valkyries[i-1], v) != 0 {
			place = i + 1
		}
		places[i] = fmt.Sprintf("%d. %s %d xp, %s", place, v.Name, v.XP, rounds.Count(v.Acorns, "acorn"))
	}
	c.Sayf("Standings: %s.", roster(places))
	return nil
}

func listDisgraced(c *rounds.Call) error {
	disgraced := lists.Filter(allEinherjar(c.Table), func(e *einherjar) bool { return e.Disgraced })
	names := lists.Map(disgraced, func(e *einherjar) string { return e.Name + " (" + nameOf(c.Table, e.Former) + "'s)" })
	slices.Reverse(names)
	c.Sayf("The Disgraced: %s.", cmp.Or(roster(names), rounds.None))
	return nil
}

// roster joins as many entries as fill about two lines, and counts the rest.
func roster(entries []string) string {
	const mostShown = 24
	if len(entries) > mostShown {
		entries = append(entries[:mostShown], fmt.Sprintf("and %d more", len(entries)-mostShown))
	}
	return strings.Join(entries, "; ")
}
