package commands

import (
	"regexp"
	"strconv"
	"strings"

	"rollbot/dice"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/sheetfile"
	"rollbot/parser"
	"rollbot/rounds"
)

func isHealth(key string) bool {
	return key == contract.Health || key == contract.MaxHealth
}

// printedHealth matches health as a bestiary prints it: "11 (2d8+2)".
var printedHealth = regexp.MustCompile(`^(\d+) ?\([^()]*\)$`)

// readHealth returns values whose health is a number, or else without it, and the dice to roll for it.
func readHealth(c *Context, values []parser.Assignment) (rest []parser.Assignment, hitDice *dice.Expr, err error) {
	for _, value := range values {
		// A system's hp is whatever its file says.
		if !isHealth(value.Key) || value.Sign != 0 || c.traits().System != nil {
			rest = append(rest, value)
			continue
		}
		value.Value = printedHealth.ReplaceAllString(value.Value, "$1")
		expr, err := parser.ParseDice(value.Value, c.Macro)
		switch {
		case err != nil || !strings.Contains(expr.String(), "d"):
			rest = append(rest, value) // The field says what is wrong with it, if anything.
		case hitDice != nil:
			return nil, nil, keyErrorf(value.Key, "Give dice for only one of %s and %s.", contract.Health, contract.MaxHealth)
		default:
			hitDice, rest = &expr, append(rest, parser.Assignment{Key: contract.HealthDice, Value: expr.String()})
		}
	}
	return rest, hitDice, nil
}

// rollHealth rolls a new sheet's full health. If that is to be kept from the
// players, so are the faces.
func rollHealth(c *Context, hitDice dice.Expr, inSecret bool) (parser.Assignment, error) {
	rolled, err := hitDice.Roll(c.Dice.Free(inSecret), c.Budget.DiceLeft())
	if err != nil {
		return parser.Assignment{}, rounds.KeyError{Key: contract.Health, Err: err}
	}
	return parser.Assignment{Key: contract.MaxHealth, Value: strconv.FormatInt(max(1, rolled.Total()), 10)}, nil
}

// atFullStrength drops each value that has a maximum, and has health rolled anew if it was rolled.
func atFullStrength(c *Context, kind *rounds.Kind, data sheetfile.Sheet) sheetfile.Sheet {
	for _, field := range c.Fields(kind) {
		if valueOf(data.Values, field.Max) != "" {
			data.Values, _ = cutValue(data.Values, field.Name)
		}
	}
	if hitDice := valueOf(data.Values, contract.HealthDice); hitDice != "" {
		others := lists.Filter(data.Values, func(v parser.Assignment) bool { return v.Key != contract.HealthDice && !isHealth(v.Key) })
		others = append(others, parser.Assignment{Key: contract.Health, Value: hitDice})
		data.Values = others
	}
	return data
}

// withHealth returns the names of some new sheets, each with its health if that was rolled in the open.
func withHealth(c *Context, made []rounds.Record) []string {
	names := lists.Map(made, c.FullName)
	rolledOn, noDice := c.Field(c.KindOf(made[0]), contract.HealthDice)
	health, noHealth := c.Field(c.KindOf(made[0]), contract.MaxHealth)
	for i, record := range made {
		if noDice == nil && noHealth == nil && !health.Veiled(record) && rolledOn.Get(c.Table, record) != rounds.None {
			names[i] += " (" + health.Get(c.Table, record) + " " + contract.Health + ")"
		}
	}
	return names
}
