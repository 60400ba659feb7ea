package storage

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// TableID identifies one chat room on one network.
type TableID uint32

// Everywhere owns what belongs to no table, such as people.
const Everywhere TableID = 0

func (id TableID) key() []byte {
	return binary.BigEndian.AppendUint32(make([]byte, 0, 48), uint32(id))
}

// Table is a row of the directory of tables.
type Table struct {
	ID      TableID
	Network string
	// Room is folded as its network folds it.
	Room string
}

func roomKey(network, room string) []byte {
	return []byte(network + "\x00" + room)
}

// FindTable returns the id of a room's table, or Everywhere if it has none.
func (tx *Tx) FindTable(network, room string) (TableID, error) {
	value, err := tx.get(roomsBucket, roomKey(network, room))
	if value == nil {
		return Everywhere, err
	}
	return TableID(binary.BigEndian.Uint32(value)), nil
}

// AddTable gives a room that has no table a new one.
func (tx *Tx) AddTable(network, room string) (TableID, error) {
	next, err := tx.bucket(roomsBucket).NextSequence()
	if err != nil {
		return Everywhere, err
	}
	id := TableID(next)
	if err := tx.put(tablesBucket, id.key(), roomKey(network, room)); err != nil {
		return Everywhere, err
	}
	return id, tx.put(roomsBucket, roomKey(network, room), id.key())
}

// Table returns the table with an id. One that was deleted has no Network and no Room.
func (tx *Tx) Table(id TableID) (Table, error) {
	value, err := tx.required(tablesBucket, id.key())
	network, room, _ := strings.Cut(string(value), "\x00")
	return Table{id, network, room}, err
}

// MoveTable gives a table to a room that has none.
func (tx *Tx) MoveTable(id TableID, network, room string) error {
	old, err := tx.Table(id)
	if err != nil {
		return err
	}
	return cmp.Or(
		tx.delete(roomsBucket, roomKey(old.Network, old.Room)),
		tx.put(roomsBucket, roomKey(network, room), id.key()),
		tx.put(tablesBucket, id.key(), roomKey(network, room)),
	)
}

// Tables lists every table, from the oldest.
func (tx *Tx) Tables() ([]Table, error) {
	tables := make([]Table, tx.bucket(roomsBucket).Sequence())
	for i := range tables {
		var err error
		if tables[i], err = tx.Table(TableID(i + 1)); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return t.Network == "" }), nil
}
