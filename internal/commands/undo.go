package commands

import (
	"slices"

	"rollbot/internal/budget"
	"rollbot/internal/delivery"
	"rollbot/rounds"
	"rollbot/storage"
)

func undo(c *Context) error {
	history := c.Log.History()
	depth, _ := history.Depth()
	lifted, err := liftSteps(c, history)
	if err != nil {
		return err
	}
	entries, labels, err := takeSteps(c, "undo", depth, history.Undo)
	if err != nil {
		return err
	}
	if lifted {
		c.Recount()
	}
	c.Log.Entry.Struck = entries
	delivery.MarkUndone(c.Notes, c.Log.Entry.Table, entries, true)
	c.Sayf("%s undoes %s.", c.Who(), rounds.Some(labels, "and"))
	return sayStatusOfFight(c)
}

// liftSteps has the steps of the fight that //undo names come next, and reports
// whether that put one before others.
func liftSteps(c *Context, history *storage.History) (bool, error) {
	if c.Focus == 0 {
		return false, nil
	}
	above, found := history.Latest(c.Focus)
	switch {
	case !found:
		return false, rounds.Refusef("Fight %d has no step left to undo. A plain !undo takes back the game's last.", c.Focus)
	case c.Number(stepsArg) > 1:
		return false, rounds.Refusef("One fight's steps are undone one at a time. Type !undo fight%d", c.Focus)
	}
	// These records are the whole table's, and mean nothing to either fight.
	obstacle, lifted := history.Lift(above, func(key string) bool { return key == "census" || key == "duel" })
	if !lifted {
		return false, rounds.Refusef("A later step, %s, changed the same sheets. Undo that first.", obstacle.Label)
	}
	return above > 0, nil
}

func redo(c *Context) error {
	history := c.Log.History()
	_, depth := history.Depth()
	entries, labels, err := takeSteps(c, "redo", depth, history.Redo)
	if err != nil {
		return err
	}
	c.Log.Entry.Restored = entries
	delivery.MarkUndone(c.Notes, c.Log.Entry.Table, entries, false)
	c.Sayf("%s redoes %s.", c.Who(), rounds.Some(labels, "and"))
	return sayStatusOfFight(c)
}

// takeSteps takes as many steps through the history as were asked for, of the
// depth that there is, and returns their entries and labels.
func takeSteps(c *Context, verb string, depth int, step func() storage.Step) (entries []uint64, labels []string, err error) {
	count := max(1, c.Number(stepsArg))
	if depth == 0 {
		return nil, nil, rounds.Refusef("There is nothing to %s. !status shows where things stand.", verb)
	}
	if count > depth {
		return nil, nil, rounds.Refusef("I can %s only %s. Type !%[1]s %[3]d", verb, rounds.Count(depth, "command"), depth)
	}
	if err := c.Save(); err != nil {
		return nil, nil, err
	}
	c.Forget()
	for range count {
		taken := step()
		entries, labels = append(entries, taken.Entry), append(labels, taken.Label)
		if count == 1 {
			c.Focus = taken.Fight
		}
		// Each key is read, and written twice.
		c.Budget.Spend(2 * budget.Write * budget.Work(taken.Keys))
	}
	c.Game.RestartClocks(c.Table)
	return entries, labels, nil
}

func sayStatusOfFight(c *Context) error {
	open, _ := c.Game.Fights(c.Table)
	if len(open) == 0 || c.Focus != 0 && !slices.Contains(open, c.Focus) {
		return nil
	}
	return sayStatus(c)
}
