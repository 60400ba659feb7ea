package storage

import (
	"context"
	"errors"
)

// OpenLastWhole is for a file that Open refuses because one of its two header
// pages is torn. It opens a copy of the state that the other one names, which
// lacks at most the last commit. The copy can be written to, and Close removes
// it. The file at path is left untouched.
func OpenLastWhole(ctx context.Context, path string) (*DB, error) {
	db := &DB{path: path, mode: ReadOnly, torn: true}
	if err := db.openLastWhole(ctx, migrations); err != nil {
		return nil, db.openError(err)
	}
	if _, err := db.CheckContext(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *DB) openLastWhole(ctx context.Context, steps []migration) error {
	format, err := db.openInspected(latestFormat(steps))
	if err != nil {
		return err
	}
	// The caller names the file in an error, so View need not.
	view := func(step func(*Tx) error) error { return guard(func() error { return db.view(step) }) }
	if err := (checker{ctx, view}).pages(); err != nil {
		return errors.Join(err, db.bolt.Close())
	}
	if err := db.switchToCopy(); err != nil || format == latestFormat(steps) {
		return err
	}
	return db.migrate(format, steps)
}
