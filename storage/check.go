package storage

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"
)

const (
	// checkedAtOpening is the size up to which a file is checked in full whenever
	// it is opened. Past that, each start would be slower than the last.
	checkedAtOpening = 1 << 20

	// A check reads about stepBytes, or follows stepLinks, in one transaction.
	// An open reader makes commits grow the file, and holds up one that must map more of it.
	stepBytes = 1 << 20
	stepLinks = 256
)

// Check is CheckContext with no way to stop it.
func (db *DB) Check() (records int, err error) {
	return db.CheckContext(context.Background())
}

// CheckContext reads the whole file: its pages, the checksum of each record, and
// the links of the journal. It returns how many records there are, or the first
// damage, or the error of ctx. Its transactions are short, so play can go on.
func (db *DB) CheckContext(ctx context.Context) (records int, err error) {
	db.rewriting.RLock()
	defer db.rewriting.RUnlock()
	c := checker{ctx, db.View}
	if err := c.pages(); err != nil {
		return 0, err
	}
	return c.contents()
}

// checker checks a file in steps. What is committed between them needs no check.
type checker struct {
	ctx  context.Context
	view func(func(*Tx) error) error
}

// checkerWithin takes all its steps in one transaction.
func checkerWithin(tx *Tx) checker {
	return checker{context.Background(), func(step func(*Tx) error) error { return step(tx) }}
}

func (c checker) step(run func(*Tx) error) error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	return c.view(run)
}

// fetch returns what get finds in one transaction of view.
func fetch[T any](view func(func(*Tx) error) error, get func(*Tx) (T, error)) (found T, err error) {
	err = view(func(tx *Tx) (err error) {
		found, err = get(tx)
		return err
	})
	return found, err
}

// throughBucket takes steps from the first key on. Each returns the key to go on from, or nil.
func (c checker) throughBucket(name bucket, run func(tx *Tx, from []byte) (next []byte, err error)) error {
	for from := []byte{}; from != nil; {
		next, err := fetch(c.step, func(tx *Tx) ([]byte, error) { return run(tx, from) })
		if err != nil {
			return err
		}
		if next != nil && bytes.Compare(next, from) <= 0 {
			return damagef("its %s are out of order", name)
		}
		from = next
	}
	return nil
}

// pages must come before any walk through a file that may be damaged, since a
// wrong page number could keep a cursor going for ever.
func (c checker) pages() error {
	if err := c.step(func(tx *Tx) error { return checkTree(tx, false) }); err != nil {
		return err
	}
	for name := range bucketCount {
		somePages := func(tx *Tx, from []byte) ([]byte, error) { return checkSomePages(tx, name, from) }
		if err := c.throughBucket(name, somePages); err != nil {
			return err
		}
	}
	return nil
}

// contents is safe only once the pages have been checked.
func (c checker) contents() (records int, err error) {
	for name := range bucketCount {
		if name == metaBucket {
			continue
		}
		err := c.throughBucket(name, func(tx *Tx, from []byte) ([]byte, error) {
			count, next, err := checkSomeRecords(tx, name, from)
			records += count
			return next, err
		})
		if err != nil {
			return 0, err
		}
	}
	if err := c.step(checkCounters); err != nil {
		return 0, err
	}
	if err := c.journal(); err != nil {
		return 0, err
	}
	return records, c.step(checkFreePages)
}

func newPageWalk(tx *Tx) *pageWalk {
	pageSize := int64(tx.bolt.DB().Info().PageSize)
	return &pageWalk{file: tx.db.file, pageSize: uint64(pageSize), seen: make([]bool, tx.Size()/pageSize)}
}

func checkTree(tx *Tx, intoBuckets bool) error {
	walk := newPageWalk(tx)
	walk.intoBuckets = intoBuckets
	return walk.visit(uint64(tx.bolt.Cursor().Bucket().Root()), 0)
}

func checkSomePages(tx *Tx, name bucket, from []byte) (next []byte, err error) {
	// An older format may lack a bucket, and a small bucket has no page of its own.
	found := tx.bolt.Bucket([]byte(name.String()))
	if found == nil || found.Root() == 0 {
		return nil, nil
	}
	walk := newPageWalk(tx)
	walk.from, walk.limit = from, stepBytes
	err = walk.visit(uint64(found.Root()), 0)
	return walk.next, err
}

// checkFreePages also checks the order of keys. It passes a file that can be
// written to, since a commit would change the list as bbolt's check reads it.
func checkFreePages(tx *Tx) error {
	if !tx.bolt.DB().IsReadOnly() {
		return nil
	}
	var first error
	for fault := range tx.bolt.Check() {
		if first == nil {
			first = damagef("%.200s", fault)
		}
	}
	return first
}

func checkSomeRecords(tx *Tx, name bucket, from []byte) (count int, next []byte, err error) {
	cursor, size := tx.bucket(name).Cursor(), 0
	var previous []byte
	for key, sealed := cursor.Seek(from); key != nil; key, sealed = cursor.Next() {
		if _, err := unseal(name, key, sealed); err != nil {
			return 0, nil, err
		}
		if bytes.Compare(key, previous) <= 0 {
			return 0, nil, damagef("its %s are out of order", name)
		}
		if size >= stepBytes {
			return count, slices.Clone(key), nil
		}
		count, size, previous = count+1, size+len(key)+len(sealed), key
	}
	return count, nil, nil
}

// checkCounters covers the counters from which new keys are taken, which have no checksum.
func checkCounters(tx *Tx) error {
	for counted, counter := range map[bucket]bucket{tablesBucket: roomsBucket, journalBucket: journalBucket} {
		last, _ := tx.bucket(counted).Cursor().Last()
		want := number(tx.bucket(counter).Sequence())
		if !bytes.Equal(append(make([]byte, len(want)-len(last)), last...), want) {
			return damagef("the counter of its %s is wrong", counted)
		}
	}
	return nil
}

// journal follows each table's entries back to its first.
func (c checker) journal() error {
	var tables []TableID
	err := c.step(func(tx *Tx) error {
		return tx.bucket(headsBucket).ForEach(func(key, _ []byte) error {
			tables = append(tables, TableID(binary.BigEndian.Uint32(key)))
			return nil
		})
	})
	if err != nil {
		return err
	}
	for _, table := range tables {
		if err := c.links(table); err != nil {
			return err
		}
	}
	return nil
}

func (c checker) links(table TableID) error {
	at, err := fetch(c.step, func(tx *Tx) (head, error) { return tx.head(table) })
	for err == nil && at.count > at.pruned {
		err = c.step(func(tx *Tx) (err error) {
			for i := 0; i < stepLinks && at.count > at.pruned && err == nil; i++ {
				at, err = tx.previous(table, at)
			}
			return err
		})
	}
	return err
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
	return head{at.count - 1, binary.BigEndian.Uint64(value), at.pruned}, nil
}
