// Package table is one action at one table: its settings, dice, macros and
// journal entry, on a draft that is saved whole or not at all. It is the Host of
// the table's games.
package table

import (
	"log/slog"
	"sync/atomic"

	"rollbot/chat"
	"rollbot/internal/budget"
	"rollbot/internal/cache"
	"rollbot/internal/contract"
	"rollbot/internal/jobs"
	"rollbot/internal/journal"
	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/internal/people"
	"rollbot/rounds"
	"rollbot/storage"
)

// Site is what all tables have in common.
type Site struct {
	DB *storage.DB
	// Games are those that every table can run. The first is the default.
	Games []*rounds.Game
	// Systems reads the files that tables keep.
	Systems contract.Systems
	shelf   shelf
	// Rules are normalized house rules for the tables that set none.
	Rules atomic.Pointer[map[string]string]
	// Packs is the operator's folder of packs, and WebURL where the pages are served.
	Packs, WebURL string
	// Script, if set, is asked for each face before the stream is.
	Script func(sides int) (int, error)
	// Whois, if set, returns what a network shows of someone.
	Whois func(network, nick string) (chat.Origin, bool)
	Log   *slog.Logger
}

// GameCalled returns the one of some games that has a name, or nil.
func GameCalled(games []*rounds.Game, name string) *rounds.Game {
	game, _ := lists.Find(games, func(g *rounds.Game) bool { return g.Name == name })
	return game
}

// Memory is all that is kept between actions, outside the database. It belongs
// to one goroutine. The zero value caches nothing, and serves a reader.
type Memory struct {
	Presence people.Presence
	// Quotas is nil where there are none.
	Quotas *people.Quotas
	// Busy holds those whose slow work is not done.
	Busy map[jobs.Asker]bool

	// marks outlive a failed commit, which is what they are for.
	marks map[storage.TableID]streamMark

	// The caches hold only what the open transaction holds.
	notes *notes.Cache
	ids   *cache.Cache[people.RoomID, storage.TableID]
	games *cache.Cache[gameKey, *rounds.Cache]
}

type gameKey struct {
	table storage.TableID
	game  *rounds.Game
}

// NewMemory returns a writer's memory.
func NewMemory(cached bool) *Memory {
	m := &Memory{Busy: map[jobs.Asker]bool{}, marks: map[storage.TableID]streamMark{}}
	if cached {
		m.notes = cache.New[uint64, any](4 << 20)
		m.ids = cache.New[people.RoomID, storage.TableID](1 << 20)
		m.games = cache.New[gameKey, *rounds.Cache](16 << 20)
	}
	return m
}

// DropCaches must follow a transaction that was not committed.
func (m *Memory) DropCaches() {
	m.notes.Clear()
	m.ids.Clear()
	m.games.Clear()
}

// Tx is one transaction, within which actions are run.
type Tx struct {
	*storage.Tx
	Site   *Site
	Memory *Memory
	// Journal is nil in a reader's transaction.
	Journal *journal.Writer
	// Work is what its actions have cost so far.
	Work budget.Work
	// Err, once set, abandons the transaction.
	Err error
}

// Fail abandons the transaction, if err is not nil.
func (tx *Tx) Fail(err error) {
	if tx.Err == nil {
		tx.Err = err
	}
}

// Book starts a book of notes.
func (tx *Tx) Book() notes.Book {
	return notes.Open(tx.Tx, tx.Memory.notes)
}

// Save saves a book, unless it has met damage.
func (tx *Tx) Save(book *notes.Book) {
	if err := book.Damage(); err != nil {
		tx.Site.Log.Error("damaged record", "error", err)
		return
	}
	tx.Fail(book.Save())
}

// TableOf returns a room's table, or storage.Everywhere if it has none.
func (tx *Tx) TableOf(room people.RoomID) storage.TableID {
	const size = 150
	id, ok := tx.Memory.ids.Get(room)
	if !ok {
		var err error
		id, err = tx.FindTable(room.Network, room.Key)
		tx.Fail(err)
		if id != storage.Everywhere {
			tx.Memory.ids.Put(room, id, size)
		}
	}
	return id
}

// RoomOf returns the room of a table that is known to exist.
func (tx *Tx) RoomOf(id storage.TableID) people.RoomID {
	found, err := tx.Table(id)
	tx.Fail(err)
	return RoomOf(found)
}

// AllTables returns the tables of all networks.
func (tx *Tx) AllTables() []storage.Table {
	tables, err := tx.Tables()
	tx.Fail(err)
	return tables
}

// RoomOf returns a table's room.
func RoomOf(t storage.Table) people.RoomID {
	return people.RoomID{Network: t.Network, Key: t.Room}
}
