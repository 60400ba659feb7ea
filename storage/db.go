// Package storage keeps everything in one bbolt file: records, their undo
// history, the journal and the schedule of deadlines. It deals in bytes, and
// leaves their meaning to its callers.
package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// lockPatience is short because bbolt would otherwise wait for ever on a file
// that a running daemon holds.
const lockPatience = 150 * time.Millisecond

// Mode says how a file is opened.
type Mode int

const (
	// Durable creates the file if need be, and syncs every commit.
	Durable Mode = iota
	// ReadOnly needs the file to exist, and never changes it.
	ReadOnly
	// Scratch is Durable without the syncs, for a file that will be thrown away.
	Scratch
)

// DB is an open database file.
type DB struct {
	path string
	mode Mode
	// reopening keeps readers out while bolt is replaced.
	reopening sync.RWMutex
	bolt      *bolt.DB
}

// ErrInUse is why a file that another process holds cannot be opened.
var ErrInUse = errors.New("is in use by another process")

// Open opens the database at path. A file that is locked, foreign, cut short
// or from a newer version gets an error that names it, and is left untouched.
func Open(path string, mode Mode) (*DB, error) {
	file, err := open(path, mode)
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("%s %w; stop that rollbot first, or choose another file", path, ErrInUse)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("database %s: %w", path, err)
	}
	return &DB{path: path, mode: mode, bolt: file}, nil
}

func open(path string, mode Mode) (*bolt.DB, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && mode != ReadOnly {
		if err := create(path, mode); err != nil {
			return nil, err
		}
	}
	file, err := openInspected(path)
	if err != nil || mode == ReadOnly {
		return file, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	return openGuarded(path, &bolt.Options{Timeout: lockPatience, NoSync: mode == Scratch})
}

// Close releases the file.
func (db *DB) Close() error {
	return db.bolt.Close()
}

// Reopen closes the file and opens it again. Readers wait for it, but it must
// not run beside an Update.
func (db *DB) Reopen() error {
	db.reopening.Lock()
	defer db.reopening.Unlock()
	if err := db.Close(); err != nil {
		return err
	}
	fresh, err := Open(db.path, db.mode)
	if err == nil {
		db.bolt = fresh.bolt
	}
	return err
}

// Tx is one transaction. Slices that it returns die with it.
type Tx struct {
	bolt  *bolt.Tx
	dirty bool
}

// Size returns how many of the file's bytes have been in use. The file itself grows in leaps.
func (tx *Tx) Size() int64 {
	return tx.bolt.Size()
}

// Update runs fn once and commits what it wrote. When Update returns nil the
// writes are on disk; otherwise none of them happened. A transaction that
// wrote nothing costs no sync.
func (db *DB) Update(fn func(*Tx) error) error {
	inner, err := db.bolt.Begin(true)
	if err != nil {
		return err
	}
	defer inner.Rollback() //nolint:errcheck // Fails only once committed.

	tx := &Tx{bolt: inner}
	if err := fn(tx); err != nil || !tx.dirty {
		return err
	}
	return inner.Commit()
}

// View runs fn on a snapshot. Keep it short and do no I/O in it: while a
// reader is open, every commit grows the file.
func (db *DB) View(fn func(*Tx) error) error {
	db.reopening.RLock()
	defer db.reopening.RUnlock()
	return db.bolt.View(func(inner *bolt.Tx) error { return fn(&Tx{bolt: inner}) })
}
