package arena

import (
	"regexp"
	"slices"
	"strings"

	"rollbot/dice"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
)

// HealthOwner returns whose health a name stands for, or refuses.
type HealthOwner func(*rounds.Table, rounds.Record) (Body, error)

var (
	healthArg = &rounds.Arg{Name: "NAME", Wild: true}
	amountArg = &rounds.Arg{Name: "DICE", Form: rounds.Amount}
)

// HealthCommands returns the CM's //damage and //heal, which pass every term by.
func (a *Arena) HealthCommands(owner HealthOwner) []*rounds.Command {
	return []*rounds.Command{{
		Name: "damage", Aliases: []string{"dmg"}, Args: []*rounds.Arg{healthArg, amountArg}, CMOnly: true,
		Summary:  "Deals damage, past any armor or shield. With a type, resist, weak and immune count.",
		Examples: []string{"damage Bob 2d6", "damage Bob 10 fire"},
		Run:      func(c *rounds.Call) error { return a.changeHealth(c, owner, rounds.Damaged, "damage") },
	}, {
		Name: "heal", Args: []*rounds.Arg{healthArg, amountArg}, CMOnly: true,
		Summary:  "Restores health.",
		Examples: []string{"heal Bob 5"},
		Run:      func(c *rounds.Call) error { return a.changeHealth(c, owner, rounds.Healed, "healing") },
	}}
}

func (a *Arena) changeHealth(c *rounds.Call, owner HealthOwner, kind rounds.EventKind, purpose string) error {
	expr, damageType, err := readAmount(c, kind)
	if err != nil {
		return err
	}
	// "Goblin*" may take in some whose health cannot change.
	var targets []Body
	for _, named := range c.Sheets(healthArg) {
		var target Body
		target, err = owner(c.Table, named)
		if err == nil && !slices.Contains(targets, target) {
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
		if event := HealthEvent(kind, target, rounds.Event{}, amount); kind == rounds.Damaged {
			fight := a.Of(c.Table, target)
			if damage := (powers.Damage{Amount: event.Amount}); damageType != "" {
				damage.Typed(damageType, fight.TermsOn(target))
				event.Amount, event.Detail = damage.Amount, damage.Steps()
			}
			target.Hurt(fight, event)
		} else {
			target.Heal(c.Table, event)
		}
	}
	return nil
}

var typedDamage = regexp.MustCompile(`(?i)^(.+?)(?: (?:type=)?(\pL[\pL-]+))??(?: (?:damage|dmg|hp|health))?$`)

// readAmount reads "2d6", and for damage "2d6 fire" and "2d6[fire]" too.
func readAmount(c *rounds.Call, kind rounds.EventKind) (expr dice.Expr, damageType string, err error) {
	text := c.Text(amountArg)
	expr, err = parser.ParseDice(text, c.Macro)
	if parts := typedDamage.FindStringSubmatch(text); err != nil && parts != nil && (kind == rounds.Damaged || parts[2] == "") {
		// In "10 Orc2" the word is one more target.
		if shorter, notDice := parser.ParseDice(parts[1], c.Macro); notDice == nil && !namesBody(c, parts[2]) && !isNoType(parts[2]) {
			expr, damageType, err = shorter, parser.Fold(parts[2]), nil
		}
	}
	if err == nil && kind == rounds.Damaged {
		damageType = typeFromLabel(c.Table, damageType, rounds.Dice(expr.String()))
	}
	return expr, damageType, err
}

func namesBody(c *rounds.Call, word string) bool {
	return slices.ContainsFunc(c.Called(word), func(r rounds.Record) bool { return !c.KindOf(r).SharesName })
}

// isNoType holds for a word that would change the amount, as "half" does.
func isNoType(word string) bool {
	return slices.Contains(strings.Fields("half halved double doubled twice crit critical max each percent adv dis"), parser.Fold(word))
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
			Name: "hp", Aliases: []string{"health"}, Default: initial, Max: "maxhp", Summary: "Health. On a new sheet it also sets maxhp.",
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
