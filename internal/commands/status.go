package commands

import (
	"slices"
	"strings"

	"rollbot/internal/speech"
	"rollbot/rounds"
)

func sayStatus(c *Context) error {
	_ = chooseFight(c) // Where it could be any, the status lists them all.
	for _, sentence := range Status(c.Table) {
		c.Sayf("%s", sentence)
	}
	return nil
}

// Status puts a game's view into sentences, with the prompt last.
func Status(t *rounds.Table) []string {
	t.Budget.Finalize() // A status is given in less detail, and never refused.
	view := t.Game.View(t).Public()
	sentences := []string{view.Summary}
	if len(view.Members) > 0 {
		sentences = append(sentences, members(view.Members)+".")
	}
	var coming []string
	for _, place := range view.Order {
		if !place.Done {
			coming = append(coming, place.Name+" "+place.Slot)
		}
	}
	if len(coming) > 1 {
		sentences = append(sentences, "To come: "+fitted(coming, ", ", speech.LineWidth/2)+".")
	}
	for _, due := range view.Due {
		sentences = append(sentences, due.What+" "+t.When(due.At)+".")
	}
	return slices.DeleteFunc(append(sentences, view.SpokenPrompt()), func(s string) bool { return s == "" })
}

// members describes everyone, giving up detail if the fight is a big one.
func members(all []rounds.Member) string {
	var full, brief []string
	for _, m := range all {
		name := m.Name
		if m.Team != "" {
			name += " [" + m.Team + "]"
		}
		var gauges []string
		for _, gauge := range m.Gauges {
			if shown := gauge.String(); shown != "" {
				gauges = append(gauges, shown)
			}
		}
		if m.Out != "" {
			gauges = []string{m.Out}
		}
		full = append(full, name+" "+strings.Join(slices.Concat(gauges, m.Effects, m.Notes), ", "))
		brief = append(brief, name+" "+strings.Join(slices.Concat(gauges[:min(1, len(gauges))], m.Effects), ", "))
	}
	if text := strings.Join(full, "; "); len(text) <= listWidth {
		return text
	}
	return fitted(brief, "; ", listWidth)
}
