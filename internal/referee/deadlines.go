package referee

import (
	"slices"

	"rollbot/rounds"
	"rollbot/storage"
)

// roomOf lets a deadline, which knows only its table, find its room.
func (b *batch) roomOf(table storage.TableID) roomID {
	found, err := b.tx.Table(table)
	b.fail(err)
	return roomID{found.Network, found.Room}
}

// nextDeadline returns the game's earliest deadline that may fire.
func (a *action) nextDeadline() (rounds.Deadline, bool) {
	deadlines := a.game.Deadlines(a.table)
	if !a.online(a.room) {
		deadlines = slices.DeleteFunc(deadlines, func(d rounds.Deadline) bool { return d.Soft })
	}
	if len(deadlines) == 0 {
		return rounds.Deadline{}, false
	}
	return slices.MinFunc(deadlines, func(a, b rounds.Deadline) int { return a.At.Compare(b.At) }), true
}

// schedule writes past the draft, which does no harm: a wake that finds
// nothing due only schedules the next.
func (a *action) schedule() {
	if next, ok := a.nextDeadline(); ok {
		wake := storage.Wake{At: next.At, Table: a.tableID, Game: a.game.Name}
		if wake.At.Before(a.entry.Time) {
			wake.At = a.entry.Time
		}
		a.fail(a.tx.Schedule(wake))
	}
}

// fireDeadlines fires all that is due, in order, each at its own time. So an
// outage ends in the same state as staying up.
func (b *batch) fireDeadlines() {
	for b.err == nil {
		wake, ok, err := b.tx.NextWake()
		if b.fail(err); !ok || wake.At.After(b.now) {
			return
		}
		b.fail(b.tx.Unschedule(wake))
		if game := b.game(wake.Game); game != nil {
			b.wake(game, wake)
		}
	}
}

func (b *batch) wake(game *rounds.Game, wake storage.Wake) {
	a := b.begin(b.roomOf(wake.Table), wake.Table, wake.At)
	a.allot(false)
	a.budget.Finalize()
	a.open(game)
	var due rounds.Deadline
	err := a.play(func() error {
		if next, ok := a.nextDeadline(); ok && !next.At.After(wake.At) {
			due = next
			due.Fire(a.table)
		} else {
			a.effect = arranges
		}
		return nil
	})
	switch {
	case err != nil:
		// The next command at the table schedules it again.
		b.options.Log.Error("deadline failed", "network", a.room.network, "room", a.room.key, "game", game.Name, "error", err)
		b.fail(b.tx.Unschedule(wake))
		return
	case due.Fire == nil:
		return
	case due.Soft:
		a.remember("the clock's skip")
	case a.records().Changed():
		a.history().Clear()
	}
	a.conclude(a.table.Speech())
}
