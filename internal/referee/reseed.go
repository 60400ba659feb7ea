package referee

import (
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/table"
	"rollbot/storage"
)

// Reseed reveals the seed of every table that has one, and starts a new one. It
// is for a database that may have lost its last commit, whose dice players could
// have seen. The rooms are told when the bot is next in them.
//
// It returns the time of the latest entry from before, or zero if there is none.
func (r *Referee) Reseed() (latest time.Time, err error) {
	_, _, err = r.update(time.Time{}, func(b *batch) {
		for _, t := range b.AllTables() {
			// The new entry takes the time of the last, so that it does not come
			// after the deadlines that have yet to fire at their own times.
			at, err := lastEntryTime(b.Tx.Tx, t.ID)
			b.Fail(err)
			if at.After(latest) {
				latest = at
			}
			b.Fail(b.reseed(b.Begin(table.RoomOf(t), at)))
		}
	})
	return latest, err
}

func (b *batch) reseed(a *table.Action) error {
	if !a.Dice.HasSeed() {
		return a.Book.Damage()
	}
	a.Open(a.Settings.Current())
	a.Reach = table.Arrangement
	err := a.Play(func() error {
		a.Table.Sayf("The database was recovered after a crash, and may lack the last commands before it, so the dice start afresh.")
		a.Dice.Reveal(a.Table)
		return nil
	})
	if err == nil {
		b.conclude(a, false, a.Table.Spoken())
	}
	return err
}

func lastEntryTime(tx *storage.Tx, id storage.TableID) (time.Time, error) {
	last, err := tx.LastEntry(id)
	if err != nil || last == 0 {
		return time.Time{}, err
	}
	page, err := tx.Page(id, last)
	if err != nil {
		return time.Time{}, err
	}
	entry, err := journal.Decode(page[0])
	if err != nil {
		return time.Time{}, err
	}
	return entry.Time, nil
}
