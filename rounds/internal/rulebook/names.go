package rulebook

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"rollbot/internal/document"
	"rollbot/internal/formula"
	"rollbot/parser"
)

// place is where a formula or a step stands, which settles what it may name. It is a formula.Vocabulary.
type place struct {
	*reader
	// dice is set where they may be rolled, and steps where the names of rolls and lets can be read.
	dice, steps bool
	// other is set if "their" is one fighter, and alone if there is nobody else yet.
	other, alone bool
	// These are for a move's own steps.
	asks, amount bool
	clash        bool
	// counter is the one that is being worked out, if any.
	counter *Value
}

// formula reads a key's, and returns nil if the key is nil.
func (r *reader) formula(n *document.Node, here place) *formula.Formula {
	if n == nil {
		return nil
	}
	return r.parse(n, r.text(n), here)
}

func (r *reader) parse(n *document.Node, text string, here place) *formula.Formula {
	here.reader = r
	f, err := parser.ParseFormula(text, here)
	switch {
	case err != nil:
		r.faultf(n, "%v", err)
	case f.Dice != "" && !here.dice && here.steps:
		r.faultf(n, "%s is dice, which only a roll or a change may have; first write a step such as roll luck = %s, and then use luck",
			parser.Quote(f.Dice), parser.Shorten(f.Dice, maxName))
	case f.Dice != "" && !here.dice:
		r.faultf(n, "%s is dice, which are rolled only in initiative and in steps; use a number here", parser.Quote(f.Dice))
	default:
		return f
	}
	return nil
}

// Check implements formula.Vocabulary.
func (p place) Check(ref formula.Ref) (isDice bool, err error) {
	name, v := ref.Name, p.Value(ref.Name)
	switch {
	case ref.Their && p.alone:
		return false, errors.New(`this is worked out as one fighter enters, so there is no "their" yet`)
	case v != nil && p.counter != nil && v.Kind == Counter && slices.Index(p.Values, v) >= slices.Index(p.Values, p.counter):
		return false, fmt.Errorf("a counter may use only those above it, and %s is not", name)
	case v != nil:
		return v.Dice != "", nil
	case name == Actions && p.Together:
		return false, errors.New(`there are no actions in play = "together"`)
	case name == Result && (!p.clash || child(p.root, "grid") == nil):
		return false, errors.New("result is the grid's cell, so it needs a grid, and is read only in clash under [when]")
	case slices.Contains([]string{Round, Actions, Wins, Losses, Rating, Ranked, Result}, name), name == Amount && p.amount:
	case slices.Contains(p.variants, name) && !p.alone:
	case slices.Contains(p.made, name) && p.steps:
	case slices.Contains(p.made, name):
		return false, fmt.Errorf("%s is a roll or a let, which is gone by the time this is read; keep it in a counter", name)
	case name == Amount:
		return false, errors.New("amount is only for a move that has amount = true")
	case p.charts[name] != nil:
		return false, fmt.Errorf("%s is a chart; say what to look up, as in %[1]s(1d20)", name)
	case slices.Contains([]string{"my", "your", "his", "her", "enemy", "target", "opponent", "them", "me", "they"}, name):
		return false, fmt.Errorf(`there is no %s; write hp for one's own, and their hp for the other's`, parser.Quote(name))
	default:
		known := slices.Concat(namesOf(p.Values), p.variants, []string{Round})
		if p.steps {
			known = append(known, p.made...)
		}
		return false, fmt.Errorf("nothing is called %s. %s", parser.Quote(name), suggestion(name, known))
	}
	return false, nil
}

// Chart implements formula.Vocabulary.
func (p place) Chart(name string) (formula.Chart, error) {
	if chart, found := p.charts[name]; found {
		return chart, nil
	}
	if p.Value(name) != nil {
		return nil, fmt.Errorf("%s is no chart; to multiply, write %[1]s * (…)", name)
	}
	known := append(slices.Sorted(maps.Keys(p.charts)), "floor", "ceil", "round", "abs", "min", "max")
	return nil, fmt.Errorf("no chart or function is called %s. %s", parser.Quote(name), suggestion(name, known))
}
