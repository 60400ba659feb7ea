package divine

import (
	"strconv"

	"rollbot/parser"
	"rollbot/rounds"
)

// apCap is 0 for none.
var apCap = rounds.NewSetting(rounds.Rule{
	Name: "ap_cap", Default: "off", Summary: "The AP above which a rollover gives no income, to a god with no cap of its own.",
}, func(text string) (int, error) {
	if isOff(text) {
		return 0, nil
	}
	return parser.Int(text, 1, rounds.MaxAmount)
}, func(most int) string {
	if most == 0 {
		return "off"
	}
	return strconv.Itoa(most)
})

func isOff(text string) bool {
	on, err := parser.Flag(text)
	return err == nil && !on || parser.Fold(text) == rounds.None
}

// uncapped is the cap of a god that is exempt from ap_cap.
const uncapped = -1

func capField() *rounds.Field {
	return rounds.ValueField(rounds.Field{
		Name: "cap", Default: rounds.None, Earned: true, Quiet: true, Strict: true,
		Summary: "The AP above which a rollover gives it no income, or off. With none, the house rule ap_cap holds.",
	}, parseCap, formatCap, func(g *god) **int { return &g.Cap })
}

func parseCap(text string) (*int, error) {
	var most *int
	switch parser.Fold(text) {
	case rounds.None, "default":
		return most, nil
	case "off":
		return new(uncapped), nil
	}
	n, err := parser.Int(text, 0, rounds.MaxAmount)
	return &n, err
}

func formatCap(most *int) string {
	switch {
	case most == nil:
		return rounds.None
	case *most == uncapped:
		return "off"
	}
	return strconv.Itoa(*most)
}

// due returns the god's income, as far as its cap leaves room for it.
func (g *god) due(t *rounds.Table) int {
	most := uncapped
	if g.Cap != nil {
		most = *g.Cap
	} else if house := apCap.In(t); house > 0 {
		most = house
	}
	if most == uncapped {
		return g.Income
	}
	return max(0, min(g.Income, most-g.AP))
}
