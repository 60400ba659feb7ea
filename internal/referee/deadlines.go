package referee

import (
	"rollbot/internal/budget"
	"rollbot/internal/commands"
	"rollbot/internal/table"
	"rollbot/rounds"
	"rollbot/storage"
)

// fireDeadlines fires all that is due, in order, each at its own time. So an
// outage ends in the same state as staying up.
func (b *batch) fireDeadlines() {
	b.followClock()
	for b.Err == nil {
		wake, ok, err := b.NextWake()
		b.Fail(err)
		if !ok || wake.At.After(b.now) {
			return
		}
		b.Fail(b.Unschedule(wake))
		if game := table.GameCalled(b.GamesAt(wake.Table), wake.Game); game != nil {
			b.wake(game, wake)
		}
	}
}

func (b *batch) wake(game *rounds.Game, wake storage.Wake) {
	a := b.Begin(b.RoomOf(wake.Table), wake.At)
	a.Budget = budget.Final(false)
	a.Open(game)
	var due rounds.Deadline
	err := a.Play(func() error {
		if next, ok := a.NextDeadline(); ok && !next.At.After(wake.At) {
			due = next
			due.Fire(a.Table)
		} else {
			a.Reach = table.Arrangement
		}
		return nil
	})
	if err == nil && due.Soft {
		err = a.Remember("the clock's skip")
	}
	switch {
	case err != nil:
		// The next command at the table schedules it again.
		b.logAt(a).Error("deadline failed", "game", game.Name, "error", err)
		b.Fail(b.Unschedule(wake))
		return
	case due.Fire == nil:
		a.SaveState()
		return
	case !due.Soft && a.Changed():
		commands.StopUndo(a)
	}
	b.conclude(a, false, a.Table.Spoken())
}
