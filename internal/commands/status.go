package commands

import (
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

// crowded is how many members a status gives in full.
const crowded = 6

// sayStatus leads with the asker, and with who is awaited.
func sayStatus(c *Context) error {
	view := viewOfFight(c)
	isOwn := func(m rounds.Member) bool { return m.ID != 0 && !m.NPC && c.Root(c.Sheet(m.ID)).Player == c.Speaker }
	own := lists.Filter(view.Members, isOwn)
	others := slices.DeleteFunc(slices.Clone(view.Members), isOwn)
	sentences, prompt := []string{view.Summary}, promptOf(view)
	if len(own) > 0 {
		sentences = append(sentences, "You: "+describeMembers(own, false))
	}
	if view.Awaited != nil {
		sentences, prompt = append(sentences, strings.TrimSuffix(prompt, ".")+"."), ""
	}
	view.Members = others
	rest := details(c.Table, view)
	if len(own) > 0 && slices.ContainsFunc(others, func(m rounds.Member) bool { return m.Out == "" }) {
		rest[0] = "Others: " + rest[0]
	}
	c.sayEach(slices.Concat(sentences, rest, []string{prompt})...)
	return nil
}

// Status puts a game's view into sentences for the whole room, with the prompt last.
func Status(t *rounds.Table) []string {
	t.Budget.Finalize() // A status is given in less detail, and never refused.
	view := t.Game.View(t).Public()
	prompt := view.SpokenPrompt()
	if slices.ContainsFunc(view.Awaited, func(a rounds.Awaited) bool { return a.Player != "" }) {
		prompt = speech.Alert(prompt)
	}
	return without(slices.Concat([]string{view.Summary}, details(t, view), []string{prompt}), "")
}

// details tells of a view's members, its order and its deadlines.
func details(t *rounds.Table, view rounds.View) (sentences []string) {
	var active []rounds.Member
	var out lists.Groups[string] // by the reason
	for _, m := range view.Members {
		if m.Out == "" || view.Round == 0 {
			active = append(active, m)
		} else {
			out.Add(m.Out, m.Name)
		}
	}
	if active != nil {
		sentences = append(sentences, describeMembers(active, len(active) > crowded))
	}
	for _, reason := range out.Keys {
		sentences = append(sentences, strings.ToUpper(reason[:1])+reason[1:]+": "+someNames(out.Of[reason])+".")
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
		sentences = append(sentences, due.What+" "+contract.When(t, due.At)+".")
	}
	return sentences
}

// describeMembers describes some members. In a crowd, NPCs get only their health and effects, and those
// that are alike share one entry. If that is still too long, so does everyone.
func describeMembers(all []rounds.Member, crowd bool) string {
	entries := memberEntries(all, crowd, false)
	if fitting(entries, "; ", listWidth) < len(entries) {
		entries = memberEntries(all, true, true)
	}
	return fitted(entries, speech.Joint("; "), listWidth) + speech.Joint(".")
}

func memberEntries(all []rounds.Member, briefNPCs, briefAll bool) []string {
	var states []string
	var names [][]string
	crowds := map[string]int{}
	for _, m := range all {
		state := stateOf(m, briefAll || briefNPCs && m.NPC)
		if i, ok := crowds[state]; ok && m.NPC {
			names[i] = append(names[i], m.Name)
			continue
		}
		if briefNPCs && m.NPC {
			crowds[state] = len(states)
		}
		states, names = append(states, state), append(names, []string{m.Name})
	}
	for i := range states {
		states[i] = speech.Name(someNames(names[i])) + " " + states[i]
	}
	return states
}

func stateOf(m rounds.Member, brief bool) string {
	gauges := without(lists.Map(m.Gauges, rounds.Gauge.String), "")
	if m.Out != "" {
		gauges = []string{m.Out}
	} else if len(gauges) > 0 && !m.Gauges[0].Hidden {
		gauges[0] = speech.Gauge(gauges[0])
	}
	if brief {
		gauges, m.Notes = gauges[:min(1, len(gauges))], nil
	}
	state := strings.Join(slices.Concat(gauges, m.Effects, m.Notes), ", ")
	if m.Team != "" {
		return "[" + m.Team + "] " + state
	}
	return state
}
