// Package storage keeps everything in one bbolt file: records, their undo
// history, the journal and the schedule of deadlines. It deals in bytes, and
// leaves their meaning to its callers.
package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"rollbot/internal/sidefile"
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
	// rewriting keeps a Rewrite apart from the work that reads the file by its positions.
	rewriting sync.RWMutex
	bolt      *bolt.DB
	file      *heldFile
	// temporary is set if bolt is a copy of the file at path.
	temporary bool
	// torn is set if one of the file's header pages is expected to be torn.
	torn bool

	// writing lets one Update run at a time, and guards the next two fields.
	writing sync.Mutex
	// lastCommit is zero before the first Update.
	lastCommit commitMark
	unsynced   *unsyncedHeader

	// fault, if set, is asked before each operation whether it fails. Tests set it.
	fault func() error
}

// ErrInUse is why a file that another process holds cannot be opened.
var ErrInUse = errors.New("is in use by another process")

// Open opens the database at path, and migrates one of an older format. A file
// that is locked, foreign, damaged or from a newer version gets an error that
// names it, and is left untouched.
func Open(path string, mode Mode) (*DB, error) {
	db := &DB{path: path, mode: mode}
	if err := db.open(migrations); err != nil {
		return nil, db.openError(err)
	}
	return db, nil
}

// openError makes sure that err names the file once.
func (db *DB) openError(err error) error {
	if errors.Is(err, bolterrors.ErrTimeout) {
		return fmt.Errorf("%s %w; stop that rollbot first, or choose another file", db.path, ErrInUse)
	}
	pathErr, ok := errors.AsType[*fs.PathError](err)
	if ok && pathErr.Path == db.path {
		err = pathErr.Err
	}
	return db.named(err)
}

func (db *DB) named(err error) error {
	return fmt.Errorf("database %s: %w", db.path, err)
}

func (db *DB) open(steps []migration) error {
	latest := latestFormat(steps)
	if db.mode == Durable {
		sidefile.Sweep(filepath.Dir(db.path), filepath.Dir(db.realPath()), os.TempDir())
	}
	if _, err := os.Stat(db.path); errors.Is(err, fs.ErrNotExist) && db.mode != ReadOnly {
		if err := create(db.path, db.mode, latest); err != nil {
			return err
		}
	}
	format, err := db.openInspected(latest)
	if err == nil && db.mode != ReadOnly {
		format, err = db.reopenToWrite(latest)
	}
	if err == nil && format < latest && db.mode == ReadOnly {
		err = db.switchToCopy()
	}
	if err != nil || format == latest {
		return err
	}
	return db.migrate(format, steps)
}

// reopenToWrite trades a reader's lock for the one that a writer keeps until Close.
// It reads the format again, since another writer may have come and gone between the two.
func (db *DB) reopenToWrite(latest int) (format int, err error) {
	if err := db.bolt.Close(); err != nil {
		return 0, err
	}
	if err := db.openBolt(db.path, bolt.Options{NoSync: db.mode != Durable}); err != nil {
		return 0, err
	}
	_ = os.Remove(db.rewritePath()) // Only a Rewrite that was killed leaves one.
	return db.inspectWith(readFormat, latest)
}

// Close releases the file.
func (db *DB) Close() error {
	err := db.bolt.Close()
	if db.temporary {
		sidefile.Discard(db.file.File)
	}
	return err
}

// Reopen closes the file and opens it again. Readers wait for it, but it must
// not run beside an Update.
func (db *DB) Reopen() error {
	db.reopening.Lock()
	defer db.reopening.Unlock()
	if err := db.confirm(); err != nil {
		return err
	}
	if err := db.Close(); err != nil {
		return err
	}
	return db.openAgain()
}

// openAgain follows Close, with the readers kept out.
func (db *DB) openAgain() error {
	fresh, err := Open(db.path, db.mode)
	if err == nil {
		db.bolt, db.file, db.temporary = fresh.bolt, fresh.file, fresh.temporary
		db.lastCommit = commitMark{}
	}
	return err
}

// Tx is one transaction. Slices that it returns die with it.
type Tx struct {
	db      *DB
	bolt    *bolt.Tx
	dirty   bool
	cursors [bucketCount]*bolt.Cursor
	// key is where a Space builds its keys.
	key     []byte
	written int
	scratch scratch
}

// Size returns how many of the file's bytes have been in use. The file itself grows in leaps.
func (tx *Tx) Size() int64 {
	return tx.bolt.Size()
}

// Update runs fn once and commits what it wrote. If it returns nil, the writes
// are on disk. If the error is ErrUnconfirmed, the file holds them but the disk
// may not. After any other error none of them happened.
//
// It fails as CheckPath does, even if fn writes nothing. A transaction that
// wrote nothing costs no sync.
func (db *DB) Update(fn func(*Tx) error) error {
	db.writing.Lock()
	defer db.writing.Unlock()
	return db.guarded(func() error { return db.update(fn) })
}

func (db *DB) update(fn func(*Tx) error) error {
	// bbolt would fault on a file that was emptied, and never let go of its lock.
	if err := db.checkPath(); err != nil {
		return err
	}
	inner, err := db.bolt.Begin(true)
	if err != nil {
		return err
	}
	defer inner.Rollback() //nolint:errcheck // Fails only once committed.
	if err := db.checkSequence(inner); err != nil {
		return err
	}
	unconfirmed := db.confirm()

	tx := &Tx{db: db, bolt: inner}
	defer tx.scratch.release()
	if err := fn(tx); err != nil || !tx.dirty {
		return err
	}
	if unconfirmed != nil {
		return db.named(fmt.Errorf("nothing is saved until the disk confirms an earlier commit: %w", unconfirmed))
	}
	if err := db.attempt(); err != nil {
		return err
	}
	// The file may have gone while fn ran.
	if err := db.checkPath(); err != nil {
		return err
	}
	return db.commit(inner)
}

// View runs fn on a snapshot. Keep it short and do no I/O in it: while a
// reader is open, every commit grows the file.
func (db *DB) View(fn func(*Tx) error) error {
	db.reopening.RLock()
	defer db.reopening.RUnlock()
	if db.file.overwritten.Load() {
		return db.named(errOverwritten)
	}
	return db.guarded(func() error { return db.view(fn) })
}

func (db *DB) view(fn func(*Tx) error) error {
	return db.bolt.View(func(inner *bolt.Tx) error { return fn(&Tx{db: db, bolt: inner}) })
}

func (db *DB) attempt() error {
	if db.fault == nil {
		return nil
	}
	return db.fault()
}

func (db *DB) guarded(fn func() error) error {
	err := guard(fn)
	if errors.Is(err, errDamaged) {
		return db.named(err)
	}
	return err
}

// guard turns the panics and memory faults with which bbolt meets a damaged
// file into an error.
func guard(fn func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it may be %w, since using it failed with %q; run rollbot check", errDamaged, fmt.Sprint(cause))
		}
	}()
	return fn()
}
