package arena

import (
	"slices"
	"strings"

	"rollbot/rounds"
)

// mostNamed is how many tools a prompt names for one command.
const mostNamed = 6

// options words a fighter's moves for the prompt, one option for each command.
func (f *Fight) options(fighter Combatant) []rounds.Option {
	list := f.rules.Moves(f, fighter, false)
	groups := list.groups(Listed, ByExample)
	options := make([]rounds.Option, 0, len(groups))
	var named []string
	for _, group := range groups {
		var option rounds.Option
		ok := true
		if group[0].Offer == ByExample {
			option, ok = f.example(group)
		} else {
			option, named = f.listing(group, named)
		}
		option.Hint = group[0].Note
		// Whoever can only say no is told why.
		if yes := list.answer(Yes); group[0].Answer == No && yes != nil && yes.Closed != nil {
			option.Hint = rounds.Spoken(yes.Closed)
		}
		if ok {
			options = append(options, option)
		}
	}
	return options
}

// listing gives "attack TARGET [Jab|Blast]". named holds the tools of earlier options, and it adds its own.
func (f *Fight) listing(group []*Move, named []string) (rounds.Option, []string) {
	m, earlier := group[0], len(named)
	option, general := rounds.Option{Command: m.Command}, m.Command
	if m.Usage != "" {
		return rounds.Option{Command: m.Command + " " + m.Usage}, named
	}
	if m.Aim.At != nil && !m.Aim.Helps {
		general += " TARGET"
		if len(m.Aim.At) > 1 {
			option.Command = general
		}
	}
	if m.Naming == Unnamed {
		if m.Blank != "" || m.Aim.Suits != nil {
			option.Command = m.Command + " " + f.declared(m).Args[0].Name
		}
		return option, named
	}

	tools, hasUsual := make([]string, 0, len(group)), false
	for _, m := range group {
		hasUsual = hasUsual || m.Usual
		if !m.Usual && !slices.Contains(tools, m.Tool) {
			tools = append(tools, m.Tool)
			if !slices.Contains(named, m.Tool) {
				named = append(named, m.Tool)
			}
		}
	}
	noun, opening, closing := f.rules.ToolNoun(), " ", ""
	if hasUsual {
		opening, closing = " [", "]"
	}
	option.General = general + opening + noun + closing
	switch {
	case len(tools) > mostNamed:
		option.Command += opening + noun + closing
	case len(tools) > 0:
		option.Command += opening + strings.Join(tools, "|") + closing
	}
	if m.Answer == 0 {
		option.Powers = someTools(named[earlier:])
	}
	return option, named
}

func someTools(tools []string) string {
	if len(tools) > mostNamed {
		return strings.Join(tools[:mostNamed], "|") + "|…"
	}
	return strings.Join(tools, "|")
}

// example gives "first-strike Bob with Jab", for the strongest move that suits anyone.
func (f *Fight) example(group []*Move) (rounds.Option, bool) {
	sortStrongestFirst(group)
	for _, m := range group {
		target, ok := m.Aim.firstTarget()
		if !ok {
			continue
		}
		option := rounds.Option{Command: m.Command + " TARGET", General: m.Command + " TARGET"}
		if m.Aim.Suits != nil || len(m.Aim.At) == 1 {
			// A fighter's name is often the shorter, and stands for its only body.
			name := target.Head().Name
			if fighter := f.Root(target).Name; len(fighter) < len(name) {
				name = fighter
			}
			option.Command = m.Command + " " + name
		}
		if m.Aim.Suits == nil {
			option.General = option.Command
		}
		switch {
		case m.Naming == Last && !m.Usual:
			option.Command += " with " + m.Tool
			option.General += " with " + f.rules.ToolNoun()
		case m.By != "":
			option.Command += " by " + m.By
		}
		return option, true
	}
	return rounds.Option{}, false
}
