package referee

import (
	"cmp"
	"time"

	"rollbot/internal/journal"
	"rollbot/rounds"
	"rollbot/storage"
)

// Reseed reveals the seed of every table that has one, and starts a new one. It
// is for a database that may have lost its last commit, whose dice players could
// have seen. The rooms are told when the bot is next in them.
//
// It returns the time of the latest entry from before, or zero if there is none.
func (r *Referee) Reseed() (latest time.Time, err error) {
	err = r.db.Update(func(tx *storage.Tx) error {
		tables, err := tx.Tables()
		if err != nil {
			return err
		}
		b := &batch{Referee: r, tx: tx}
		for _, table := range tables {
			// The new entry takes the time of the last, so that it does not come
			// after the deadlines that have yet to fire at their own times.
			b.now, err = lastEntryTime(tx, table.ID)
			if err != nil {
				return err
			}
			if b.now.After(latest) {
				latest = b.now
			}
			if err := b.reseed(table); err != nil {
				return err
			}
		}
		return nil
	})
	return latest, err
}

func (b *batch) reseed(table storage.Table) error {
	a := b.begin(roomID{table.Network, table.Room}, table.ID, b.now)
	if diceNote(table.ID).read(a.book).SeedNumber == 0 {
		return a.book.damage()
	}
	a.open(a.current())
	a.effect = arranges
	err := a.play(func() error {
		a.table.Sayf("The database was recovered after a crash, and may lack the last commands before it, so the dice start afresh.")
		a.revealSeed(&rounds.Call{Table: a.table})
		return nil
	})
	if err == nil {
		a.conclude(a.table.Speech())
	}
	return cmp.Or(err, b.err)
}

func lastEntryTime(tx *storage.Tx, table storage.TableID) (time.Time, error) {
	last, err := tx.LastEntry(table)
	if err != nil || last == 0 {
		return time.Time{}, err
	}
	page, err := tx.Page(table, last)
	if err != nil {
		return time.Time{}, err
	}
	entry, err := journal.Decode(page[0])
	if err != nil {
		return time.Time{}, err
	}
	return entry.Time, nil
}
