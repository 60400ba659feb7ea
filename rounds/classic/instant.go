package classic

import (
	"cmp"
	"slices"

	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

const answerFirst = "Release it once this attack has been answered."

var heldPowerArg = powerArg(true, func(c *rounds.Call, fight *arena.Fight) *fighter {
	if holder := askedHolder(c, fight); holder != nil {
		return fighterOf(c.Table, holder.Fighter)
	}
	return mustActor(c, fight)
})

var instantCommands = []*rounds.Command{{
	Name: "hold", Aliases: []string{"hold on"}, Args: []*rounds.Arg{heldPowerArg},
	Summary:  "Declares that you keep an instant power ready. Asked at the end of a round, it holds on into the next.",
	Examples: []string{"hold Blink"},
	Ready:    fights.With(needDeclaringOrHolder), Run: fights.With(hold),
}, {
	Name: "release", Args: []*rounds.Arg{targetsArg},
	Summary:  "Fires your held power at once, at any time after the declarations. While a dodge or counter is awaited, only whoever is asked may, with a power that helps.",
	Examples: []string{"release Bob"},
	Ready:    func(c *rounds.Call) error { _, err := releasableTurn(c, fights.For(c)); return err },
	Run:      fights.With(release),
}}

// nextHolder returns the first who must yet say what becomes of a held power.
func (r *round) nextHolder() *turn {
	return lists.First(r.Turns, func(turn *turn) bool { return turn.Plan.Action == holding && turn.pending() && !turn.HoldsOn })
}

func (r *round) stepHolder(fight *arena.Fight) arena.Progress {
	if holder := r.nextHolder(); powerOf(fight.Table, holder.Plan.Power).Deleted {
		r.dropRoll(fight, holder)
		return arena.Moved
	}
	return arena.Waiting
}

// askedHolder returns the speaker's turn, if they are being asked about a held power.
func askedHolder(c *rounds.Call, fight *arena.Fight) *turn {
	r := roundOf(fight)
	if asked := fight.Answering(c); asked != nil && r.asking() == askHolder {
		return r.turnOf(asked.Head().ID)
	}
	return nil
}

func needDeclaringOrHolder(c *rounds.Call, fight *arena.Fight) error {
	if askedHolder(c, fight) != nil {
		return nil
	}
	return needDeclaring(c, fight)
}

func needPass(c *rounds.Call, fight *arena.Fight) error {
	if droppedByCM(c, fight) != nil {
		return nil
	}
	return needDeclaringOrHolder(c, fight)
}

// droppedByCM returns the turn whose roll a CM's //as would drop, if there is one.
func droppedByCM(c *rounds.Call, fight *arena.Fight) *turn {
	if c.As == nil || roundOf(fight).Phase != resolving {
		return nil
	}
	if turn, err := actorTurn(c, fight); err == nil && turn.rollToCome() {
		return turn
	}
	return nil
}

func pass(c *rounds.Call, fight *arena.Fight) error {
	if turn := cmp.Or(droppedByCM(c, fight), askedHolder(c, fight)); turn != nil {
		roundOf(fight).dropRoll(fight, turn)
		return nil
	}
	return passing.declare(c, fight)
}

func (r *round) dropRoll(fight *arena.Fight, turn *turn) {
	f, p := fighterOf(fight.Table, turn.Fighter), powerOf(fight.Table, turn.Plan.Power)
	turn.Spent, turn.HoldsOn = true, false
	fight.Announce(rounds.Event{Kind: lost, Actor: f.Ref(), With: p.Ref(), Outcome: string(dropped)}, ".")
}

func hold(c *rounds.Call, fight *arena.Fight) error {
	if holder := askedHolder(c, fight); holder != nil {
		return holdOn(c, fight, holder)
	}
	f, p := mustActor(c, fight), rounds.Given[*power](c, heldPowerArg)
	instants := slices.DeleteFunc(f.powers(c.Table), func(p *power) bool { return p.Speed != instant })
	switch {
	case len(instants) == 0:
		return fight.NotNow("Only an instant power can be held, and " + f.Name + " has none.")
	case p == nil && len(instants) == 1:
		p = instants[0]
	case p == nil || p.Speed != instant:
		return rounds.Refusef("Name an instant power to hold: %s.", rounds.Some(rounds.Names(instants), "or"))
	}
	if err := cmp.Or(p.needAtOnce(), f.needUsable(fight, p)); err != nil {
		return err
	}
	r := roundOf(fight)
	r.declare(fight, r.turnOf(f.ID), plan{Action: holding, Power: p.ID, Speed: instant})
	return nil
}

func holdOn(c *rounds.Call, fight *arena.Fight, holder *turn) error {
	f, p := fighterOf(c.Table, holder.Fighter), powerOf(c.Table, holder.Plan.Power)
	if named := rounds.Given[*power](c, heldPowerArg); named != nil && named != p {
		return fight.NotNow(f.Name + " is holding " + p.Name + ", and can hold on only to that.")
	}
	if !f.canPay(p) {
		return rounds.Refusef("%s can no longer pay for %s. !pass lets it go.", f.Name, p.Name)
	}
	if f.limit(fight, p) != noLimit {
		return rounds.Refusef("%s is no longer ready. !pass lets it go.", p.Name)
	}
	holder.HoldsOn = true
	roundOf(fight).record(fight, holder, holder.Plan)
	c.Sayf("%s holds on.", f)
	return nil
}

// releasableTurn returns the turn whose held power the speaker may fire now.
func releasableTurn(c *rounds.Call, fight *arena.Fight) (*turn, error) {
	if holder := askedHolder(c, fight); holder != nil {
		return holder, nil
	}
	turn, err := actorTurn(c, fight)
	if err != nil {
		return nil, err
	}
	switch r := roundOf(fight); {
	case turn.Plan.Action != holding || turn.Spent:
		return nil, fight.NotNow(c.Sheet(turn.Fighter).Head().Name + " is holding no power.")
	case r.Phase == declaring:
		return nil, fight.NotNow("A held power can be released once all have declared.")
	case r.Exchange != nil && (r.Exchange.Targets[0] != turn.Fighter || !powerOf(c.Table, turn.Plan.Power).helpsWhenHeld(c.Table)):
		return nil, fight.NotNow(answerFirst)
	}
	return turn, nil
}

func release(c *rounds.Call, fight *arena.Fight) error {
	turn, err := releasableTurn(c, fight)
	if err != nil {
		return err
	}
	f, p := fighterOf(c.Table, turn.Fighter), powerOf(c.Table, turn.Plan.Power)
	r := roundOf(fight)
	turn.Plan.AsUse = p.helpsWhenHeld(c.Table) && !aimsAtEnemy(c, fight, f)
	switch {
	case turn.Plan.AsUse:
		turn.Plan.Targets, err = targetsOfUse(c, fight, f, p)
	case r.Exchange != nil:
		err = fight.NotNow(answerFirst)
	default:
		turn.Plan.Targets, err = chosenTargets(c, fight, targetsArg, f, p, "release")
	}
	if err != nil {
		return err
	}
	turn.HoldsOn = false
	r.dropIfImpossible(fight, turn)
	if turn.Spent {
		return nil
	}
	c.Sayf("%s releases %s.", f, p.Name)
	r.Order = slices.Insert(r.Order, r.Done, f.ID)
	r.rollAction(fight)
	return nil
}
