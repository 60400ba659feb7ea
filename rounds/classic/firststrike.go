package classic

import (
	"fmt"

	"rollbot/internal/budget"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// disruptMargin is how far above its difficulty a first-strike must roll to
// cost the target their action.
const disruptMargin = 4

var firstStrikeCommand = &rounds.Command{
	Name: "first-strike", Aliases: []string{"fs", "firststrike", "first strike"},
	Args: []*rounds.Arg{targetArg, anyPowerArg, moveArg},
	Summary: "Strikes just before a declared power goes off, with one at least twice as fast and a lower slot; " +
		"4 over the number to hit disrupts it. You give up reacting. An attack can become one until you roll.",
	Examples: []string{"first-strike Bob with Jab"},
	Ready:    needStriker, Run: firstStrike,
}

func needStriker(c *rounds.Call) error {
	fight := fights.For(c)
	turn, err := acting(c, fight)
	if err != nil || roundOf(fight).Phase == declaring {
		return err
	}
	switch name := c.Sheet(turn.Fighter).Head().Name; {
	case turn.Plan.Action == striking && !turn.Spent:
		return fight.NotNow(name + " is making a first-strike already.")
	case turn.Plan.Action != attacking || turn.Spent:
		return fight.NotNow("Declarations are closed, and only an attack not yet rolled can become a first-strike.")
	case turn.Reacted:
		return fight.NotNow(name + " has reacted this round, and cannot first-strike.")
	}
	return nil
}

func firstStrike(c *rounds.Call) error {
	fight := fights.For(c)
	r, f := roundOf(fight), actor(c, fight)
	turn := r.turnOf(f.ID)
	p := chosenPower(c, anyPowerArg)
	strike := plan{Action: striking, Power: p.ID, Moving: c.Has(moveArg), Speed: p.Speed}

	late := r.Phase == resolving
	if late {
		declared := powerOf(c.Table, turn.Plan.Power)
		if c.Has(anyPowerArg) && p.ID != declared.ID || c.Has(moveArg) && !turn.Plan.Moving {
			return rounds.Refusef("Once declarations are closed, a first-strike keeps the attack's power (%s) and its move. Type just !first-strike TARGET", declared.Name)
		}
		p, strike = declared, turn.Plan
		strike.Action = striking
	}
	if !late || c.Has(targetArg) || len(strike.Targets) > 1 || !targetable(fight, strike.Targets[0]) {
		var err error
		strike.Targets, err = chosenTargets(c, fight, targetArg, f, p, "first-strike")
		if err != nil {
			return err
		}
	}
	if obstacle := r.strikeObstacle(c.Table, turn, strike); obstacle != "" {
		return fight.NotNow("No first-strike: " + obstacle + ".")
	}
	if err := f.needStamina(p); err != nil {
		return err
	}

	r.declare(fight, turn, strike)
	if late {
		r.arrange(c.Table)
	}
	return nil
}

// strikeObstacle returns the condition that a first-strike would fail, if any.
func (r *round) strikeObstacle(t *rounds.Table, own *turn, strike plan) string {
	target, name := r.turnOf(strike.Targets[0]), t.Sheet(strike.Targets[0]).Head().Name
	if target == nil || target.Out || !target.Plan.Action.slotted() {
		return name + " has not declared an attack or a power"
	}
	striker := turn{Initiative: own.Initiative, Plan: strike}
	theirs := powerOf(t, target.Plan.Power).Name
	switch {
	case target.Spent:
		return name + "'s action is already over"
	case target.Plan.Speed <= 0:
		return fmt.Sprintf("nothing is twice as fast as %s's %s (speed %s)", name, theirs, target.Plan.Speed)
	case 2*strike.Speed > target.Plan.Speed:
		return fmt.Sprintf("%s (speed %s) is not twice as fast as %s's %s (speed %s)",
			powerOf(t, strike.Power).Name, strike.Speed, name, theirs, target.Plan.Speed)
	case strike.Speed != instant && striker.slot() >= target.slot():
		return fmt.Sprintf("slot %d is not lower than %s's %d", striker.slot(), name, target.slot())
	}
	return ""
}

// recheckStrikes makes a plain attack of each first-strike whose conditions no
// longer hold.
func (r *round) recheckStrikes(fight *arena.Fight) {
	for _, turn := range r.Turns {
		if turn.Plan.Action != striking {
			continue
		}
		if obstacle := r.strikeObstacle(fight.Table, turn, turn.Plan); obstacle != "" {
			plain := turn.Plan
			plain.Action = attacking
			r.record(fight, turn, plain)
			fight.Sayf("%s's first-strike becomes a plain attack: %s.", fight.Sheet(turn.Fighter).Head().Name, obstacle)
		}
	}
}

// disrupt costs a target their action, and its stamina too.
func (r *round) disrupt(fight *arena.Fight, striker, target *fighter) {
	turn := r.turnOf(target.ID)
	p := powerOf(fight.Table, turn.Plan.Power)
	turn.Spent = true
	target.pay(fight, p)
	fight.Emit(rounds.Event{Kind: lost, Actor: target.Ref(), Targets: []rounds.Ref{striker.Ref()}, With: p.Ref(), Outcome: "disrupted"})
	if p.Cost == 0 {
		fight.Sayf("%s's %s is %s.", target.Name, p.Name, rounds.Bold("disrupted"))
	} else {
		fight.Sayf("%s's %s is %s, its %d stamina spent.", target.Name, p.Name, rounds.Bold("disrupted"), p.Cost)
	}
}

// strikeOption suggests a first-strike that the fighter could make now with
// one of the powers, which should come strongest first.
func (r *round) strikeOption(fight *arena.Fight, f *fighter, powers []*power, moving bool) (string, *power) {
	own := r.turnOf(f.ID)
	for _, enemy := range fight.Enemies(f) {
		if theirs := r.turnOf(enemy.Head().ID); theirs == nil || theirs.Plan.Speed <= 0 {
			continue
		}
		if fight.Budget.Spent() {
			break
		}
		fight.Budget.Spend(2 * budget.Key * budget.Work(len(powers)))
		for _, p := range powers {
			if r.strikeObstacle(fight.Table, own, plan{striking, p.ID, []rounds.ID{enemy.Head().ID}, moving, p.Speed}) == "" {
				return "first-strike " + enemy.Head().Name, p
			}
		}
	}
	return "", nil
}
