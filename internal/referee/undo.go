package referee

import (
	"rollbot/rounds"
	"rollbot/storage"
)

func (a *action) undo(c *rounds.Call) (err error) {
	history := a.history()
	depth, _ := history.Depth()
	a.entry.Struck, err = a.travel(c, "undo", depth, history.Undo)
	return err
}

func (a *action) redo(c *rounds.Call) (err error) {
	history := a.history()
	_, depth := history.Depth()
	a.entry.Restored, err = a.travel(c, "redo", depth, history.Redo)
	return err
}

// travel takes steps through the history, and returns their entries.
func (a *action) travel(c *rounds.Call, verb string, depth int, step func() storage.Step) ([]uint64, error) {
	count := max(1, c.Number(stepsArg))
	if depth == 0 {
		return nil, rounds.Refusef("There is nothing to %s. !status shows where things stand.", verb)
	}
	if count > depth {
		return nil, rounds.Refusef("I can %s only %s. Type !%[1]s %[3]d", verb, rounds.Count(depth, "command"), depth)
	}
	if err := c.Save(); err != nil {
		return nil, err
	}
	c.Forget()

	entries, labels := make([]uint64, count), make([]string, count)
	for i := range count {
		taken := step()
		entries[i], labels[i] = taken.Entry, taken.Label
	}
	a.strikeNotices(entries, verb == "undo")
	a.effect = arranges
	a.game.RestartClocks(c.Table)
	c.Sayf("%s %ses %s.", c.Who(), verb, rounds.Some(labels, "and"))
	if open, _ := a.game.Fights(c.Table); open == nil {
		return entries, nil
	}
	return entries, sayStatus(c)
}
