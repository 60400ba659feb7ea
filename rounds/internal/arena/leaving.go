package arena

import (
	"slices"

	"rollbot/rounds"
)

func (a *Arena) leave(c *rounds.Call) error {
	leaver, err := a.Actor(c)
	if err != nil {
		return err
	}
	fight := Current(c.Table)
	if fight.Entrant(leaver.Head().ID).Left {
		return NeedPresent(c.Table, leaver)
	}
	a.Remove(c.Table, leaver.Head().ID)
	c.Sayf("%s leaves the fight.", leaver.Head().Name)
	if fight.Challenged != 0 && len(a.Standing(c.Table)) == 0 {
		c.Sayf("The challenge is off.")
		a.close(c.Table, rounds.Event{Kind: rounds.FightEnded, Outcome: "ended"})
	}
	return nil
}

func (a *Arena) kick(c *rounds.Call) error {
	named := namedFighters(c, kickedArg)
	kicked := slices.DeleteFunc(slices.Clone(named), func(f Combatant) bool { return Current(c.Table).Entrant(f.Head().ID).Left })
	if len(kicked) == 0 {
		return NeedPresent(c.Table, named[0])
	}
	for _, fighter := range kicked {
		a.Remove(c.Table, fighter.Head().ID)
	}
	c.Sayf("%s puts %s out of the fight.", c.Who(), rounds.Some(rounds.Names(kicked), "and"))
	return nil
}

// Remove takes a sheet out of the fight for good, if it is in it.
func (a *Arena) Remove(t *rounds.Table, id rounds.ID) {
	fight := Current(t)
	e := fight.Entrant(id)
	if e == nil || e.Left {
		return
	}
	if fight.Begun() && !e.Late {
		a.rules.Withdraw(t, id)
	}
	e.Left, e.Effects = true, nil
	t.Emit(rounds.Event{Kind: rounds.FightLeft, Actor: t.Sheet(id).Head().Ref()})
}

// Forget takes a sheet out of the fight as if it had never joined, for one
// that stops being a fighter of its own.
func (a *Arena) Forget(t *rounds.Table, id rounds.ID) {
	a.Remove(t, id)
	fight := Current(t)
	fight.Entrants = slices.DeleteFunc(fight.Entrants, func(e *Entrant) bool { return e.ID == id })
}
