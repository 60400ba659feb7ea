package referee

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"rollbot/chat"
	"rollbot/internal/budget"
	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/internal/recap"
	"rollbot/internal/speech"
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
	return recap.Library{DB: r.site.DB, Games: r.site.Games, Zone: r.zone}
}

func (r *Referee) zone(id storage.TableID) (zone *time.Location, err error) {
	err = r.read(func(tx *table.Tx) error {
		a := tx.Begin(tx.RoomOf(id), time.Time{})
		zone = a.Settings.Zone()
		return a.Book.Damage()
	})
	return zone, err
}

// Look returns what the room may know of a table now. Any goroutine may call it.
func (r *Referee) Look(id storage.TableID, now time.Time) (live recap.Live, err error) {
	err = r.read(func(tx *table.Tx) (err error) {
		a := tx.Begin(tx.RoomOf(id), now)
		a.Budget = budget.For(true)
		a.Budget.Finalize()
		current := a.Settings.Current()
		live = recap.Live{
			Room: a.Log.RoomName(), Zone: a.Settings.Zone(), Recording: a.Settings.Recording,
			Fights: a.Settings.Fights, Scenes: a.Settings.Scenes,
		}
		for _, game := range r.site.Games {
			a.Open(game)
			err = cmp.Or(err, a.Guarded(func() error {
				if open, _ := game.Fights(a.Table); game == current {
					live.Games = append(r.liveFights(a, open), live.Games...)
				} else if len(open) > 0 {
					live.Games = append(live.Games, r.liveFights(a, open)...)
				}
				return nil
			}))
		}
		if err == nil {
			live.Entries, err = tx.LastEntry(id)
		}
		return err
	})
	return live, err
}

// liveFights shows each of several fights by itself.
func (r *Referee) liveFights(a *table.Action, open []int) (shown []recap.LiveGame) {
	if _, ok := a.Table.Game.Engine.(rounds.FightKeeper); !ok || len(open) < 2 {
		return []recap.LiveGame{r.liveGame(a)}
	}
	for _, a.Table.Focus = range open {
		fight := r.liveGame(a)
		fight.Name += ", fight " + strconv.Itoa(a.Table.Focus)
		shown = append(shown, fight)
	}
	return shown
}

// liveGame spells the view's commands as they must be typed.
func (r *Referee) liveGame(a *table.Action) recap.LiveGame {
	game := a.Table.Game
	spell := func(text string) string {
		return r.catalog.Spell(speech.Text(text), game, a.Settings.Current()).Plain()
	}
	view := game.View(a.Table).Public()
	view.Summary, view.Next, view.Awaited = spell(view.Summary), spell(speech.Own(view.Next)), slices.Clone(view.Awaited)
	for i, member := range view.Members {
		if member.ID != 0 {
			view.Members[i].Notes = slices.Concat(member.Notes, a.Table.Possessions(a.Table.Sheet(member.ID)))
		}
	}
	for i, awaited := range view.Awaited {
		var as string
		if awaited.Player == "" {
			as = "as " + rounds.Typed(awaited.Name) + " "
		}
		view.Awaited[i].Options = nil
		for _, option := range awaited.Options {
			view.Awaited[i].Options = append(view.Awaited[i].Options, rounds.Option{Command: spell(speech.Command(as + option.Command)), Hint: option.Hint})
		}
	}
	return recap.LiveGame{Name: game.Name, View: view}
}

// Check reports each broken invariant of each game at each table.
func (r *Referee) Check(now time.Time) error {
	var faults []error
	err := r.read(func(tx *table.Tx) error {
		tables, err := tx.Tables()
		for _, t := range tables {
			for _, game := range r.site.Games {
				a := tx.Begin(people.RoomID{Network: t.Network, Key: t.Room}, now)
				a.Open(game)
				if fault := a.Guarded(func() error { return game.Check(a.Table) }); fault != nil {
					faults = append(faults, fmt.Errorf("%s %s, %s: %w", t.Network, t.Room, game.Name, fault))
				}
			}
		}
		return err
	})
	return errors.Join(append(faults, err)...)
}

// Rooms returns the rooms of a network that have a table, each with its last entry.
func (r *Referee) Rooms(network string) (rooms []chat.Delivered, err error) {
	err = r.read(func(tx *table.Tx) error {
		tables, err := tx.Tables()
		for _, t := range tables {
			if t.Network == network {
				last, err := tx.LastEntry(t.ID)
				tx.Fail(err)
				rooms = append(rooms, chat.Delivered{Room: chat.Room{Name: journal.IndexOf(tx.Draft(), t.ID).Room(), Key: t.Room}, Entry: last})
			}
		}
		return err
	})
	return rooms, err
}
