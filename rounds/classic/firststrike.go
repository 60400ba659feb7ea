package classic

import (
	"cmp"
	"fmt"
	"slices"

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
	Ready:    fights.With(needFirstStrike), Run: fights.With(firstStrike),
}

func needFirstStrike(c *rounds.Call, fight *arena.Fight) error {
	turn, err := actorTurn(c, fight)
	if err != nil || roundOf(fight).Phase == declaring {
		return cmp.Or(err, needDeclaring(c, fight))
	}
	switch name := c.Sheet(turn.Fighter).Head().Name; {
	case turn.Plan.Action == firstStriking && !turn.Spent:
		return fight.NotNow(name + " is making a first-strike already.")
	case turn.Plan.Action != attacking || turn.Spent:
		return fight.NotNow("Declarations are closed, and only an attack not yet rolled can become a first-strike.")
	case turn.charging() || turn.Plan.Bound:
		return fight.NotNow("A charged power is no first-strike.")
	case turn.Reacted:
		return fight.NotNow(name + " has reacted this round, and cannot first-strike.")
	}
	return nil
}

func firstStrike(c *rounds.Call, fight *arena.Fight) error {
	r, f := roundOf(fight), mustActor(c, fight)
	turn := r.turnOf(f.ID)
	p := chosenPower(c, anyPowerArg)
	planned := plan{Action: firstStriking, Power: p.ID, Moving: c.Has(moveArg), Speed: p.Speed}

	late := r.Phase == resolving
	if late {
		declared := powerOf(c.Table, turn.Plan.Power)
		if c.Has(anyPowerArg) && p.ID != declared.ID || c.Has(moveArg) && !turn.Plan.Moving {
			return rounds.Refusef("Once declarations are closed, a first-strike keeps the attack's power (%s) and its move. Type just !first-strike TARGET", declared.Name)
		}
		p, planned = declared, turn.Plan
		planned.Action = firstStriking
	}
	if !late || c.Has(targetArg) || len(planned.Targets) > 1 || !targetable(fight, planned.Targets[0]) {
		var err error
		planned.Targets, err = chosenTargets(c, fight, targetArg, f, p, "first-strike")
		if err != nil {
			return err
		}
	}
	if obstacle := r.firstStrikeObstacle(c.Table, turn, planned); obstacle != "" {
		return fight.NotNow("No first-strike: " + obstacle + ".")
	}
	usable := f.needUsable(fight, p)
	if late {
		usable = f.needStamina(fight.Table, p) // It was ready when it was declared.
	}
	if err := cmp.Or(usable, p.needAtOnce()); err != nil {
		return err
	}

	r.declare(fight, turn, planned)
	if late {
		r.orderActions(c.Table)
	}
	return nil
}

// firstStrikeObstacle returns the condition that a first-strike would fail, if any.
func (r *round) firstStrikeObstacle(t *rounds.Table, ownTurn *turn, planned plan) string {
	target, name := r.turnOf(planned.Targets[0]), t.Sheet(planned.Targets[0]).Head().Name
	if target == nil || target.Out || !target.Plan.Action.slotted() {
		return name + " has not declared an attack or a power"
	}
	attacker := turn{Initiative: ownTurn.Initiative, Plan: planned}
	theirs := powerOf(t, target.Plan.Power).Name
	switch {
	case target.Spent:
		return name + "'s action is already over"
	case target.charging():
	case target.Plan.Speed <= 0:
		return fmt.Sprintf("nothing is twice as fast as %s's %s (speed %s)", name, theirs, target.Plan.Speed)
	case 2*planned.Speed > target.Plan.Speed:
		return fmt.Sprintf("%s (speed %s) is not twice as fast as %s's %s (speed %s)",
			powerOf(t, planned.Power).Name, planned.Speed, name, theirs, target.Plan.Speed)
	case planned.Speed != instant && attacker.slot() >= target.slot():
		return slotObstacle(t, &attacker, target)
	}
	return ""
}

// couldStrikeFirst reports whether an attack that is due could still become a first-strike.
func (r *round) couldStrikeFirst(fight *arena.Fight, own *turn) bool {
	planned := own.Plan
	planned.Action = firstStriking
	return own.Plan.Action == attacking && !own.Reacted && !own.Plan.Bound && slices.ContainsFunc(fight.Enemies(fighterOf(fight.Table, own.Fighter)), func(enemy arena.Combatant) bool {
		planned.Targets = []rounds.ID{enemy.Head().ID}
		return r.firstStrikeObstacle(fight.Table, own, planned) == ""
	})
}

func slotObstacle(t *rounds.Table, striker, target *turn) string {
	return fmt.Sprintf("slot %d is not lower than %s's %d", striker.slot(), t.Sheet(target.Fighter).Head().Name, target.slot())
}

// recheckFirstStrikes makes a plain attack of each first-strike whose conditions no
// longer hold.
func (r *round) recheckFirstStrikes(fight *arena.Fight) {
	for _, turn := range r.Turns {
		if turn.Plan.Action != firstStriking {
			continue
		}
		if obstacle := r.firstStrikeObstacle(fight.Table, turn, turn.Plan); obstacle != "" {
			r.makePlainAttack(fight, turn, obstacle)
		}
	}
}

func (r *round) makePlainAttack(fight *arena.Fight, turn *turn, obstacle string) {
	plain := turn.Plan
	plain.Action = attacking
	r.record(fight, turn, plain)
	fight.Sayf("%s's first-strike becomes a plain attack: %s.", fight.Sheet(turn.Fighter).Head(), obstacle)
}

// disrupt costs a target their action, and its price too unless they were only charging it.
func (r *round) disrupt(fight *arena.Fight, attacker, target *fighter) {
	turn := r.turnOf(target.ID)
	p := powerOf(fight.Table, turn.Plan.Power)
	turn.Spent = true
	if !turn.charging() {
		target.pay(fight, p)
	}
	event := rounds.Event{Kind: lost, Actor: target.Ref(), Targets: []rounds.Ref{attacker.Ref()}, With: p.Ref(), Outcome: string(disrupted)}
	if p.Cost == 0 || turn.charging() {
		fight.Announce(event, ".")
	} else {
		fight.Announce(event, ", its %d stamina spent.", p.Cost)
	}
}
