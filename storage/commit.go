package storage

import (
	"errors"
	"fmt"

	bolt "go.etcd.io/bbolt"
)

// A commit ends with bbolt writing a header page, and syncing it. If that sync
// fails, bbolt reports an error, although every later read sees the commit.

// ErrUnconfirmed is in the error of an Update whose writes are in the file,
// where later reads see them, although the disk would not confirm them. A power
// cut may still lose them.
var ErrUnconfirmed = errors.New("the commit is in the file, but the disk would not confirm it")

// unsyncedHeader is the header page of a commit that may not be on the disk.
type unsyncedHeader struct {
	offset int64
	size   int
	// content is kept once read, since the system may drop a page that it failed to write.
	content []byte
}

func (db *DB) commit(tx *bolt.Tx) error {
	id := tx.ID()
	err := tx.Commit()
	if err == nil {
		db.lastCommit = db.mark(id)
		return nil
	}
	if !db.holdsCommit(id) {
		return err
	}
	db.lastCommit = db.mark(id)

	// bbolt has forgotten that readers of the commit before may still need the
	// pages that this one freed, and would reuse them at once. With those
	// readers gone, its list of free pages is right again.
	db.awaitReaders()

	size := db.bolt.Info().PageSize
	db.unsynced = &unsyncedHeader{offset: int64(id % 2 * size), size: size}
	if db.confirm() != nil {
		return db.named(fmt.Errorf("%w: %w", ErrUnconfirmed, err))
	}
	return nil
}

func (db *DB) holdsCommit(id int) bool {
	held := false
	// A view fails only if bbolt lost its map of the file, which is before it writes.
	_ = db.bolt.View(func(tx *bolt.Tx) error {
		held = tx.ID() == id
		return nil
	})
	return held
}

func (db *DB) awaitReaders() {
	db.reopening.Lock()
	defer db.reopening.Unlock()
}

// confirm gets an unsynced header onto the disk, if there is one. No commit may
// be made until it succeeds: that would reuse pages of the last state that the
// disk is known to hold, and a power cut could then leave no whole state.
func (db *DB) confirm() error {
	header := db.unsynced
	if header == nil {
		return nil
	}
	if header.content == nil {
		content := make([]byte, header.size)
		if _, err := db.file.ReadAt(content, header.offset); err != nil {
			return err
		}
		header.content = content
	}
	// After a failed sync the page counts as written, so a sync alone would pass over it.
	if _, err := db.file.WriteAt(header.content, header.offset); err != nil {
		return err
	}
	if err := db.file.Sync(); err != nil {
		return err
	}
	db.unsynced = nil
	return nil
}
