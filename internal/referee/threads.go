package referee

import (
	"cmp"

	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/internal/table"
	"rollbot/rounds"
)

// threadNote is the thread in which a fight was opened. It is empty for the room itself.
func threadNote(a *table.Action, fight int) notes.Note[string] {
	return notes.At[string](a.ID(), "table", "thread/").Numbered(uint64(fight))
}

// fightIn returns the open game's one fight in a thread, or 0 if it has none there, or several.
func fightIn(a *table.Action, thread string) int {
	if thread == "" {
		return 0
	}
	var open []int
	_ = a.Look(func() { open, _ = a.Table.Game.Fights(a.Table) }) // The command will meet any fault.
	open = lists.Filter(open, func(fight int) bool { return threadNote(a, fight).Read(&a.Book) == thread })
	if len(open) != 1 {
		return 0
	}
	return open[0]
}

// settleThread records where an action has opened a fight, and returns the thread for its replies:
// that of the fight which it played, if that has one, and otherwise the one in which it was asked.
func (b *batch) settleThread(a *table.Action) string {
	events, asked := a.Log.Entry.Events, b.cause.Thread
	if !a.Room.Capabilities.Threads || len(events) == 0 && a.Room.Speaker != 0 {
		return asked
	}
	for _, event := range events {
		if event.Kind == rounds.FightOpened && asked != "" {
			threadNote(a, cmp.Or(event.Fight, a.Settings.Fights)).Write(&a.Book, asked)
		}
	}
	fights := a.Table.FightsTouched()
	if len(fights) == 0 && a.Room.Speaker == 0 {
		fights = a.Fights // A deadline that names no fight is of the only one.
	}
	if len(fights) != 1 {
		return asked
	}
	return cmp.Or(threadNote(a, fights[0]).Read(&a.Book), asked)
}
