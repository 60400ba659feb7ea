package classic

import (
	"slices"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

var heldPowerArg = powerArg(true, func(c *rounds.Call) *fighter {
	if holder := askedHolder(c); holder != nil {
		return fighterOf(c.Table, holder.Fighter)
	}
	return actor(c)
})

var instantCommands = []*rounds.Command{{
	Name: "hold", Aliases: []string{"hold on"}, Args: []*rounds.Arg{heldPowerArg},
	Summary:  "Declares that you keep an instant power ready. Asked at the end of a round, it holds on into the next.",
	Examples: []string{"hold Blink"},
	Ready:    needDeclaringOrHolder, Run: hold,
}, {
	Name: "release", Args: []*rounds.Arg{targetsArg},
	Summary:  "Fires your held power at once, at any time after the declarations but while a dodge or counter is awaited.",
	Examples: []string{"release Bob"},
	Ready:    func(c *rounds.Call) error { _, err := releasing(c); return err },
	Run:      release,
}}

// nextHolder returns the first who must yet say what becomes of a held power.
func (r *round) nextHolder() *turn {
	for _, turn := range r.Turns {
		if turn.Plan.Action == holding && turn.pending() && !turn.HoldsOn {
			return turn
		}
	}
	return nil
}

func (r *round) stepHolder(t *rounds.Table) arena.Progress {
	if holder := r.nextHolder(); powerOf(t, holder.Plan.Power).Deleted {
		r.dropHeld(t, holder)
		return arena.Moved
	}
	return arena.Waiting
}

// askedHolder returns the speaker's turn, if they are being asked about a held power.
func askedHolder(c *rounds.Call) *turn {
	r := roundOf(c.Table)
	if asked := ring.Answering(c); asked != nil && r.asking() == askHolder {
		return r.turnOf(asked.Head().ID)
	}
	return nil
}

func needDeclaringOrHolder(c *rounds.Call) error {
	if askedHolder(c) != nil {
		return nil
	}
	return needDeclaring(c)
}

func pass(c *rounds.Call) error {
	if holder := askedHolder(c); holder != nil {
		roundOf(c.Table).dropHeld(c.Table, holder)
		return nil
	}
	return declarePlain(c, passing)
}

func (r *round) dropHeld(t *rounds.Table, holder *turn) {
	f, p := fighterOf(t, holder.Fighter), powerOf(t, holder.Plan.Power)
	holder.Spent = true
	t.Emit(rounds.Event{Kind: lost, Actor: f.Ref(), With: p.Ref(), Outcome: "dropped"})
	t.Sayf("%s lets %s go.", f.Name, p.Name)
}

func hold(c *rounds.Call) error {
	if holder := askedHolder(c); holder != nil {
		return holdOn(c, holder)
	}
	f, p := actor(c), rounds.Given[*power](c, heldPowerArg)
	instants := slices.DeleteFunc(f.powers(c.Table), func(p *power) bool { return p.Speed != instant })
	switch {
	case len(instants) == 0:
		return ring.NotNow(c.Table, "Only an instant power can be held, and "+f.Name+" has none.")
	case p == nil && len(instants) == 1:
		p = instants[0]
	case p == nil || p.Speed != instant:
		return rounds.Refusef("Name an instant power to hold: %s.", rounds.Some(rounds.Names(instants), "or"))
	}
	if err := f.needStamina(p); err != nil {
		return err
	}
	r := roundOf(c.Table)
	r.declare(c.Table, r.turnOf(f.ID), plan{Action: holding, Power: p.ID, Speed: instant})
	return nil
}

func holdOn(c *rounds.Call, holder *turn) error {
	f, p := fighterOf(c.Table, holder.Fighter), powerOf(c.Table, holder.Plan.Power)
	if named := rounds.Given[*power](c, heldPowerArg); named != nil && named != p {
		return ring.NotNow(c.Table, f.Name+" is holding "+p.Name+", and can hold on only to that.")
	}
	if !f.canPay(p) {
		return rounds.Refusef("%s can no longer pay for %s. !pass lets it go.", f.Name, p.Name)
	}
	holder.HoldsOn = true
	roundOf(c.Table).record(c.Table, holder, holder.Plan)
	c.Sayf("%s holds on.", f.Name)
	return nil
}

// releasing returns the turn whose held power the speaker may fire now.
func releasing(c *rounds.Call) (*turn, error) {
	if holder := askedHolder(c); holder != nil {
		return holder, nil
	}
	turn, err := acting(c)
	if err != nil {
		return nil, err
	}
	switch r := roundOf(c.Table); {
	case turn.Plan.Action != holding || turn.Spent:
		return nil, ring.NotNow(c.Table, c.Sheet(turn.Fighter).Head().Name+" is holding no power.")
	case r.Phase == declaring:
		return nil, ring.NotNow(c.Table, "A held power can be released once all have declared.")
	case r.Exchange != nil:
		return nil, ring.NotNow(c.Table, "Release it once this attack has been answered.")
	}
	return turn, nil
}

func release(c *rounds.Call) error {
	turn, err := releasing(c)
	if err != nil {
		return err
	}
	f, p := fighterOf(c.Table, turn.Fighter), powerOf(c.Table, turn.Plan.Power)
	turn.Plan.Targets, err = chosenTargets(c, targetsArg, f, p, "release")
	if err != nil {
		return err
	}
	turn.HoldsOn = false
	r := roundOf(c.Table)
	r.dropIfImpossible(c.Table, turn)
	if turn.Spent {
		return nil
	}
	c.Sayf("%s releases %s.", f.Name, p.Name)
	r.Order = slices.Insert(r.Order, r.Done, f.ID)
	r.rollAction(c.Table)
	return nil
}
