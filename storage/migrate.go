package storage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"

	"rollbot/internal/sidefile"
)

// migration takes a file from one format to the next. A format covers the
// buckets, and the meaning of all that the layers above keep in them: undo
// steps hold records too, and must be migrated with them.
type migration func(*Tx) error

// migrations start with the one from format 1. A released one is never changed.
var migrations = []migration{
	// Format 2 adds forms that format 1 cannot read, and changes none that it has.
	func(*Tx) error { return nil },
}

func latestFormat(steps []migration) int {
	return 1 + len(steps)
}

// migrate changes the file that is held, without letting go of it. Unless that is
// a reader's copy, it first keeps the file as it was, beside it.
func (db *DB) migrate(format int, steps []migration) error {
	if !db.temporary {
		if err := db.keepAs(fmt.Sprintf("%s.format-%d", db.path, format)); err != nil {
			err = fmt.Errorf("cannot copy it before its upgrade from format %d: %w", format, err)
			return errors.Join(err, db.Close())
		}
	}
	err := guard(func() error {
		return db.update(func(tx *Tx) error {
			for _, step := range steps[format-1:] {
				if err := step(tx); err != nil {
					return err
				}
			}
			tx.dirty = true
			return setFormat(tx.bolt, latestFormat(steps))
		})
	})
	if err != nil {
		err = fmt.Errorf("its upgrade from format %d failed, and lost nothing: %w", format, err)
		return errors.Join(err, db.Close())
	}
	return nil
}

func (db *DB) keepAs(path string) error {
	draft, err := sidefile.Draft(filepath.Dir(path), db.path, 0o600)
	if err != nil {
		return err
	}
	defer sidefile.Discard(draft)
	if err := db.copyTo(draft); err != nil {
		return err
	}
	return sidefile.Keep(draft, path)
}

// switchToCopy closes a reader's file, and goes on in a copy that can be written to, which Close removes.
func (db *DB) switchToCopy() error {
	draft, err := db.scratchFile()
	if err != nil {
		return errors.Join(fmt.Errorf("cannot make a copy to work on: %w", err), db.bolt.Close())
	}
	err = errors.Join(db.copyTo(draft), db.bolt.Close())
	if err == nil {
		err = db.hold(draft.Name(), *draftOptions(draft, false))
	}
	if err != nil {
		sidefile.Discard(draft)
		return fmt.Errorf("cannot make a copy to work on: %w", err)
	}
	db.temporary = true
	return nil
}

// copyTo copies page by page, since Backup knows only the latest format.
func (db *DB) copyTo(file *os.File) error {
	return db.bolt.View(func(tx *bolt.Tx) error {
		_, err := tx.WriteTo(file)
		return err
	})
}
