package referee

import (
	"fmt"
	"slices"
	"time"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/live"
	"rollbot/internal/people"
	"rollbot/internal/table"
	"rollbot/rounds"
	"rollbot/storage"
)

// These are what the pages read. Any goroutine may call them.

// View runs look on a table as it was last saved. It must start no other transaction.
func (r *Referee) View(id storage.TableID, now time.Time, look func(live.Snapshot) error) error {
	return r.read(func(tx *table.Tx) error {
		tx.Memory = table.NewMemory(!r.options.NoCache)
		if found, err := tx.Table(id); err == nil {
			tx.Memory.Presence.Borrow(&r.memory.Presence, table.RoomOf(found))
		}
		return look(live.Snapshot{Tx: tx, Catalog: r.catalog, ID: id, Now: now})
	})
}

// Lobby is the host's list of tables.
type Lobby struct {
	Host   string
	Tables []HostedTable
	Games  []*rounds.Game
}

// HostedTable is one that has no chat network.
type HostedTable struct {
	ID         storage.TableID
	Name, Game string
	Players    []string
}

// Lobby returns the host's list of tables, for one of the host's seats.
func (r *Referee) Lobby(seat people.Token, now time.Time) (lobby Lobby, err error) {
	err = r.read(func(tx *table.Tx) error {
		host, err := beginAsHost(tx, seat, now)
		if err != nil {
			return err
		}
		lobby = Lobby{Host: host.Room.User.Nick, Games: slices.Concat(r.site.Games, r.site.BuiltInSystems())}
		for _, t := range hostedTables(tx) {
			a := tx.Begin(table.RoomOf(t), now)
			hosted := HostedTable{ID: t.ID, Name: a.Log.RoomName(), Game: a.Settings.Current().Name}
			for _, seat := range a.Room.Passes.Seated() {
				hosted.Players = append(hosted.Players, a.Room.LastNick(seat.Person))
			}
			lobby.Tables = append(lobby.Tables, hosted)
		}
		return nil
	})
	return lobby, err
}

// Standings returns the league of a place, as it was in a season or with 0 as it is.
func (r *Referee) Standings(place Place, season int) (league live.League, err error) {
	var id storage.TableID
	err = r.read(func(tx *table.Tx) error {
		if rooms := lists.Filter(tx.AllTables(), func(t storage.Table) bool { return t.Room != "" }); place.Room == "" && len(rooms) == 1 {
			id = rooms[0].ID
			return nil
		}
		room, network, exists, err := find(tx, place.Room, "")
		if id = tx.TableOf(people.RoomID{Network: network, Key: room.Key}); err == nil && !exists {
			return fmt.Errorf("no table is called %s; rollbot export --list shows those there are", place.Room)
		}
		return err
	})
	if err == nil {
		err = r.View(id, time.Now(), func(table live.Snapshot) (err error) {
			league, err = table.League(place.Game, contract.LeagueQuery{Season: season})
			return err
		})
	}
	if err == nil && season != 0 && league.Season.Number != season {
		err = fmt.Errorf("there is no season %d; they go from 1 to %d", season, len(league.Seasons))
	}
	return league, err
}
