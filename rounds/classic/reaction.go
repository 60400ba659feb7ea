package classic

import (
	"slices"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var defendDodges = rounds.FlagSetting(rounds.Rule{
	Name: "defend_dodges", Default: "on", Summary: "Whether a fighter in all-out defence may still dodge.",
})

var counterPowerArg = powerArg(true, func(c *rounds.Call) *fighter { return ring.Answering(c).(*fighter) })

var reactionCommands = []*rounds.Command{{
	Name:     "dodge",
	Summary:  "Answers a hit: roll higher than it to escape. You have one dodge or counter a round.",
	Examples: []string{"dodge"},
	Ready:    needAsked("dodge", askDodge),
	Run: func(c *rounds.Call) error {
		roundOf(c.Table).dodge(c.Table)
		return nil
	},
}, {
	Name: "counter", Args: []*rounds.Arg{counterPowerArg},
	Summary:  "Answers a miss, with fists or a power no slower: roll higher than it to hit back. Roll lower, and it hits you after all.",
	Examples: []string{"counter with Jab", "counter"},
	Ready:    needAsked("counter", askCounter), Run: counter,
}, {
	Name: "take", Aliases: []string{"decline"},
	Summary:  "Declines to dodge or counter, and keeps your reaction for later in the round.",
	Examples: []string{"take"},
	Ready:    needAsked("take", askDodge, askCounter),
	Run: func(c *rounds.Call) error {
		roundOf(c.Table).decline(c.Table)
		return nil
	},
}}

func needAsked(command string, offers ...question) func(*rounds.Call) error {
	return func(c *rounds.Call) error {
		asking := roundOf(c.Table).asking()
		switch asked := ring.Answering(c) != nil; {
		case asked && slices.Contains(offers, asking):
			return nil
		case asked && asking == askDodge:
			return ring.NotNow(c.Table, "That attack hit, and only a miss can be countered.")
		case asked && asking == askCounter:
			return ring.NotNow(c.Table, "That attack missed, so there is nothing to dodge.")
		}
		turn, err := acting(c)
		if err != nil {
			return err
		}
		name := c.Sheet(turn.Fighter).Head().Name
		switch {
		case turn.Reacted:
			return ring.NotNow(c.Table, name+" has had this round's one reaction.")
		case turn.Plan.Action == resting || turn.Plan.Action == striking:
			return ring.NotNow(c.Table, name+" gave up reacting, to "+string(turn.Plan.Action)+".")
		default:
			return ring.NotNow(c.Table, name+" has nothing to "+command+" just now.")
		}
	}
}

// mayReact reports whether the exchange's target may make the reaction on offer.
func (r *round) mayReact(t *rounds.Table) bool {
	x := r.Exchange
	turn := r.turnOf(x.Targets[0])
	switch {
	case turn == nil || turn.Out || turn.Reacted:
		return false
	case x.Offer == askCounter && !targetable(t, x.Attacker):
		return false
	case turn.Plan.Action == defending:
		return x.Offer == askDodge && defendDodges.In(t)
	default:
		return turn.Plan.Action != resting && turn.Plan.Action != striking
	}
}

func (r *round) stepReaction(t *rounds.Table) arena.Progress {
	offer, auto := r.Exchange.Offer, fighterOf(t, r.Exchange.Targets[0]).Auto
	switch {
	case !r.mayReact(t):
		if turn := r.turnOf(r.Exchange.Targets[0]); offer == askDodge && turn != nil && turn.Reacted && !auto.Dodge {
			t.Sayf("(No dodge left this round.)")
		}
		r.letStand(t)
	case offer == askDodge && auto.Dodge:
		r.dodge(t)
	case offer == askCounter && auto.Counter:
		r.counter(t, fists(t))
	case auto.Dodge || auto.Counter:
		r.letStand(t)
	default:
		return arena.Waiting
	}
	return arena.Moved
}

// letStand ends the first target's part in the exchange as it was judged.
func (r *round) letStand(t *rounds.Table) {
	if r.Exchange.Offer == askDodge {
		r.land(t)
	}
	r.nextTarget()
}

func (r *round) land(t *rounds.Table) {
	x := r.Exchange
	strike(t, fighterOf(t, x.Attacker), powerOf(t, x.Power), fighterOf(t, x.Targets[0]))
}

func (r *round) decline(t *rounds.Table) {
	x := r.Exchange
	f := fighterOf(t, x.Targets[0])
	t.Emit(rounds.Event{Kind: rounds.Reacted, Actor: f.Ref(), What: string(x.Offer), Outcome: "declined"})
	if x.Offer == askCounter {
		t.Sayf("%s lets it go.", f.Name)
	}
	r.letStand(t)
}

// react spends the target's reaction on a roll against the attack's.
func (r *round) react(t *rounds.Table, kind arena.RollKind) (*fighter, rounds.Event) {
	x := r.Exchange
	f := fighterOf(t, x.Targets[0])
	r.turnOf(f.ID).Reacted = true
	return f, rounds.Event{
		Kind: rounds.Reacted, Actor: f.Ref(), Targets: []rounds.Ref{t.Sheet(x.Attacker).Head().Ref()},
		What: string(kind), Roll: new(makeNormalRoll(t, f, kind)), Needed: x.Roll.Value() + 1,
	}
}

func (r *round) dodge(t *rounds.Table) {
	f, event := r.react(t, dodgeRoll)
	escaped := event.Roll.Value() >= event.Needed
	event.Outcome = "failed"
	if escaped {
		event.Outcome = "dodged"
	}
	t.Emit(event)
	t.Sayf("%s's dodge: %s against %d: %s.", f.Name, event.Roll.Working, event.Needed-1, rounds.Bold(event.Outcome))
	if !escaped {
		r.land(t)
	}
	r.nextTarget()
}

// fastEnough reports whether a power may counter the exchange's attack.
func (r *round) fastEnough(p *power) bool {
	return p.ID == 0 || p.Speed <= r.turnOf(r.Exchange.Attacker).Plan.Speed
}

func counter(c *rounds.Call) error {
	r, p := roundOf(c.Table), chosenPower(c, counterPowerArg)
	if !r.fastEnough(p) {
		return ring.NotNow(c.Table, p.Name+" is slower than "+powerOf(c.Table, r.Exchange.Power).Name+", and cannot counter it.")
	}
	if err := fighterOf(c.Table, r.Exchange.Targets[0]).needStamina(p); err != nil {
		return err
	}
	r.counter(c.Table, p)
	return nil
}

func (r *round) counter(t *rounds.Table, p *power) {
	f, event := r.react(t, counterRoll)
	with, missed := p.Name, r.Exchange.Roll.Value()
	if price := f.price(p); price != "" {
		with += " (" + price + ")"
	}
	f.pay(t, p)

	event.With = p.Ref()
	switch total := event.Roll.Value(); {
	case total > missed:
		event.Outcome = "hit"
	case total < missed:
		event.Outcome = "critical miss"
	default:
		event.Outcome = "tie"
	}
	t.Emit(event)
	t.Sayf("%s counters with %s: %s against %d: %s.", f.Name, with, event.Roll.Working, missed, rounds.Bold(event.Outcome))
	switch event.Outcome {
	case "hit":
		strike(t, f, p, fighterOf(t, r.Exchange.Attacker))
	case "critical miss":
		t.Sayf("%s hits after all.", t.Sheet(r.Exchange.Attacker).Head().Name)
		r.land(t)
	}
	r.nextTarget()
}
