package classic

import (
	"fmt"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

type action string

const (
	attacking     action = "attack"
	firstStriking action = "first-strike"
	using         action = "use"
	holding       action = "hold"
	defending     action = "defend"
	resting       action = "rest"
	passing       action = "pass"
)

// slotted reports whether the action has a place in the order, and a roll.
func (a action) slotted() bool {
	return a == attacking || a == firstStriking || a == using
}

// plan is what a fighter has declared.
type plan struct {
	Action  action      `json:"action"`
	Power   rounds.ID   `json:"power,omitempty"`
	Targets []rounds.ID `json:"targets,omitempty"`
	Moving  bool        `json:"moving,omitempty"`
	// Speed is the power's as of the last declaration, so that no later edit
	// can upset the order.
	Speed speed `json:"speed,omitempty"`
	// Shift is what delays and a CM have added to the slot. Of equal slots, the
	// one with the higher Behind goes later.
	Shift  int `json:"shift,omitempty"`
	Behind int `json:"behind,omitempty"`
	// AsUse is set for a held power that is released as a use.
	AsUse bool `json:"as_use,omitempty"`
	// Charge counts the rounds until its roll, and Bound is set from the second, when it can no longer be changed.
	Charge int  `json:"charge,omitempty"`
	Bound  bool `json:"bound,omitempty"`
}

func (p plan) isUse() bool {
	return p.Action == using || p.AsUse
}

var (
	targetsArg  = &rounds.Arg{Name: "TARGET", Optional: true, Many: true, Or: "all", Implied: impliedTarget, Noun: "fighter", Among: inReach}
	targetArg   = fights.FighterArg(rounds.Arg{Name: "TARGET", Optional: true, Implied: impliedTarget})
	anyPowerArg = powerArg(true, mustActor)
	moveArg     = &rounds.Arg{Name: "move", Form: rounds.Keyword, Optional: true}
)

var declareCommands = []*rounds.Command{{
	Name: "attack", Aliases: []string{"a", "atk"},
	Verbs:    []string{"hit", "punch", "strike", "shoot", "slash", "stab", "smash", "throw", "finish", "thrust", "lunge", "swing", "cut", "chop", "slice", "bite", "claw", "bash", "slam"},
	Args:     []*rounds.Arg{targetsArg, anyPowerArg, moveArg},
	Summary:  "Declares an attack, with fists unless you name a power. Only an area power takes several targets, or all. Moving adds 2 to your slot.",
	Examples: []string{"attack Bob with Blast", "attack Bob, Cy with Wave move", "attack"},
	Ready:    fights.With(needDeclaring), Run: fights.With(declareAttack),
}, {
	Name: "defend", Aliases: []string{"defense", "defence", "block", "all-out-defensive", "all-out-defense", "all-out-defence"}, Verbs: []string{"guard", "brace", "all-out defensive", "all-out defense", "all-out defence", "all out defensive", "all out defense", "all out defence"},
	Summary:  "Declares all-out defence: every attack on you this round needs 4 more. You cannot counter.",
	Examples: []string{"defend"},
	Ready:    fights.With(needDeclaring), Run: fights.With(defending.declare),
}, {
	Name: "rest", Verbs: []string{"recharge", "catch my breath"},
	Summary:  "Declares a rest: 2 stamina when the round ends. You cannot dodge or counter.",
	Examples: []string{"rest"},
	Ready:    fights.With(needDeclaring), Run: fights.With(resting.declare),
}, {
	Name: "pass", Verbs: []string{"wait"},
	Summary:  "Declares something that is not fighting, or drops a held power when asked. With !as, a CM drops any roll that is still to come.",
	Examples: []string{"pass"},
	Ready:    fights.With(needPass), Run: fights.With(pass),
}}

// actorTurn returns the turn of the fighter that the command is for. It refuses
// unless that fighter can act in this round.
func actorTurn(c *rounds.Call, fight *arena.Fight) (*turn, error) {
	combatant, err := fight.Fighting(c)
	if err != nil {
		return nil, err
	}
	switch f, turn := combatant.(*fighter), roundOf(fight).turnOf(combatant.Head().ID); {
	case f.down():
		return nil, rounds.Refusef("%s is down, and out of this fight unless someone revives them. !status shows how it goes.", f.Name)
	case turn == nil || turn.Out:
		return nil, rounds.Refusef("%s acts again from the next round. Wait for that.", f.Name)
	case turn.Stunned:
		return nil, fight.NotNow(f.Name + " is stunned.")
	default:
		return turn, nil
	}
}

// mustActor returns the fighter that the command is for. It panics unless the
// command's Ready check has passed.
func mustActor(c *rounds.Call, fight *arena.Fight) *fighter {
	combatant, _ := fight.Actor(c)
	return combatant.(*fighter)
}

// needDeclaring refuses unless the actor may declare an action now.
func needDeclaring(c *rounds.Call, fight *arena.Fight) error {
	switch turn, err := actorTurn(c, fight); {
	case err != nil:
		return err
	case roundOf(fight).Phase != declaring:
		return fight.NotNow("Declarations are closed until the next round.")
	case turn.Plan.Bound:
		return fight.NotNow(c.Sheet(turn.Fighter).Head().Name + " has been charging " + powerOf(c.Table, turn.Plan.Power).Name + ", and can do nothing else.")
	}
	return nil
}

// declare declares an action that needs no power and no target.
func (a action) declare(c *rounds.Call, fight *arena.Fight) error {
	r := roundOf(fight)
	r.declare(fight, r.turnOf(mustActor(c, fight).ID), plan{Action: a})
	return nil
}

func declareAttack(c *rounds.Call, fight *arena.Fight) error {
	f, p := mustActor(c, fight), chosenPower(c, anyPowerArg)
	targets, err := chosenTargets(c, fight, targetsArg, f, p, "attack")
	if err != nil {
		return err
	}
	if err := f.needUsable(fight, p); err != nil {
		return err
	}
	r := roundOf(fight)
	r.declare(fight, r.turnOf(f.ID), plan{Action: attacking, Power: p.ID, Targets: targets, Moving: c.Has(moveArg), Speed: p.Speed})
	if best := f.strongest(fight); !c.Has(anyPowerArg) && best.ID != 0 && c.As == nil && !f.Hidden && !fight.Crowded() && r.undeclared() != nil {
		c.Sayf("To use a power, name it: !attack with %s.", best.Name)
	}
	return nil
}

// declare records and announces a plan.
func (r *round) declare(fight *arena.Fight, turn *turn, p plan) {
	will := " will "
	if turn.Plan.Action != "" {
		will = " will instead "
	}
	r.record(fight, turn, p)

	f := fighterOf(fight.Table, turn.Fighter)
	var terms []string
	if p.Action.slotted() && fight.Crowded() {
		terms = append(terms, turn.place())
		if cost := powerOf(fight.Table, p.Power).Cost; cost > 0 && !f.Hidden {
			terms = append(terms, fmt.Sprint("cost ", cost))
		}
	} else if p.Action.slotted() {
		terms = append(terms, turn.slotWorking())
		if price := f.price(powerOf(fight.Table, p.Power)); price != "" {
			terms = append(terms, price)
		}
	}
	if summoned := powerOf(fight.Table, p.Power).Summon; summoned != 0 {
		if obstacle := fight.SummonObstacle(f, fighterOf(fight.Table, summoned)); obstacle != "" {
			terms = append(terms, "nobody will come: "+obstacle)
		}
	}
	switch p.Action {
	case defending:
		terms = append(terms, fmt.Sprintf("attacks need %d more", defenceBonus))
	case resting:
		terms = append(terms, "no dodge or counter")
		if f.Stamina == f.cap(fight.Table) && f.Stamina < f.MaxStamina && !f.Hidden {
			terms = append(terms, "and wounds allow no more stamina")
		}
	case holding:
		terms = append(terms, speech.Own("!release fires it once all have declared"))
	}
	fight.Sayf("%s%s%s%s.", f, will, p.describe(fight.Table, f), arena.Bracketed(strings.Join(terms, ", ")))
}

func (r *round) record(fight *arena.Fight, turn *turn, p plan) {
	if r.Phase == declaring && p.Action.slotted() {
		p.Charge = powerOf(fight.Table, p.Power).Charge
	}
	turn.Plan = p
	fight.Emit(p.event(fight.Table, fighterOf(fight.Table, turn.Fighter)))
}

func (p plan) event(t *rounds.Table, f *fighter) rounds.Event {
	event := rounds.Event{Kind: declared, Actor: f.Ref(), What: string(p.Action), Targets: refsOf(t, p.Targets)}
	if p.Action.slotted() || p.Action == holding {
		event.With = powerOf(t, p.Power).Ref()
	}
	if p.Moving {
		event.Outcome = string(moving)
	}
	return event
}

func refsOf(t *rounds.Table, ids []rounds.ID) []rounds.Ref {
	return lists.Map(ids, func(id rounds.ID) rounds.Ref { return t.Sheet(id).Head().Ref() })
}

// describe gives the plan as what follows "will".
func (p plan) describe(t *rounds.Table, f *fighter) string {
	return tellPlan(p.event(t, f))
}

func (r *round) undeclared() []*turn {
	return lists.Filter(r.Turns, func(turn *turn) bool { return turn.Plan.Action == "" && !turn.Out && !turn.Stunned })
}

func (r *round) stepDeclaring(fight *arena.Fight) arena.Progress {
	for _, turn := range r.Turns {
		// A CM may have changed a declared power, or deleted it.
		switch p := powerOf(fight.Table, turn.Plan.Power); {
		case turn.Out:
			turn.Plan = plan{}
		case p.Deleted || turn.Plan.Action == holding && p.Speed != instant:
			fight.Sayf("%s can no longer %s, and must declare again.", fight.Sheet(turn.Fighter).Head(),
				turn.Plan.describe(fight.Table, fighterOf(fight.Table, turn.Fighter)))
			turn.Plan = plan{}
		default:
			turn.Plan.Speed = p.Speed
		}
	}
	finished := r.declareForAuto(fight)
	if !finished {
		return arena.Moved
	}
	r.recheckFirstStrikes(fight)
	if r.undeclared() != nil {
		return arena.Waiting
	}
	r.Phase = resolving
	r.orderActions(fight.Table)
	return arena.Moved
}
