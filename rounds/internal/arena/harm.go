package arena

import (
	"slices"

	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

// Vitals is how a game changes the health of sheets of type R. Hurt and Heal
// say what comes of the roll.
type Vitals[R rounds.Record] struct {
	// HealthOwner returns whose health a name stands for, or refuses.
	HealthOwner func(*rounds.Table, rounds.Record) (R, error)
	Hurt, Heal  func(t *rounds.Table, target R, amount rounds.Roll)
}

var (
	healthArg = &rounds.Arg{Name: "NAME", Wild: true}
	amountArg = &rounds.Arg{Name: "DICE", Form: rounds.Amount}
)

// Commands returns the CM's //damage and //heal.
func (v Vitals[R]) Commands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "damage", Aliases: []string{"dmg"}, Args: []*rounds.Arg{healthArg, amountArg}, CMOnly: true,
		Summary:  "Deals damage.",
		Examples: []string{"damage Bob 2d6"},
		Run:      func(c *rounds.Call) error { return v.apply(c, "damage", v.Hurt) },
	}, {
		Name: "heal", Args: []*rounds.Arg{healthArg, amountArg}, CMOnly: true,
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
	// "Goblin*" may take in some whose health cannot change.
	var targets []R
	for _, named := range c.Sheets(healthArg) {
		var target R
		target, err = v.HealthOwner(c.Table, named)
		if err == nil && !slices.ContainsFunc(targets, func(r R) bool { return r.Head() == target.Head() }) {
			targets = append(targets, target)
		}
	}
	if targets == nil {
		return err
	}
	if n, err := parser.Int(expr.String(), -1<<31, -1); err == nil {
		return rounds.Refusef("%d is less than nothing. !damage takes health away, and !heal gives it.", n)
	}

	c.Sayf("(By %s)", speech.Name(c.Who()))
	for i, target := range targets {
		if i > 0 && c.Budget.Spent() {
			c.Sayf("That is all that one line may do. Not done for %s.", rounds.Named(targets[i:], "and"))
			break
		}
		c.Budget.NextStep()
		amount, err := c.TryRoll(nil, purpose, expr)
		if err != nil {
			return err
		}
		change(c.Table, target, amount)
	}
	return nil
}

// NoHealth is the refusal that HealthOwner gives for a sheet with no health.
func NoHealth(r rounds.Record) error {
	return rounds.Refusef("%s has no health. Name something that has.", r.Head().Name)
}

// MatchPair lets either of a value and its maximum stand for both on a new sheet.
func MatchPair(edit rounds.Edit, key string, value, maximum *int) {
	switch {
	case !edit.Sets("max" + key):
		*maximum = *value
	case !edit.Sets(key):
		*value = *maximum
	}
}

// HealthFields returns "hp" and "maxhp" for sheets of type R. initial may be
// empty if the game works it out.
func HealthFields[R rounds.Record](initial, summary string, of func(R) (hp, maxHP *int)) []*rounds.Field {
	return []*rounds.Field{
		rounds.IntField(rounds.Field{
			Name: "hp", Default: initial, Max: "maxhp", Summary: "Health. In !new it also sets maxhp.",
			Veil: func(r rounds.Record) string {
				hp, maxHP := of(r.(R))
				return rounds.Health(*hp, *maxHP, true).Word
			},
		}, 0, rounds.MaxAmount, func(r R) *int { hp, _ := of(r); return hp }),
		rounds.IntField(rounds.Field{
			Name: "maxhp", Default: initial, Summary: summary, Veil: rounds.Withheld,
		}, 1, rounds.MaxAmount, func(r R) *int { _, maxHP := of(r); return maxHP }),
	}
}

// Hurt takes damage off hp and records it, and returns a clause that tells of
// it. cause holds who did it and with what, if anyone did.
func Hurt(t *rounds.Table, target rounds.Record, hp *int, cause rounds.Event, damage rounds.Roll) string {
	event := healthEvent(rounds.Damaged, target, cause, damage)
	*hp = max(0, *hp-event.Amount)
	t.Emit(event)
	return t.Clause(event)
}

// Heal adds to hp, records it and tells of it.
func Heal(t *rounds.Table, target rounds.Record, hp *int, maxHP int, cause rounds.Event, healing rounds.Roll) {
	event := healthEvent(rounds.Healed, target, cause, healing)
	*hp = min(maxHP, *hp+event.Amount)
	t.Announce(event, " (%s).", rounds.Health(*hp, maxHP, target.Head().Hidden))
}

// healthEvent has the amount that was rolled: what was lost or gained could betray hidden health.
func healthEvent(kind rounds.EventKind, target rounds.Record, e rounds.Event, roll rounds.Roll) rounds.Event {
	e.Kind, e.Targets, e.Roll, e.Amount = kind, []rounds.Ref{target.Head().Ref()}, &roll, max(0, roll.Value())
	return e
}
