package classic

import (
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var usedPowerArg = powerArg(false, mustActor)

var useCommand = &rounds.Command{
	Name: "use", Args: []*rounds.Arg{usedPowerArg, targetArg, moveArg},
	Summary:  "Declares a power that is no attack, on yourself unless you name someone. If it works it heals; any other effect is the CM's to apply.",
	Examples: []string{"use Mend on Bob", "use Mend"},
	Ready:    needDeclaring, Run: declareUse,
}

func declareUse(c *rounds.Call) error {
	fight := fights.For(c)
	f, p := mustActor(c, fight), chosenPower(c, usedPowerArg)
	target := f
	if c.Has(targetArg) {
		target = rounds.Given[*fighter](c, targetArg)
	}
	if p.ID == 0 {
		return rounds.Refusef("Fists are for hitting. Type !attack")
	}
	if err := needTarget(fight, target); err != nil {
		return err
	}
	if err := f.needStamina(p); err != nil {
		return err
	}
	r := roundOf(fight)
	r.declare(fight, r.turnOf(f.ID), plan{using, p.ID, []rounds.ID{target.ID}, c.Has(moveArg), p.Speed})
	return nil
}

// resolveUse judges the roll for a power that is not an attack. Defence does not
// count against it, and nobody reacts to it.
func resolveUse(fight *arena.Fight, f *fighter, p *power, target *fighter, roll rounds.Roll) {
	needed, outcome := p.Accuracy.hitsOn(), fails
	if roll.Value() >= needed {
		outcome = works
	}
	fight.Announce(rounds.Event{
		Kind: rounds.Used, Actor: f.Ref(), Targets: []rounds.Ref{target.Ref()}, With: p.Ref(),
		Roll: &roll, Needed: needed, Outcome: string(outcome),
	}, ".")
	switch {
	case outcome == fails:
	case p.Heal == "":
		fight.Sayf("Its effect is the CM's to apply.")
	default:
		target.heal(fight.Table, rounds.Event{Actor: f.Ref(), With: p.Ref()}, fight.Roll(f, "healing", p.Heal.Expr()))
	}
}
