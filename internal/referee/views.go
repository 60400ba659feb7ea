package referee

import (
	"time"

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

// Door is what a link or an invitation leads to.
type Door struct {
	// Room is empty for the host's link.
	Room string
	// Nick is whom it seats, or empty if they are to choose a name, which gets Suffix.
	Nick, Suffix string
}

// Door returns what a link or an invitation leads to, without using it.
func (r *Referee) Door(kind people.PassKind, token people.Token, now time.Time) (door Door, err error) {
	err = r.read(func(tx *table.Tx) error {
		a, pass, err := findPass(tx, kind, token, now)
		switch {
		case err != nil:
			return err
		case token.Table() == storage.Everywhere:
			door.Nick = a.Room.LastNick(a.Room.Host())
			return nil
		case kind == people.SeatLink:
			door.Nick = a.Room.LastNick(pass.Person)
		case !a.Room.ID.Hosted():
			door.Suffix = people.GuestSuffix
		}
		door.Room = a.Log.RoomName()
		return nil
	})
	return door, err
}

// findPass begins an action at a token's table, or at none for the host's, and returns its pass.
func findPass(
	tx *table.Tx, kind people.PassKind, token people.Token, now time.Time,
) (*table.Action, people.Pass, error) {
	a, ok := tx.BeginAt(token.Table(), now)
	if token.Table() == storage.Everywhere {
		a, ok = tx.Begin(people.RoomID{Network: people.HostedNetwork}, now), true
	}
	if !ok {
		return nil, people.Pass{}, table.ErrNoSeat
	}
	pass, err := a.Pass(kind, token)
	return a, pass, err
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
		lobby = Lobby{Host: host.Room.User.Nick, Games: r.site.Games}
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
