package godwar

import (
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/offer"
)

// Present implements rounds.Presenter.
func (engine) Present(t *rounds.Table) rounds.Display {
	display := rounds.Display{Current: -1, Gear: map[rounds.ID][]string{}}
	for _, v := range allValkyries(t) {
		if line := offer.GearLine("Einherjar", rounds.Names(v.warriors(t))); line != nil {
			display.Gear[v.ID] = line
		}
	}
	w := warOf(t)
	if !w.open() {
		return display
	}
	display.Phase, display.Lists = "at war", offer.List("The window for the battle", w.windowInBrief(t))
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
