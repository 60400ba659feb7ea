package commands

import (
	"regexp"
	"strconv"
	"strings"

	"rollbot/dice"
	"rollbot/parser"
	"rollbot/rounds"
)

const hpDice = "hp_dice"

// printedHealth matches health as a bestiary prints it: "11 (2d8+2)".
var printedHealth = regexp.MustCompile(`^(\d+) ?\([^()]*\)$`)

// readHealth returns values whose health is a number, or else without it, and the dice to roll for it.
func readHealth(c *Context, values []parser.Assignment) (rest []parser.Assignment, hitDice *dice.Expr, err error) {
	for _, value := range values {
		if value.Key != "hp" && value.Key != "maxhp" || value.Sign != 0 {
			rest = append(rest, value)
			continue
		}
		value.Value = printedHealth.ReplaceAllString(value.Value, "$1")
		expr, err := parser.ParseDice(value.Value, c.Macro)
		switch {
		case err != nil || !strings.Contains(expr.String(), "d"):
			rest = append(rest, value) // The field says what is wrong with it, if anything.
		case hitDice != nil:
			return nil, nil, rounds.KeyError{Key: value.Key, Err: rounds.Refusef("Give dice for only one of hp and maxhp.")}
		default:
			hitDice, rest = &expr, append(rest, parser.Assignment{Key: hpDice, Value: expr.String()})
		}
	}
	return rest, hitDice, nil
}

// rollHealth rolls a new sheet's full health. If that is to be kept from the
// players, so are the faces.
func rollHealth(c *Context, hitDice dice.Expr, inSecret bool) (parser.Assignment, error) {
	rolled, err := hitDice.Roll(c.Dice.Free(inSecret), c.Budget.DiceLeft())
	if err != nil {
		return parser.Assignment{}, rounds.KeyError{Key: "hp", Err: err}
	}
	return parser.Assignment{Key: "maxhp", Value: strconv.FormatInt(max(1, rolled.Total()), 10)}, nil
}
