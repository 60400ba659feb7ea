package arena

import (
	"slices"

	"rollbot/internal/speech"
	"rollbot/rounds"
)

func (a *Arena) leave(c *rounds.Call, fight *Fight) error {
	leaver, err := fight.Actor(c)
	if err != nil {
		return err
	}
	if fight.Entrant(leaver.Head().ID).Left {
		return fight.NeedPresent(leaver)
	}
	fight.Remove(leaver.Head().ID)
	c.Sayf("%s leaves the fight.", leaver.Head())
	if fight.isChallenge() && len(fight.Standing()) == 0 {
		c.Sayf("The challenge is off.")
		fight.withdrawChallenge()
		fight.close(noResult)
	}
	return nil
}

func (a *Arena) kick(c *rounds.Call, fight *Fight) error {
	named := fight.namedFighters(c, a.kickedArg)
	kicked := slices.DeleteFunc(slices.Clone(named), func(f Combatant) bool { return fight.Entrant(f.Head().ID).Left })
	if len(kicked) == 0 {
		return fight.NeedPresent(named[0])
	}
	for _, fighter := range kicked {
		fight.Remove(fighter.Head().ID)
	}
	c.Sayf("%s puts %s out of the fight.", speech.Name(c.Who()), rounds.Named(kicked, "and"))
	if fight.Conditions.isBout() && !fight.Begun() {
		c.Sayf("The bout is off.")
		fight.close(noResult)
	}
	return nil
}

// Remove takes a sheet out of the fight for good, if it is in it.
func (f *Fight) Remove(id rounds.ID) {
	e := f.Entrant(id)
	if e == nil || e.Left {
		return
	}
	if f.Begun() && !e.Late {
		f.rules.Withdraw(f, id)
	}
	e.Left, e.Late, e.Effects = true, e.Late || !f.Begun(), nil
	f.Emit(rounds.Event{Kind: rounds.FightLeft, Actor: f.Sheet(id).Head().Ref()})
	f.Dismiss(id)
}

// RemoveDeleted is the Deleting of a kind whose sheets can be fighters.
func (a *Arena) RemoveDeleted(t *rounds.Table, r rounds.Record) error {
	a.Of(t, r).Remove(r.Head().ID)
	return nil
}

// Erase takes a sheet out of the fight as if it had never joined, for one
// that stops being a fighter of its own.
func (f *Fight) Erase(id rounds.ID) {
	f.Remove(id)
	f.Entrants = slices.DeleteFunc(f.Entrants, func(e *Entrant) bool { return e.ID == id })
}
