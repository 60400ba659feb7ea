package classic

import (
	"slices"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var defendDodges = rounds.FlagSetting(rounds.Rule{
	Name: "defend_dodges", Default: "on", Summary: "Whether a fighter in all-out defence may still dodge.",
})

var counterPowerArg = powerArg(true, func(c *rounds.Call, fight *arena.Fight) *fighter { return fight.Answering(c).(*fighter) })

var reactionCommands = []*rounds.Command{{
	Name:     "dodge",
	Summary:  "Answers a hit: roll higher than it to escape. You have one dodge or counter a round.",
	Examples: []string{"dodge"},
	Ready:    needAsked("dodge", askDodge),
	Run: func(c *rounds.Call) error {
		fight := fights.For(c)
		roundOf(fight).dodge(fight)
		return nil
	},
}, {
	Name: "counter", Args: []*rounds.Arg{counterPowerArg},
	Summary:  "Answers a miss, with fists or a power no slower: roll higher than it to hit back. Roll lower, and it hits you after all.",
	Examples: []string{"counter with Jab", "counter"},
	Ready:    needAsked("counter", askCounter), Run: counter,
}, takeCommand, fights.DeclineCommand(takeCommand)}

var takeCommand = &rounds.Command{
	Name:     "take",
	Summary:  "Declines to dodge or counter, and keeps your reaction for later in the round.",
	Examples: []string{"take"},
	Ready:    needAsked("take", askDodge, askCounter),
	Run: func(c *rounds.Call) error {
		fight := fights.For(c)
		roundOf(fight).decline(fight)
		return nil
	},
}

func needAsked(command string, offers ...question) func(*rounds.Call) error {
	return func(c *rounds.Call) error {
		fight := fights.For(c)
		asking := roundOf(fight).asking()
		switch asked := fight.Answering(c) != nil; {
		case asked && slices.Contains(offers, asking):
			return nil
		case asked && asking == askDodge:
			return fight.NotNow("That attack hit, and only a miss can be countered.")
		case asked && asking == askCounter:
			return fight.NotNow("That attack missed, so there is nothing to dodge.")
		}
		turn, err := actorTurn(c, fight)
		if err != nil {
			return err
		}
		name := c.Sheet(turn.Fighter).Head().Name
		switch {
		case turn.Reacted:
			return fight.NotNow(name + " has had this round's one reaction.")
		case turn.Plan.Action == resting || turn.Plan.Action == firstStriking:
			return fight.NotNow(name + " gave up reacting, to " + string(turn.Plan.Action) + ".")
		default:
			return fight.NotNow(name + " has nothing to " + command + " just now.")
		}
	}
}

// mayReact reports whether the exchange's target may make the reaction on offer.
func (r *round) mayReact(fight *arena.Fight) bool {
	x := r.Exchange
	turn := r.turnOf(x.Targets[0])
	switch {
	case turn == nil || turn.Out || turn.Reacted || turn.Stunned:
		return false
	case x.Offer == askCounter && !targetable(fight, x.Attacker):
		return false
	case turn.Plan.Action == defending:
		return x.Offer == askDodge && defendDodges.In(fight.Table)
	default:
		return turn.Plan.Action != resting && turn.Plan.Action != firstStriking
	}
}

func (r *round) stepReaction(fight *arena.Fight) arena.Progress {
	offer, auto := r.Exchange.Offer, fighterOf(fight.Table, r.Exchange.Targets[0]).Auto
	switch {
	case !r.mayReact(fight):
		if turn := r.turnOf(r.Exchange.Targets[0]); offer == askDodge && turn != nil && turn.Reacted && !auto.Dodge {
			fight.Sayf("(No dodge left this round.)")
		}
		r.applyResult(fight)
	case offer == askDodge && auto.Dodge:
		r.dodge(fight)
	case offer == askCounter && auto.Counter:
		r.counter(fight, fists(fight.Table))
	case auto.Dodge || auto.Counter:
		r.applyResult(fight)
	default:
		return arena.Waiting
	}
	return arena.Moved
}

// applyResult ends the first target's part in the exchange as it was judged.
func (r *round) applyResult(fight *arena.Fight) {
	if r.Exchange.Offer == askDodge {
		r.landHit(fight)
	}
	r.nextTarget(fight)
}

func (r *round) landHit(fight *arena.Fight) {
	x := r.Exchange
	first := !x.Landed
	x.Landed = true
	landing{
		user: fighterOf(fight.Table, x.Attacker), target: fighterOf(fight.Table, x.Targets[0]),
		power: powerOf(fight.Table, x.Power), rollWasToCome: x.Disrupted,
	}.hit(fight, first)
}

func (r *round) decline(fight *arena.Fight) {
	x := r.Exchange
	f := fighterOf(fight.Table, x.Targets[0])
	event := rounds.Event{Kind: rounds.Reacted, Actor: f.Ref(), What: string(x.Offer), Outcome: string(declined)}
	if x.Offer == askCounter {
		fight.Announce(event, ".")
	} else {
		fight.Emit(event)
	}
	r.applyResult(fight)
}

// react spends the target's reaction on a roll against the attack's.
func (r *round) react(fight *arena.Fight, kind arena.RollKind) (*fighter, rounds.Event) {
	x := r.Exchange
	f := fighterOf(fight.Table, x.Targets[0])
	r.turnOf(f.ID).Reacted = true
	return f, rounds.Event{
		Kind: rounds.Reacted, Actor: f.Ref(), Targets: []rounds.Ref{fight.Sheet(x.Attacker).Head().Ref()},
		What: string(kind), Roll: new(makeNormalRoll(fight, f, kind)), Needed: x.Roll.Value() + 1,
	}
}

func (r *round) dodge(fight *arena.Fight) {
	_, event := r.react(fight, arena.Dodge)
	outcome := rounds.Failed
	if event.Roll.Value() >= event.Needed {
		outcome = rounds.Dodged
	}
	event.Outcome = string(outcome)
	fight.Announce(event, ".")
	if outcome == rounds.Failed {
		r.landHit(fight)
	}
	r.nextTarget(fight)
}

// fastEnough reports whether a power may counter the exchange's attack.
func (r *round) fastEnough(p *power) bool {
	return p.ID == 0 || p.Speed <= r.turnOf(r.Exchange.Attacker).Plan.Speed
}

// counters returns the powers with which a fighter could counter the exchange's attack.
func (r *round) counters(fight *arena.Fight, f *fighter) []*power {
	return slices.DeleteFunc(f.usable(fight), func(p *power) bool { return !p.canCounter() || !r.fastEnough(p) })
}

func counter(c *rounds.Call) error {
	fight := fights.For(c)
	r, p := roundOf(fight), chosenPower(c, counterPowerArg)
	if !p.canCounter() {
		return fight.NotNow(p.Name + " does no harm, and cannot counter.")
	}
	if !r.fastEnough(p) {
		return fight.NotNow(p.Name + " is slower than " + powerOf(c.Table, r.Exchange.Power).Name + ", and cannot counter it.")
	}
	if err := fighterOf(c.Table, r.Exchange.Targets[0]).needUsable(fight, p); err != nil {
		return err
	}
	r.counter(fight, p)
	return nil
}

func (r *round) counter(fight *arena.Fight, p *power) {
	f, event := r.react(fight, arena.Counter)
	outcome, missed := tie, r.Exchange.Roll.Value()
	if event.Roll.Value() > missed {
		outcome = rounds.Hit
	} else if event.Roll.Value() < missed {
		outcome = criticalMiss
	}
	event.With, event.Detail, event.Outcome = p.Ref(), f.price(p), string(outcome)
	f.pay(fight, p)
	fight.Announce(event, ".")
	switch outcome {
	case rounds.Hit:
		landing{user: f, target: fighterOf(fight.Table, r.Exchange.Attacker), power: p}.hit(fight, true)
		afterLanding(fight, f, p)
	case criticalMiss:
		fight.Sayf("%s hits after all.", fight.Sheet(r.Exchange.Attacker).Head())
		r.landHit(fight)
	}
	r.nextTarget(fight)
}
