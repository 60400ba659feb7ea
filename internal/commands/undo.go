package commands

import (
	"rollbot/internal/budget"
	"rollbot/internal/delivery"
	"rollbot/rounds"
	"rollbot/storage"
)

func undo(c *Context) error {
	history := c.Log.History()
	depth, _ := history.Depth()
	entries, labels, err := takeSteps(c, "undo", depth, history.Undo)
	if err != nil {
		return err
	}
	c.Log.Entry.Struck = entries
	delivery.MarkUndone(c.Notes, c.Log.Entry.Table, entries, true)
	c.Sayf("%s undoes %s.", c.Who(), rounds.Some(labels, "and"))
	return sayStatusOfFight(c)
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
		// Each key is read, and written twice.
		c.Budget.Spend(2 * budget.Write * budget.Work(taken.Keys))
	}
	c.Game.RestartClocks(c.Table)
	return entries, labels, nil
}

func sayStatusOfFight(c *Context) error {
	if open, _ := c.Game.Fights(c.Table); len(open) == 0 {
		return nil
	}
	return sayStatus(c)
}
