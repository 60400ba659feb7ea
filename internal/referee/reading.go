package referee

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/internal/recap"
	"rollbot/internal/table"
	"rollbot/rounds"
	"rollbot/storage"
)

// read runs look on the database as it was last saved. It leaves alone all that
// the writer keeps in memory, so any goroutine may call it.
func (r *Referee) read(look func(*table.Tx) error) error {
	return r.site.DB.View(func(stored *storage.Tx) error {
		tx := &table.Tx{Tx: stored, Site: r.site, Memory: &table.Memory{}}
		return cmp.Or(look(tx), tx.Err)
	})
}

// Library returns the reader of the tables' journals. Any goroutine may use it.
func (r *Referee) Library() recap.Library {
	return recap.Library{DB: r.site.DB, Games: r.gamesAt, Zone: r.zone}
}

func (r *Referee) gamesAt(id storage.TableID) (games []*rounds.Game) {
	_ = r.read(func(tx *table.Tx) error { // A game that cannot be found is told as a plain one.
		games = tx.GamesAt(id)
		return nil
	})
	return games
}

func (r *Referee) zone(id storage.TableID) (zone *time.Location, err error) {
	err = r.read(func(tx *table.Tx) error {
		a := tx.Begin(tx.RoomOf(id), time.Time{})
		zone = a.Settings.Zone()
		return a.Book.Damage()
	})
	return zone, err
}

// Check reports each broken invariant of each game at each table.
func (r *Referee) Check(now time.Time) error {
	var faults []error
	err := r.read(func(tx *table.Tx) error {
		for _, t := range tx.AllTables() {
			for _, game := range tx.GamesAt(t.ID) {
				a := tx.Begin(table.RoomOf(t), now)
				a.Open(game)
				if fault := a.Guarded(func() error { return game.Check(a.Table) }); fault != nil {
					faults = append(faults, fmt.Errorf("%s %s, %s: %w", t.Network, t.Room, game.Name, fault))
				}
			}
		}
		return nil
	})
	return errors.Join(append(faults, err)...)
}

// Rooms returns the rooms of a network that have a table, each with its last entry.
func (r *Referee) Rooms(network string) (rooms []chat.Delivered, err error) {
	err = r.read(func(tx *table.Tx) error {
		for _, t := range tx.AllTables() {
			if t.Network == network {
				last, err := tx.LastEntry(t.ID)
				tx.Fail(err)
				room := chat.Room{Name: journal.IndexOf(tx.Draft(), t.ID).Room(), Key: t.Room}
				rooms = append(rooms, chat.Delivered{Room: room, Entry: last})
			}
		}
		return nil
	})
	return rooms, err
}
