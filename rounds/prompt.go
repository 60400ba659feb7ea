package rounds

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/speech"
)

// mostListed is for how many players a prompt lists their own powers.
const mostListed = 8

// SpokenPrompt says who acts next and what they can type. It starts with the players' nicks.
func (v View) SpokenPrompt() string {
	return v.prompt(false)
}

// prompt gives two players one each, unless both must be called at its start.
func (v View) prompt(together bool) string {
	var players, npcs []Awaited
	for _, a := range v.Awaited {
		if a.Player == "" {
			npcs = append(npcs, a)
		} else {
			players = append(players, a)
		}
	}

	var parts []string
	switch {
	case len(players) == 2 && !together && !slices.Equal(players[0].Options, players[1].Options):
		for i, player := range players {
			parts = append(parts, callUpon(players[i:i+1])+": "+offer(player.Options))
		}
	case players != nil:
		parts = append([]string{callUpon(players) + ": " + offer(shared(players))}, ownPowers(players)...)
	}
	switch {
	case len(npcs) == 1:
		parts = append(parts, speech.CallCM(npcs[0].CM)+": "+offerAs(Typed(npcs[0].Name), npcs[0].Options))
	case len(npcs) > 1:
		names := make([]string, len(npcs))
		for i, npc := range npcs {
			names[i] = npc.Name
		}
		call := speech.CallCM(npcs[0].CM) + ", for " + Some(speech.Folded(names), "and")
		parts = append(parts, call+": "+offerAs(pattern(names), shared(npcs)))
	}
	if v.Next != "" {
		parts = append(parts, speech.Own(v.Next))
	}
	return strings.Join(parts, ". ")
}

// SayPrompt says who acts next. If that is someone other than the speaker, they come
// first, and a line starts with their nick.
func (t *Table) SayPrompt(v View) {
	ordered, others, npcs := make([]Awaited, 0, len(v.Awaited)), 0, 0
	for _, a := range v.Awaited {
		player, at := t.Root(t.Sheet(a.ID)).Player, len(ordered)
		if a.Player == "" {
			npcs++
		} else if a.Player = speech.Person(player, a.Player); player != t.Speaker {
			at = others
			others++
		}
		ordered = slices.Insert(ordered, at, a)
	}
	v.Awaited = ordered
	prompt := v.prompt(others > 1)
	callsCM := npcs == len(ordered) && strings.HasPrefix(prompt, string(rune(speech.CallRole)))
	if others > 0 || callsCM {
		t.Sayf("%s", speech.Alert(prompt))
	} else {
		t.Sayf("%s", speech.Prompt(prompt))
	}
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
	var nicks, characters []string
	for _, a := range group {
		if !slices.Contains(nicks, a.Player) {
			nicks = append(nicks, a.Player)
		}
		characters = append(characters, a.String())
	}
	// Where each plays one, a crowd's characters would only double the list.
	isNamedAlike := strings.EqualFold(speech.Nick(group[0].Player), group[0].Name)
	if len(nicks) == len(group) && (len(group) > 1 || isNamedAlike) {
		return speech.Call(nicks...)
	}
	return speech.Call(nicks...) + " (" + Some(characters, "and") + ")"
}

// ownPowers lists each one's powers, if their prompt in common cannot show them.
func ownPowers(group []Awaited) (lists []string) {
	var owners [][]string
	for _, a := range group {
		var powers []string
		for _, option := range a.Options {
			if option.Powers != "" {
				powers = append(powers, option.Powers)
			}
		}
		list := strings.Join(powers, "|")
		if i := slices.Index(lists, list); i >= 0 {
			owners[i] = append(owners[i], a.String())
		} else {
			lists, owners = append(lists, list), append(owners, []string{a.String()})
		}
	}
	differs := func(a Awaited) bool { return !slices.Equal(withPowers(a), withPowers(group[0])) }
	switch {
	case !slices.ContainsFunc(group, differs):
		return nil
	case len(lists) == 1:
		return []string{"Powers: " + lists[0]}
	case len(lists) > mostListed:
		return []string{speech.Own("!powers lists yours")}
	}
	for i := range lists {
		lists[i] = Some(owners[i], "and") + ": " + cmp.Or(lists[i], "no power ready")
	}
	return []string{strings.Join(lists, "; ")}
}

func withPowers(a Awaited) []Option {
	return slices.DeleteFunc(slices.Clone(a.Options), func(o Option) bool { return o.Powers == "" })
}

// shared returns the options that any in a group has, in their general form
// unless all have the same.
func shared(group []Awaited) []Option {
	general := func(o Option) string { return cmp.Or(o.General, o.Command) }
	var options []Option
	for _, a := range group {
		after := -1
		for _, option := range a.Options {
			if at := slices.IndexFunc(options, func(o Option) bool { return general(o) == general(option) }); at >= 0 {
				after = at
				continue
			}
			if slices.ContainsFunc(group, func(other Awaited) bool { return !slices.Contains(other.Options, option) }) {
				option = Option{Command: general(option)}
			}
			after++
			options = slices.Insert(options, after, option)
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
