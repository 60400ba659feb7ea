package storage

import (
	"bytes"
	"encoding/binary"
	"os"

	bolt "go.etcd.io/bbolt"
)

// checkedAtOpening is the size up to which a file is checked in full whenever
// it is opened. Past that, each start would be slower than the last.
const checkedAtOpening = 1 << 20

// Check reads the whole file: its pages, the checksum of each record, and the
// links of the journal. It returns how many records there are, or the first damage.
func (db *DB) Check() (records int, err error) {
	err = db.View(func(tx *Tx) error {
		if err := checkTree(tx.bolt, true); err != nil {
			return err
		}
		records, err = checkContents(tx)
		return err
	})
	return records, err
}

// checkContents is safe only after checkTree.
func checkContents(tx *Tx) (records int, err error) {
	if records, err = checkRecords(tx); err == nil {
		err = checkJournal(tx)
	}
	// A writer would change the list of free pages as bbolt's check reads it.
	if err == nil && tx.bolt.DB().IsReadOnly() {
		err = checkFreePages(tx.bolt)
	}
	return records, err
}

func checkTree(tx *bolt.Tx, intoBuckets bool) error {
	file, err := os.Open(tx.DB().Path())
	if err != nil {
		return err
	}
	defer file.Close()
	pageSize := int64(tx.DB().Info().PageSize)
	walk := pageWalk{file: file, pageSize: uint64(pageSize), seen: make([]bool, tx.Size()/pageSize), intoBuckets: intoBuckets}
	return walk.visit(uint64(tx.Cursor().Bucket().Root()), 0)
}

// checkFreePages also checks the order of keys.
func checkFreePages(tx *bolt.Tx) error {
	var first error
	for fault := range tx.Check() {
		if first == nil {
			first = damagef("%.200s", fault)
		}
	}
	return first
}

func checkRecords(tx *Tx) (count int, err error) {
	for name := range bucketCount {
		if name == metaBucket {
			continue
		}
		err := tx.bucket(name).ForEach(func(key, sealed []byte) error {
			count++
			_, err := unseal(name, key, sealed)
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	// No checksum covers the counters from which new keys are taken.
	for counted, counter := range map[bucket]bucket{tablesBucket: roomsBucket, journalBucket: journalBucket} {
		last, _ := tx.bucket(counted).Cursor().Last()
		if want := number(tx.bucket(counter).Sequence()); !bytes.Equal(append(make([]byte, len(want)-len(last)), last...), want) {
			return 0, damagef("the counter of its %s is wrong", counted)
		}
	}
	return count, nil
}

// checkJournal follows each table's entries back to its first.
func checkJournal(tx *Tx) error {
	return tx.bucket(headsBucket).ForEach(func(key, _ []byte) error {
		table := TableID(binary.BigEndian.Uint32(key))
		at, err := tx.head(table)
		for err == nil && at.count > 0 {
			at, err = tx.previous(table, at)
		}
		return err
	})
}

func (tx *Tx) previous(table TableID, at head) (head, error) {
	if at.count%pageSize == 0 {
		indexed, err := tx.required(pagesBucket, pageKey(table, at.count))
		if err != nil || !bytes.Equal(indexed, number(at.position)) {
			return head{}, damagef("entry %d of table %d is not in the index", at.count, table)
		}
	}
	value, err := tx.required(journalBucket, number(at.position))
	if err != nil {
		return head{}, err
	}
	return head{at.count - 1, binary.BigEndian.Uint64(value)}, nil
}
