package commands

import (
	"cmp"
	"iter"
	"slices"

	"rollbot/internal/budget"
	"rollbot/internal/delivery"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/storage"
)

func undo(c *Context) error {
	if !c.CM {
		return undoByConsent(c)
	}
	return undoSteps(c, func() {})
}

// undoSteps runs after once the steps are taken, before it says who is up.
func undoSteps(c *Context, after func()) error {
	history := c.Log.History()
	depth, _ := history.Depth()
	later, err := liftSteps(c, history)
	if err != nil {
		return err
	}
	count, err := stepsWanted(c, "undo", depth, whatStopsUndo(c, history))
	if err != nil {
		return err
	}
	outside := lists.Filter(later, func(key string) bool { return fighterAt(c, key) == nil })
	entries, err := takeSteps(c, "undoes", count, history.Reach(count), history.Undo)
	if err != nil {
		return err
	}
	for _, key := range outside {
		if fighter := fighterAt(c, key); fighter != nil {
			return rounds.Refusef("A later step changed %s, who would be back in the fight. Undo that first.", fighter.Name)
		}
	}
	if later != nil {
		c.Recount()
	}
	c.Log.Entry.Struck = entries
	delivery.MarkUndone(c.Notes, c.Log.Entry.Table, entries, true)
	after()
	sayWhoIsUp(c)
	return nil
}

// liftSteps moves the last step of the fight that //undo names to the top of the history. It returns
// the keys of what the steps that it has passed changed, or nil if it passed none.
func liftSteps(c *Context, history *storage.History) (later []string, err error) {
	if c.Focus == 0 {
		return nil, nil
	}
	above, found := history.Latest(c.Focus)
	switch {
	case !found:
		return nil, rounds.Refusef("Fight %d has no step left to undo. A plain !undo takes back the game's last.", c.Focus)
	case c.Number(stepsArg) > 1:
		return nil, rounds.Refusef("One fight's steps are undone one at a time. Type !undo fight%d", c.Focus)
	}
	later = slices.Compact(slices.Sorted(history.Reach(above)))
	obstacle, lifted := history.Lift(above, c.belongsToNoFight)
	if !lifted {
		return nil, rounds.Refusef("A later step, %s, changed the same sheets. Undo that first.", obstacle.Label)
	}
	return later, nil
}

// belongsToNoFight holds for the count of sheets too, which is the whole table's.
func (c *Context) belongsToNoFight(key string) bool {
	return key == "census" || slices.Contains(c.traits().TableStates, key)
}

// NextUndo returns the step that an undo in one fight would take back. It is zero if there is none, or if another is in its way.
func (c *Context) NextUndo(fight int) (step storage.Step) {
	history := c.Log.TrialHistory()
	if above, found := history.Latest(fight); found {
		if _, lifted := history.Lift(above, c.belongsToNoFight); lifted {
			step, _ = history.Peek()
		}
	}
	return step
}

// fighterAt returns whose sheet a key is of, if they are in a fight.
func fighterAt(c *Context, key string) *rounds.Sheet {
	if r := c.SheetAt(key); r != nil && c.InFight(r) {
		return c.Root(r)
	}
	return nil
}

func redo(c *Context) error {
	history := c.Log.History()
	_, depth := history.Depth()
	count, err := stepsWanted(c, "redo", depth, "")
	if err != nil {
		return err
	}
	entries, err := takeSteps(c, "redoes", count, history.Reach(-count), history.Redo)
	if err != nil {
		return err
	}
	c.Log.Entry.Restored = entries
	delivery.MarkUndone(c.Notes, c.Log.Entry.Table, entries, false)
	sayWhoIsUp(c)
	return nil
}

// stepsWanted returns how many steps were asked for, if the history has as many. why says what ends it.
func stepsWanted(c *Context, verb string, depth int, why string) (int, error) {
	count := max(1, c.Number(stepsArg))
	switch {
	case depth == 0:
		return 0, rounds.Refusef("There is nothing to %s.%s", verb, cmp.Or(why, speech.Own(" !status shows where things stand.")))
	case count > depth:
		return 0, rounds.Refusef("I can %s only %s.%s Type !%[1]s %[4]d", verb, rounds.Count(depth, "command"), why, depth)
	}
	return count, nil
}

// takeSteps takes some steps through the history, which change the records with
// some keys. It says what has changed, and returns the steps' entries.
func takeSteps(c *Context, verb string, count int, keys iter.Seq[string], step func() storage.Step) (entries []uint64, err error) {
	compared := sheetKeys(keys)
	before := publicSheets(c, compared)
	if err := c.Save(); err != nil {
		return nil, err
	}
	c.Forget()
	var labels []string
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
	told := speech.Format("%s %s %s", c.Who(), verb, rounds.Some(speech.Tallied(labels), "and"))
	if changed := differences(before, publicSheets(c, compared)); changed != nil {
		told += " (" + fitted(changed, "; ", c.lineWidth()/2) + ")"
	}
	c.Sayf("%s.", told)
	return entries, nil
}

func sayWhoIsUp(c *Context) {
	if open, _ := c.Game.Fights(c.Table); len(open) > 0 && (c.Focus == 0 || slices.Contains(open, c.Focus)) {
		view := viewOfFight(c)
		c.sayEach(append([]string{view.Summary}, details(c.Table, rounds.View{Due: view.Due})...)...)
		c.SayPrompt(view)
	}
}
