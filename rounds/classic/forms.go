package classic

import (
	"fmt"

	"rollbot/internal/contract"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var autoInput = contract.Input{
	Field: "auto", Label: "Without being asked, it", Ticks: true, Value: "roll, dodge, tactics",
	Options: []contract.Option{
		{Value: "roll", Label: "rolls"}, {Value: "dodge", Label: "dodges"}, {Value: "counter", Label: "counters"},
		{Value: "attack", Label: "attacks"}, {Value: "tactics", Label: "or plays all its powers"},
	},
}

var forms = contract.Forms{
	Inputs: []contract.Input{
		autoInput,
		{Field: "stamina", Label: "Stamina, which pays for powers"}, {Field: "maxstamina", Label: "Full stamina"},
		{Field: "cost", Label: "Cost in stamina"}, {Field: "speed", Label: "Speed: 0 is fastest, or “instant”"},
		{Field: "accuracy", Label: "Aim", Options: []contract.Option{
			{Value: "direct", Label: "One target, on 6"}, {Value: "nonbeam", Label: "One target, on 5"},
			{Value: "auto", Label: "One target, on 2"}, {Value: "8", Label: "One target, on 8"},
			{Value: "area", Label: "Many targets, on 4"},
		}},
	},
	Presets: []contract.Preset{
		{Kind: "power", Name: "Hurt", About: "Deals damage", Values: "damage=2d6 cost=2 speed=2"},
		{Kind: "power", Name: "Heal", About: "Gives health back", Values: "heal=1d6+2 cost=2 speed=1"},
		{Kind: "power", Name: "Shield", About: "Soaks up hits", Values: "shield=2d6 rounds=3 cost=2"},
		{Kind: "power", Name: "Stun", About: "Takes their turn", Values: "stun=yes rounds=1 cost=4"},
		{Kind: "power", Name: "Poison", About: "Hurts each round", Values: "poison=2 rounds=3 cost=2"},
		{Kind: "power", Name: "Strengthen", About: "Helps you or an ally", Values: "boost=3 rounds=3 cost=2"},
		{Kind: "power", Name: "Weaken", About: "Hinders an enemy", Values: "hit=-2 rounds=2 cost=2"},
		{Kind: "power", Name: "Charge", About: "A big blow, a round later", Values: "damage=5d6 charge=1 cost=4 speed=3"},
		{Kind: "power", Name: "Drain", About: "Hurts them, and heals you", Values: "damage=2d4 drain=50% cost=3 speed=2"},
		{Kind: "power", Name: "Revive", About: "Raises a fallen ally", Values: "revive=5 cost=4"},
		{Kind: "power", Name: "Potion", About: "Heals, and is then gone", Values: "heal=2d6 uses=1 spent=yes accuracy=auto"},
		{Kind: "power", Name: "Summon", About: "Calls a companion", Values: "summon=none rounds=3 cost=4"},
	},
}

// InputFor implements contract.Engine.
func (e engine) InputFor(c *rounds.Call, command *rounds.Command, arg *rounds.Arg) contract.Input {
	if arg != answersArg {
		return e.Arena.InputFor(c, command, arg)
	}
	input := autoInput
	f, _ := answerer(c, fights.For(c)) // The command is Ready.
	input.Value = f.Auto.String()
	return input
}

// Explain implements contract.Engine.
func (engine) Explain(t *rounds.Table, r rounds.Record) string {
	p, ok := r.(*power)
	if !ok {
		return ""
	}
	whom, bearer := "yourself or an ally", "the target"
	switch {
	case p.isWeapon(t) && p.Accuracy == area:
		whom, bearer = "any number of enemies", "each target"
	case p.isWeapon(t):
		whom = "one enemy"
	case p.raisesOwner():
		return "It works by itself, once in a fight: as its owner falls, they rise with " + string(p.Revive) + " health. "
	case p.Ruling && p.doesOnly(func(rest *powers.Power) { rest.Ruling = false }):
		whom = "anyone"
	case p.onlyRevives():
		whom = "a fallen ally"
	case p.Heal == "" && (p.Summon != 0 || p.Self):
		whom = "yourself"
	case p.Accuracy == area:
		whom, bearer = "yourself and any allies", "each target"
	}
	if p.Self {
		bearer = "its user"
	}
	needed := p.Accuracy.hitsOn()
	told := fmt.Sprintf("It takes your action, is aimed at %s, and lands if %s comes to %d or more%s. ",
		whom, rounds.UsualRoll.In(t), needed, arena.Bracketed(t.Chance(rounds.UsualRoll.In(t), needed)))

	landing := p.Power
	var does []string
	if p.damage() != "0" {
		does, landing.Heal = append(does, arena.Damage(p.damage(), p.Type)), ""
		if p.Heal != "" {
			does = append(does, "heals its user by "+string(p.Heal))
		}
	}
	price := "costs nothing"
	if p.Cost > 0 {
		price = fmt.Sprint("costs ", p.Cost, " stamina")
	}
	return told + arena.Sentence("It", append(does, arena.Landing(t, &landing)...)...) + arena.ExplainEffect(t, &p.Power, bearer) +
		arena.Sentence("It", append([]string{price}, arena.Limits(t, &p.Power)...)...)
}
