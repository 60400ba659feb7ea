package tiered

import (
	"slices"

	"rollbot/parser"
	"rollbot/rounds/internal/arena"

	"rollbot/rounds"
)

// maxTacticActions keeps a heap of gear from making one command play for ever.
const maxTacticActions = 20

// bestWeapon returns the item with the highest mean damage, and then attack,
// or nil if none is better than bare hands.
func (a *avatar) bestWeapon(t *rounds.Table) *item {
	var best *item
	worth := []float64{0, 0}
	for _, it := range a.items(t) {
		if means := []float64{t.Mean(it.Damage), t.Mean(it.Attack)}; slices.Compare(means, worth) > 0 {
			best, worth = it, means
		}
	}
	return best
}

// bestArmed returns an attack, with no target yet, by whichever of a character's
// free avatars adds the most damage to the tier dice.
func bestArmed(fight *arena.Fight, ch character) plannedAttack {
	var best plannedAttack
	t := fight.Table
	for _, a := range freeAvatars(fight, ch) {
		if planned := (plannedAttack{attacker: a, weapon: a.bestWeapon(t)}); best.attacker == nil || planned.meanBonus(t) > best.meanBonus(t) {
			best = planned
		}
	}
	return best
}

// meanBonus returns the mean of the damage that is added to the tier dice.
func (planned plannedAttack) meanBonus(t *rounds.Table) float64 {
	mean := 0.0
	if planned.weapon != nil {
		mean = t.Mean(planned.weapon.Damage)
	}
	for _, it := range planned.attacker.items(t) {
		if it.Attuned {
			mean += t.Mean(it.Extra)
		}
	}
	return mean
}

// Tactic implements arena.Rules.
func (rules) Tactic() string {
	return "all attack with every action and their best weapon"
}

// Decide implements arena.Rules.
func (r rules) Decide(fight *arena.Fight) {
	ch := characterOf(fight.Table, orderOf(fight).Turn.Of)
	planned := bestArmed(fight, ch)
	if planned.attacker == nil || orderOf(fight).Turn.Left == 0 || orderOf(fight).Turn.Taken >= maxTacticActions {
		r.Skip(fight, ch.Head().ID)
		return
	}
	planned.target = arena.ChooseTarget(fight, ch, avatarsOfAll(fight.Table, fight.Enemies(ch)), func(a *avatar) int { return orderOf(fight).Attacks[a.ID] })
	planned.action = spendAction(fight, ch)
	planned.resolve(fight)
}

var autoField = rounds.ValueField(
	rounds.Field{Name: "auto", Default: "off", Summary: "With attack, the bot plays its turns. Changed in a fight by !auto."},
	func(text string) (bool, error) {
		if on, err := parser.Flag(text); err == nil || parser.Fold(text) == rounds.None {
			return on, nil
		}
		_, err := parser.Choice(text, "attack", "off")
		return true, err
	},
	func(on bool) string {
		if on {
			return "attack"
		}
		return ""
	},
	func(ch character) *bool { return &ch.traits().Auto })

var autoArg = &rounds.Arg{Name: "attack|off", Form: rounds.Word}

var autoCommand = &rounds.Command{
	Name: "auto", Args: []*rounds.Arg{autoArg},
	Summary:  "Has the bot play your turns: every action attacks the enemy that your target chooses, with your best weapon.",
	Examples: []string{"auto attack", "auto off"},
	Run: func(c *rounds.Call) error {
		fight := fights.For(c)
		ch, err := findActor(c, fight)
		if err == nil {
			_, err = c.Assign(ch, []parser.Assignment{{Key: autoField.Name, Value: c.Text(autoArg)}})
		}
		switch {
		case err != nil:
			return err
		case ch.traits().Auto:
			c.Sayf("%s will attack unasked, until !auto off.", ch.Head())
		default:
			c.Sayf("%s will be asked.", ch.Head())
		}
		return nil
	},
}
