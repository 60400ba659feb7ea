package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	bolt "go.etcd.io/bbolt"

	"rollbot/internal/sidefile"
)

// heldFile is the file that bbolt has open. Its path may come to lead to
// another file, or to none, so it is never opened by that a second time.
type heldFile struct {
	*os.File
	// path is absolute, in case the working folder changes.
	path     string
	identity fs.FileInfo
	// size is the most that the file has measured. bbolt never shrinks it.
	size atomic.Int64
	// overwritten is set for good once something else has written to the file.
	overwritten atomic.Bool
}

// openBolt opens path as db.bolt and db.file. A Rewrite may replace the file while
// this waits for its lock, and it is then the new file whose lock counts.
func (db *DB) openBolt(path string, options bolt.Options) error {
	options.OpenFile = func(name string, flag int, mode os.FileMode) (*os.File, error) {
		return os.OpenFile(name, flag&^os.O_CREATE, mode)
	}
	for {
		if err := db.hold(path, options); err != nil {
			return err
		}
		if found, err := os.Stat(path); err == nil && os.SameFile(found, db.file.identity) {
			return nil
		}
		if err := db.bolt.Close(); err != nil {
			return err
		}
	}
}

// hold locks the file that options.OpenFile gives for path, as db.bolt and db.file.
func (db *DB) hold(path string, options bolt.Options) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	held, open := &heldFile{path: absolute}, options.OpenFile
	options.Timeout = lockPatience
	options.OpenFile = func(name string, flag int, mode os.FileMode) (*os.File, error) {
		file, err := open(name, flag, mode)
		if err != nil {
			return nil, err
		}
		held.File = file
		held.identity, err = file.Stat()
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		held.size.Store(held.identity.Size())
		return file, nil
	}
	db.file, db.lastCommit = held, commitMark{}
	return guard(func() (err error) {
		if db.bolt, err = bolt.Open(path, 0o600, &options); err == nil {
			// bbolt's own step of 16 MiB would fail on a disk that still has room to play on.
			db.bolt.AllocSize = 4 << 20
		}
		return err
	})
}

// draftOptions have bbolt work in a draft that is open already, and share its lock.
func draftOptions(draft *os.File, synced bool) *bolt.Options {
	return &bolt.Options{
		NoSync: !synced, NoGrowSync: !synced,
		OpenFile: func(string, int, os.FileMode) (*os.File, error) { return draft, nil },
	}
}

// scratchFile makes a draft that will be thrown away. The system's own folder
// for those comes second, since it may be in memory.
func (db *DB) scratchFile() (*os.File, error) {
	draft, err := sidefile.Draft(filepath.Dir(db.path), db.path, 0o600)
	if err != nil {
		return sidefile.Draft(os.TempDir(), db.path, 0o600)
	}
	return draft, nil
}

const rescueAdvice = "so nothing more can be saved; before you stop this rollbot, rescue what it has open with rollbot backup, and then start it on that copy"

var errOverwritten = errors.New("the file was overwritten while in use, so nothing more can be saved; stop this rollbot, and run rollbot check before you start it again")

// CheckPath returns an error, which says what to do, if the file has been
// deleted, moved, replaced or overwritten since it was opened. It costs one
// stat, and any goroutine may call it.
func (db *DB) CheckPath() error {
	db.reopening.RLock()
	defer db.reopening.RUnlock()
	return db.checkPath()
}

func (db *DB) checkPath() error {
	err := db.file.checkPath()
	if err != nil {
		return db.named(err)
	}
	return nil
}

func (f *heldFile) checkPath() error {
	if f.overwritten.Load() {
		return errOverwritten
	}
	// This comes before the stat, or a file that has just grown could seem to have shrunk.
	known := f.size.Load()
	found, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("the file was deleted or moved while in use, " + rescueAdvice)
	case err != nil:
		return fmt.Errorf("the file can no longer be reached (%w), %s", err, rescueAdvice)
	case !os.SameFile(found, f.identity):
		return errors.New("the file was replaced by another while in use, " + rescueAdvice)
	case found.Size() < known:
		f.overwritten.Store(true)
		return errOverwritten
	}
	f.size.CompareAndSwap(known, found.Size())
	return nil
}

// commitMark is bbolt's number for the latest commit, and its count of writes at the time.
type commitMark struct {
	id     int
	writes int64
}

func (db *DB) mark(id int) commitMark {
	stats := db.bolt.Stats()
	return commitMark{id, stats.TxStats.GetWrite()}
}

// checkSequence notices a database that was copied over this one, which keeps
// the file's identity: the latest commit is another, though bbolt wrote nothing.
func (db *DB) checkSequence(next *bolt.Tx) error {
	last, now := db.lastCommit, db.mark(next.ID()-1)
	if last.id != 0 && now.id != last.id && now.writes == last.writes {
		db.file.overwritten.Store(true)
		return db.named(errOverwritten)
	}
	db.lastCommit = now
	return nil
}
