package godwar

import (
	"cmp"
	"fmt"

	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/offer"
	"rollbot/rounds/internal/slow"
)

// Present implements rounds.Presenter.
func (engine) Present(t *rounds.Table) rounds.Display {
	display := rounds.Display{Current: -1, Gear: map[rounds.ID][]string{}}
	for _, v := range allValkyries(t) {
		if lines := append(offer.GearLine("Einherjar", rounds.Names(v.warriors(t))), v.waits(t)...); lines != nil {
			display.Gear[v.ID] = lines
		}
	}
	w := warOf(t)
	if !w.open() {
		gods := lists.Map(offer.Sheets[*god](t, "god"), func(g *god) string { return g.Name + ": " + g.modifiers(t) })
		display.Lists = offer.List("The gods, and what each adds in a war", gods...)
		return display
	}
	display.Phase, display.Lists = "at war", offer.List("The window for the battle", w.windowInBrief(t))
	display.Lists[0].Items = append(display.Lists[0].Items, "The Allfather fights it then. Until the war ends, nobody changes god, recruits or trains.")
	for _, g := range w.gods(t) {
		riders := rounds.Names(supporters(t, g.ID))
		if len(riders) == 0 {
			riders = []string{"nobody"}
		}
		display.Lists = append(display.Lists, offer.List("Riding for "+g.Name, riders...)...)
	}
	return display
}

func (w *war) windowInBrief(t *rounds.Table) string {
	switch {
	case w.Clock.Paused() && w.early(t):
		return "paused, " + parser.FormatDuration(w.Clock.Left(t)-windowLength) + " before it opens"
	case w.Clock.Paused():
		return "open, with the clock paused"
	case w.early(t):
		return "opens " + t.Clock(w.opening()) + ", and closes " + t.Clock(w.Clock.End)
	}
	return "open until " + t.Clock(w.Clock.End)
}

// modifiers lists those of the statistics that can decide a war.
func (g *god) modifiers(t *rounds.Table) string {
	names, _ := challengeable(t) // A refusal leaves none.
	names = lists.Filter(names, func(name string) bool { return g.Modifiers[name] != 0 })
	told := lists.Map(names, func(name string) string { return fmt.Sprintf("%s %+d", name, g.Modifiers[name]) })
	return cmp.Or(rounds.List(told), "no modifiers")
}

// waits says until when a Valkyrie must wait for each thing that she may do once a day.
func (v *valkyrie) waits(t *rounds.Table) (lines []string) {
	if until, waiting := slow.Wait(t, v.Recruited, day); waiting {
		lines = append(lines, "Recruits again from "+t.Clock(until))
	}
	if until, waiting := slow.Wait(t, v.Skirmished, day); waiting {
		lines = append(lines, "Trains again from "+t.Clock(until))
	}
	return lines
}
