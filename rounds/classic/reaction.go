package classic

import (
	"cmp"
	"slices"

	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var defendDodges = rounds.FlagSetting(rounds.Rule{
	Name: "defend_dodges", Default: "on", Summary: "Whether a fighter in all-out defence may still dodge.",
})

var counterPowerArg = powerArg(true, reactor)

var reactionCommands = []*rounds.Command{{
	Name: "dodge", Verbs: []string{"evade", "duck", "sidestep"},
	Summary:  "Answers a hit: roll higher than it to escape. You have one dodge or counter a round.",
	Examples: []string{"dodge"},
	Ready:    needAsked("dodge", askDodge),
	Run:      func(c *rounds.Call) error { return answerWith(c, askDodge, 0) },
}, {
	Name: "counter", Verbs: []string{"counterattack", "counter-attack"}, Args: []*rounds.Arg{counterPowerArg},
	Summary:  "Answers a miss, with fists or a power no slower: roll higher than it to hit back. Roll lower, and it hits you after all.",
	Examples: []string{"counter with Jab", "counter"},
	Ready:    needAsked("counter", askCounter), Run: fights.With(counter),
}, takeCommand, fights.DeclineCommand(takeCommand)}

var takeCommand = &rounds.Command{
	Name: "take", Verbs: []string{"tank", "let it go"},
	Summary:  "Declines to dodge or counter, and keeps your reaction for later in the round.",
	Examples: []string{"take"},
	Ready:    needAsked("take", askDodge, askCounter),
	Run:      func(c *rounds.Call) error { return answerWith(c, "", 0) },
}

func answerWith(c *rounds.Call, reaction question, power rounds.ID) error {
	fight := fights.For(c)
	roundOf(fight).answer(fight, answerGiven{Fighter: reactor(c, fight).ID, Reaction: reaction, Power: power})
	return nil
}

func needAsked(command string, offers ...question) func(*rounds.Call) error {
	return func(c *rounds.Call) error {
		fight := fights.For(c)
		var offer question
		if f := reactor(c, fight); f != nil {
			offer = roundOf(fight).offerTo(fight, f.ID)
		}
		switch {
		case slices.Contains(offers, offer):
			return nil
		case offer == askDodge:
			return fight.NotNow("That attack hit, and only a miss can be countered.")
		case offer == askCounter:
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

// mayReact reports whether one of the exchange's targets may make a reaction.
func (r *round) mayReact(fight *arena.Fight, target rounds.ID, offer question) bool {
	turn := r.turnOf(target)
	switch {
	case turn == nil || turn.Out || turn.Reacted || turn.Stunned:
		return false
	case offer == askCounter && !targetable(fight, r.Exchange.Attacker):
		return false
	case turn.Plan.Action == defending:
		return offer == askDodge && defendDodges.In(fight.Table)
	default:
		return turn.Plan.Action != resting && turn.Plan.Action != firstStriking
	}
}

func (r *round) stepReaction(fight *arena.Fight) arena.Progress {
	offer, auto := r.Exchange.Offer, fighterOf(fight.Table, r.Exchange.Targets[0]).Auto
	switch {
	case !r.mayReact(fight, r.Exchange.Targets[0], offer):
		if turn := r.turnOf(r.Exchange.Targets[0]); offer == askDodge && turn != nil && turn.Reacted && !turn.Warned && !auto.Dodge {
			turn.Warned = true
			fight.Sayf("(No dodge left this round.)")
		}
		r.applyResult(fight)
	case r.answerEarly(fight):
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
		power: powerOf(fight.Table, x.Power), rollWasToCome: x.Disrupted, critical: x.Critical,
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

// react spends the target's reaction on a roll against the attack's. natural is what its dice came to.
func (r *round) react(fight *arena.Fight, kind arena.RollKind) (f *fighter, event rounds.Event, natural int) {
	x := r.Exchange
	f = fighterOf(fight.Table, x.Targets[0])
	r.turnOf(f.ID).Reacted = true
	roll, natural := makeNormalRoll(fight, f, kind)
	return f, rounds.Event{
		Kind: rounds.Reacted, Actor: f.Ref(), Targets: []rounds.Ref{fight.Sheet(x.Attacker).Head().Ref()},
		What: string(kind), Roll: &roll, Needed: x.Roll.Value() + 1,
	}, natural
}

func (r *round) dodge(fight *arena.Fight) {
	f, event, _ := r.react(fight, arena.Dodge)
	outcome, verb := rounds.Failed, "fails to dodge"
	if event.Roll.Value() >= event.Needed {
		outcome, verb = rounds.Dodged, speech.Outcome("dodges")
	}
	event.Outcome = string(outcome)
	if f.Auto.Dodge && f.toldBriefly(fight) {
		fight.Emit(event)
		fight.Sayf("%s %s (%s).", f, verb, event.Roll.Brief())
	} else {
		fight.Announce(event, ".")
	}
	if outcome == rounds.Failed {
		r.landHit(fight)
	}
	r.nextTarget(fight)
}

// fastEnough reports whether a power may counter the exchange's attack.
func (r *round) fastEnough(p *power) bool {
	return p.ID == 0 || p.Speed <= r.turnOf(r.Exchange.Attacker).Plan.Speed
}

func counter(c *rounds.Call, fight *arena.Fight) error {
	p := chosenPower(c, counterPowerArg)
	if err := roundOf(fight).needCounter(fight, reactor(c, fight), p); err != nil {
		return err
	}
	return answerWith(c, askCounter, p.ID)
}

// needCounter refuses a power with which a fighter cannot counter the exchange's attack.
func (r *round) needCounter(fight *arena.Fight, f *fighter, p *power) error {
	switch {
	case !p.canCounter(fight.Table):
		return rounds.Refusef("%s does no harm, and cannot counter. A bare !counter uses fists.", p.Name)
	case !r.fastEnough(p):
		return fight.NotNow(p.Name + " is slower than " + powerOf(fight.Table, r.Exchange.Power).Name + ", and cannot counter it.")
	}
	return cmp.Or(p.needAtOnce(), f.needUsable(fight, p))
}

func (r *round) counter(fight *arena.Fight, p *power) {
	f, event, natural := r.react(fight, arena.Counter)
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
		landing{user: f, target: fighterOf(fight.Table, r.Exchange.Attacker), power: p, critical: p.isCritical(natural)}.hit(fight, true)
		afterLanding(fight, f, p)
	case criticalMiss:
		if f.down() {
			break // Its recoil has seen to that.
		}
		fight.Sayf("%s hits after all.", fight.Sheet(r.Exchange.Attacker).Head())
		r.landHit(fight)
	}
	r.nextTarget(fight)
}
