package storage

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
)

// Draft is one command's overlay on a transaction. Its writes reach the
// transaction through Merge, or not at all.
//
// Reads do not return errors: the first one is kept for Err, and a draft that
// has met one cannot be merged.
type Draft struct {
	tx     *Tx
	spaces []*Space
	err    error
	// few backs spaces, so that a usual command allocates no list.
	few [6]*Space
}

// Draft starts an empty overlay.
func (tx *Tx) Draft() *Draft {
	return &Draft{tx: tx}
}

// Records returns the space that holds one game's state at a table. It is
// what undo restores.
func (d *Draft) Records(table TableID, game string) *Space {
	return d.space(recordsBucket, table, game)
}

// Notes returns a named space that lies outside undo.
func (d *Draft) Notes(table TableID, name string) *Space {
	return d.space(notesBucket, table, name)
}

func (d *Draft) space(in bucket, table TableID, name string) *Space {
	for _, s := range d.spaces {
		if s.bucket == in && s.table == table && s.name == name {
			return s
		}
	}
	s := &Space{draft: d, bucket: in, table: table, name: name}
	if d.spaces == nil {
		d.spaces = d.few[:0]
	}
	d.spaces = append(d.spaces, s)
	return s
}

// Err returns the first error that a read met.
func (d *Draft) Err() error {
	return d.err
}

func (d *Draft) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// Merge writes the draft into its transaction. If it fails, the transaction
// must be abandoned.
func (d *Draft) Merge() error {
	if d.err != nil {
		return d.err
	}
	for _, s := range d.spaces {
		for change := range s.pending.from("") {
			if change.value != nil {
				d.fail(d.tx.put(s.bucket, s.key(change.key), change.value))
			} else {
				d.fail(d.tx.delete(s.bucket, s.key(change.key)))
			}
		}
		s.pending = changes{}
	}
	return d.err
}

// Space is an ordered map within a draft.
type Space struct {
	draft  *Draft
	bucket bucket
	table  TableID
	name   string
	// pending holds only real changes.
	pending changes
}

// key returns a key as it is stored, in a buffer that the next call takes back.
func (s *Space) key(key string) []byte {
	tx := s.draft.tx
	tx.key = binary.BigEndian.AppendUint32(tx.key[:0], uint32(s.table))
	tx.key = append(append(append(tx.key, s.name...), '/'), key...)
	return tx.key
}

// Get returns the value of key, or nil.
func (s *Space) Get(key string) []byte {
	if value, changed := s.pending.get(key); changed {
		return value
	}
	return s.stored(key)
}

func (s *Space) stored(key string) []byte {
	value, err := s.draft.tx.get(s.bucket, s.key(key))
	s.draft.fail(err)
	return value
}

// Put sets key to value, which it keeps. An empty value deletes the key.
func (s *Space) Put(key string, value []byte) {
	if len(value) == 0 {
		value = nil
	}
	old := s.stored(key)
	if bytes.Equal(value, old) {
		s.pending.drop(key)
		return
	}
	s.pending.set(change{key, value, old})
}

// overwrite is Put that saves looking the key up, for a value that is known to
// be new. It is not for records, since undo needs their old values.
func (s *Space) overwrite(key string, value []byte) {
	s.pending.set(change{key: key, value: value})
}

// Changed reports whether the space differs from what the transaction holds.
func (s *Space) Changed() bool {
	return !s.pending.empty()
}

// Scan yields the keys that start with prefix, in order, with their values.
func (s *Space) Scan(prefix string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for _, row := range s.rows(prefix) {
			if row.value != nil && !yield(row.key, row.value) {
				return
			}
		}
	}
}

type row struct {
	key   string
	value []byte
}

// rows reads all that Scan yields at once, since the cursor is shared.
func (s *Space) rows(prefix string) []row {
	var rows []row
	start := s.key(prefix)
	cursor := s.draft.tx.cursor(s.bucket)
	s.draft.fail(s.draft.tx.db.attempt())
	for stored, sealed := cursor.Seek(start); bytes.HasPrefix(stored, start); stored, sealed = cursor.Next() {
		key := string(stored[len(start)-len(prefix):])
		if _, changed := s.pending.get(key); !changed {
			value, err := unseal(s.bucket, stored, sealed)
			s.draft.fail(err)
			rows = append(rows, row{key, value})
		}
	}
	unchanged := len(rows)
	for change := range s.pending.from(prefix) {
		rows = append(rows, row{change.key, change.value})
	}
	if unchanged > 0 && unchanged < len(rows) {
		slices.SortFunc(rows, func(a, b row) int { return strings.Compare(a.key, b.key) })
	}
	return rows
}
