package storage

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
)

// All tables append to one journal, which keeps a commit's writes on few
// pages. Each entry points to its table's previous one, and the position of
// every pageSize-th is indexed, so a table is read without touching the rest.
const pageSize = 256

// maxPageBytes bounds a reader's memory: one entry can hold 10,000 dice.
const maxPageBytes = 4 << 20

// head is where a table's journal ends.
type head struct {
	count    uint64
	position uint64
	// pruned counts the entries at its start that are gone.
	pruned uint64
}

func (h head) encode() []byte {
	if h.pruned == 0 {
		return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(make([]byte, 0, 16), h.count), h.position)
	}
	return slices.Concat(number(h.count), number(h.position), number(h.pruned))
}

func (tx *Tx) head(table TableID) (head, error) {
	value, err := tx.get(headsBucket, table.key())
	if value == nil {
		return head{}, err
	}
	h := head{count: binary.BigEndian.Uint64(value), position: binary.BigEndian.Uint64(value[8:])}
	if len(value) > 16 {
		h.pruned = binary.BigEndian.Uint64(value[16:])
	}
	return h, nil
}

func pageKey(table TableID, lastEntry uint64) []byte {
	return binary.BigEndian.AppendUint64(table.key(), lastEntry)
}

// LastEntry returns the number of a table's latest entry. Numbers start at 1.
func (tx *Tx) LastEntry(table TableID) (uint64, error) {
	last, err := tx.head(table)
	return last.count, err
}

// FirstEntry returns the number of the oldest entry that a table still has, or would have.
func (tx *Tx) FirstEntry(table TableID) (uint64, error) {
	last, err := tx.head(table)
	return last.pruned + 1, err
}

// Append adds the entry numbered LastEntry + 1 to a table's journal.
func (tx *Tx) Append(table TableID, entry []byte) error {
	last, err := tx.head(table)
	if err != nil {
		return err
	}
	journal := tx.bucket(journalBucket)
	journal.FillPercent = 1 // Nothing is ever inserted behind the end.
	position, err := journal.NextSequence()
	if err != nil {
		return err
	}
	if err := tx.put(journalBucket, number(position), number(last.position), entry); err != nil {
		return err
	}
	count := last.count + 1
	if count%pageSize == 0 {
		if err := tx.put(pagesBucket, pageKey(table, count), number(position)); err != nil {
			return err
		}
	}
	return tx.put(headsBucket, table.key(), head{count, position, last.pruned}.encode())
}

// Page returns copies of a table's entries from number first on, or from its FirstEntry: at least one
// if there is any, and at most a few hundred, or a few megabytes.
func (tx *Tx) Page(table TableID, first uint64) ([][]byte, error) {
	end, err := tx.head(table)
	if err != nil {
		return nil, err
	}
	first = max(first, end.pruned+1)
	if pageEnd := (first + pageSize - 1) / pageSize * pageSize; pageEnd < end.count {
		position, err := tx.required(pagesBucket, pageKey(table, pageEnd))
		if err != nil {
			return nil, err
		}
		end = head{count: pageEnd, position: binary.BigEndian.Uint64(position)}
	}

	var stored []storedValue
	for ; end.count >= first; end.count-- {
		value, err := tx.getStored(journalBucket, number(end.position))
		if value.data == nil {
			return nil, cmp.Or(err, damagef("entry %d of table %d is missing", end.count, table))
		}
		stored = append(stored, value)
		end.position = binary.BigEndian.Uint64(value.data)
	}
	var entries [][]byte
	size := 0
	for _, value := range slices.Backward(stored) {
		entry, err := value.plain()
		if err != nil {
			return nil, err
		}
		size += len(entry) - 8
		if size > maxPageBytes && entries != nil {
			break
		}
		entries = append(entries, slices.Clone(entry[8:]))
	}
	return entries, nil
}

func (tx *Tx) required(name bucket, key []byte) ([]byte, error) {
	value, err := tx.get(name, key)
	if value == nil && err == nil {
		err = damagef("%x is missing from its %s", key, name)
	}
	return value, err
}

// Journal yields a table's entries from number first on. No transaction is
// open while the loop's body runs.
func (db *DB) Journal(table TableID, first uint64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for next := max(first, 1); ; {
			var page [][]byte
			err := db.View(func(tx *Tx) (err error) {
				kept, err := tx.FirstEntry(table)
				if err == nil {
					next = max(next, kept)
					page, err = tx.Page(table, next)
				}
				return err
			})
			if err != nil {
				yield(nil, err)
				return
			}
			if len(page) == 0 {
				return
			}
			for _, entry := range page {
				if !yield(entry, nil) {
					return
				}
			}
			next += uint64(len(page))
		}
	}
}
