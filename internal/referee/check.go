package referee

import (
	"errors"
	"fmt"
	"time"

	"rollbot/storage"
)

// Check reports each broken invariant of each game at each table.
func (r *Referee) Check(now time.Time) error {
	var faults []error
	err := r.db.View(func(tx *storage.Tx) error {
		tables, err := tx.Tables()
		b := &batch{Referee: r, tx: tx, now: now}
		for _, table := range tables {
			for _, game := range r.options.Games {
				a := b.begin(roomID{table.Network, table.Room}, table.ID, now)
				a.open(game)
				if fault := a.guarded(func() error { return game.Check(a.table) }); fault != nil {
					faults = append(faults, fmt.Errorf("%s %s, %s: %w", table.Network, table.Room, game.Name, fault))
				}
			}
		}
		return err
	})
	return errors.Join(append(faults, err)...)
}
