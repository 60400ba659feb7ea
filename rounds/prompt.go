package rounds

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/speech"
)

// maxPromptGroups is how many different sets of options a prompt spells out.
const maxPromptGroups = 2

// SpokenPrompt says who acts next and what they can type.
func (v View) SpokenPrompt() string {
	var players [][]Awaited
	var npcs []Awaited
	for _, a := range v.Awaited {
		alike := slices.IndexFunc(players, func(group []Awaited) bool { return slices.Equal(group[0].Options, a.Options) })
		switch {
		case a.Player == "":
			npcs = append(npcs, a)
		case alike >= 0:
			players[alike] = append(players[alike], a)
		default:
			players = append(players, []Awaited{a})
		}
	}
	if len(players) > maxPromptGroups {
		players = [][]Awaited{slices.DeleteFunc(slices.Clone(v.Awaited), func(a Awaited) bool { return a.Player == "" })}
	}

	var parts []string
	for _, group := range players {
		parts = append(parts, callUpon(group)+": "+offer(shared(group)))
	}
	switch {
	case len(npcs) == 1:
		parts = append(parts, Bold("CM")+": "+offerAs(Typed(npcs[0].Name), npcs[0].Options))
	case len(npcs) > 1:
		names := make([]string, len(npcs))
		for i, npc := range npcs {
			names[i] = npc.Name
		}
		parts = append(parts, Bold("CM")+", for "+Some(names, "and")+": "+offerAs(pattern(names), shared(npcs)))
	}
	if v.Next != "" {
		parts = append(parts, speech.Own(v.Next))
	}
	return strings.Join(parts, ". ")
}

// pattern returns what stands for all of some names, if they are one crowd.
func pattern(names []string) string {
	stem := func(name string) string { return strings.TrimRight(name, "0123456789") }
	if slices.ContainsFunc(names, func(name string) bool { return stem(name) != stem(names[0]) }) {
		return "NAME"
	}
	return stem(names[0]) + "*"
}

func callUpon(group []Awaited) string {
	names := make([]string, len(group))
	for i, a := range group {
		// The nick is what makes a chat client ring.
		names[i] = Bold(a.String())
		if !strings.EqualFold(a.Player, a.Name) {
			names[i] += " (" + a.Player + ")"
		}
	}
	return strings.Join(names, ", ")
}

// shared returns the options that all in a group have, in their general form
// where the details differ.
func shared(group []Awaited) []Option {
	general := func(o Option) string { return cmp.Or(o.General, o.Command) }
	var options []Option
	for _, option := range group[0].Options {
		lacksIt := func(a Awaited) bool { return !slices.Contains(a.Options, option) }
		lacksItsLike := func(a Awaited) bool {
			return !slices.ContainsFunc(a.Options, func(o Option) bool { return general(o) == general(option) })
		}
		if !slices.ContainsFunc(group, lacksIt) {
			options = append(options, option)
		} else if !slices.ContainsFunc(group, lacksItsLike) {
			options = append(options, Option{Command: general(option)})
		}
	}
	return options
}

func offer(options []Option) string {
	items := make([]string, len(options))
	for i, option := range options {
		name, _, _ := strings.Cut(option.Command, " ")
		items[i] = speech.Command(name) + option.Command[len(name):] + option.bracketedHint()
	}
	return Series(items, "or")
}

func offerAs(who string, options []Option) string {
	items := make([]string, len(options))
	for i, option := range options {
		items[i] = option.Command + option.bracketedHint()
	}
	return speech.Command("as") + " " + who + " " + Series(items, "or")
}

func (o Option) bracketedHint() string {
	if o.Hint == "" {
		return ""
	}
	return " (" + o.Hint + ")"
}

// Typed returns a name as it should be typed in a command.
func Typed(name string) string {
	if strings.ContainsAny(name, " ,") {
		return `"` + name + `"`
	}
	return name
}
