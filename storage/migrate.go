package storage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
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

// migrate follows openInspected. A writer first keeps the file as it was, beside
// it. A reader migrates a copy, which it throws away.
func (db *DB) migrate(format int, steps []migration) (err error) {
	var path string
	if db.mode == ReadOnly {
		path, err = db.copyTo(os.TempDir())
		db.temporary = err == nil
	} else {
		path, err = db.path, db.keepAs(fmt.Sprintf("%s.format-%d", db.path, format))
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot copy it before its upgrade from format %d: %w", format, err), db.bolt.Close())
	}
	if err := db.reopenToWrite(path); err != nil {
		return err
	}

	err = guard(func() error {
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
		return errors.Join(fmt.Errorf("its upgrade from format %d failed, and lost nothing: %w", format, err), db.Close())
	}
	return nil
}

func (db *DB) keepAs(path string) error {
	draft, err := db.copyTo(filepath.Dir(path))
	if err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	syncFolderOf(path)
	return nil
}

// copyTo copies page by page, since Backup knows only the latest format.
func (db *DB) copyTo(folder string) (path string, err error) {
	file, err := os.CreateTemp(folder, ".rollbot-")
	if err != nil {
		return "", err
	}
	err = db.bolt.View(func(tx *bolt.Tx) error {
		_, err := tx.WriteTo(file)
		return err
	})
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}
