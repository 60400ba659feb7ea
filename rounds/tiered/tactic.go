package tiered

import (
	"slices"

	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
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
	return "all attack with every action and their best weapon, and use consumables from half health down unless on auto attack"
}

// Decide implements arena.Rules.
func (r rules) Decide(fight *arena.Fight) {
	ch := characterOf(fight.Table, orderOf(fight).Turn.Of)
	planned := bestArmed(fight, ch)
	if planned.attacker == nil || orderOf(fight).Turn.Left == 0 || orderOf(fight).Turn.Taken >= maxTacticActions {
		r.Skip(fight, ch.Head().ID)
		return
	}
	if traits := ch.traits(); traits.Tactics || !traits.Auto {
		if it := neededConsumable(fight, ch); it != nil {
			spendAction(fight, ch)
			it.consume(fight, it.holder(fight.Table))
			return
		}
	}
	planned.target = arena.ChooseTarget(fight, ch, avatarsOfAll(fight.Table, fight.Enemies(ch)), func(a *avatar) int { return orderOf(fight).Attacks[a.ID] })
	planned.action = spendAction(fight, ch)
	planned.resolve(fight)
}

// neededConsumable returns one that would help an avatar at half health or less, or nil.
func neededConsumable(fight *arena.Fight, ch character) *item {
	for _, a := range avatarsOf(fight.Table, ch) {
		if 2*a.HP > a.MaxHP || fight.Stunned(a) {
			continue
		}
		for _, it := range a.items(fight.Table) {
			if !it.consumable() {
				continue
			}
			does := it.onUse()
			if !does.Harmful("") && (does.Heal != "" || does.Lasts() && fight.BurdenOf(a).From(it.ID, a.ID) == nil) {
				return it
			}
		}
	}
	return nil
}

var autoField = &rounds.Field{
	Name: "auto", Summary: "With attack or tactics, the bot plays its turns. Changed in a fight by !auto.", Default: "off",
	Options: []string{rounds.None, "attack", "tactics"},
	Get: func(_ *rounds.Table, r rounds.Record) string {
		switch traits := r.(character).traits(); {
		case traits.Tactics:
			return "tactics"
		case traits.Auto:
			return "attack"
		}
		return rounds.None
	},
	Set: func(_ *rounds.Table, r rounds.Record, a parser.Assignment) error {
		traits := r.(character).traits()
		if on, err := parser.Flag(a.Value); err == nil || parser.Fold(a.Value) == rounds.None {
			traits.Auto, traits.Tactics = on, false
			return nil
		}
		choice, err := parser.Choice(a.Value, "attack", "tactics", "off")
		traits.Auto, traits.Tactics = true, choice == "tactics"
		return err
	},
}

var autoArg = &rounds.Arg{Name: "attack|tactics|off", Form: rounds.Word}

var autoCommand = &rounds.Command{
	Name: "auto", Args: []*rounds.Arg{autoArg}, Tool: true,
	Ready:    func(c *rounds.Call) error { _, err := findActor(c, fights.For(c)); return err },
	Summary:  "Has the bot play your turns: every action attacks the enemy that your target chooses, with your best weapon. tactics also uses consumables, from half health down.",
	Examples: []string{"auto attack", "auto off"},
	Run: fights.With(func(c *rounds.Call, fight *arena.Fight) error {
		ch := mustActor(c, fight)
		switch _, err := c.Assign(ch, []parser.Assignment{{Key: autoField.Name, Value: c.Text(autoArg)}}); {
		case err != nil:
			return err
		case ch.traits().Auto:
			c.Sayf("%s will attack unasked, until !auto off.", ch.Head())
		default:
			c.Sayf("%s will be asked.", ch.Head())
		}
		return nil
	}),
}
