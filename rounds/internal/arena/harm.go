package arena

import (
	"rollbot/parser"
	"rollbot/rounds"
)

// Vitals is how a game changes the health of sheets of type R. Hurt and Heal
// say what comes of the roll.
type Vitals[R rounds.Record] struct {
	// Check, if set, may refuse one whose health cannot change.
	Check      func(R) error
	Hurt, Heal func(t *rounds.Table, target R, amount rounds.Roll)
}

var (
	patientArg = &rounds.Arg{Name: "NAME", Wild: true}
	amountArg  = &rounds.Arg{Name: "DICE", Form: rounds.Amount}
)

// Commands returns the CM's //damage and //heal.
func (v Vitals[R]) Commands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "damage", Aliases: []string{"dmg"}, Args: []*rounds.Arg{patientArg, amountArg}, CMOnly: true,
		Summary:  "Deals damage.",
		Examples: []string{"damage Bob 2d6"},
		Run:      func(c *rounds.Call) error { return v.apply(c, "damage", v.Hurt) },
	}, {
		Name: "heal", Args: []*rounds.Arg{patientArg, amountArg}, CMOnly: true,
		Summary:  "Restores health.",
		Examples: []string{"heal Bob 5"},
		Run:      func(c *rounds.Call) error { return v.apply(c, "healing", v.Heal) },
	}}
}

func (v Vitals[R]) apply(c *rounds.Call, purpose string, change func(*rounds.Table, R, rounds.Roll)) error {
	expr, err := parser.ParseDice(c.Text(amountArg), c.Macro)
	if err != nil {
		return err
	}
	targets := rounds.Only[R](c.Sheets(patientArg))
	if targets == nil {
		return rounds.Refusef("%s has no health. Name something that has.", c.Sheets(patientArg)[0].Head().Name)
	}
	if n, err := parser.Int(expr.String(), -1<<31, -1); err == nil {
		return rounds.Refusef("%d is less than nothing. !damage takes health away, and !heal gives it.", n)
	}
	for _, target := range targets {
		if v.Check != nil {
			if err := v.Check(target); err != nil {
				return err
			}
		}
	}

	c.Sayf("(By %s)", c.Who())
	for _, target := range targets {
		amount, err := c.TryRoll(nil, purpose, expr)
		if err != nil {
			return err
		}
		change(c.Table, target, amount)
	}
	return nil
}
