package storage

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

type bucket int

const (
	metaBucket bucket = iota
	roomsBucket
	tablesBucket
	recordsBucket
	notesBucket
	undoBucket
	journalBucket
	headsBucket
	pagesBucket
	deadlinesBucket
	wakesBucket
	bucketCount
)

// String returns the bucket's name in the file.
func (b bucket) String() string {
	return [bucketCount]string{"meta", "rooms", "tables", "records", "notes", "undo", "journal", "heads", "pages", "deadlines", "wakes"}[b]
}

// versionKey holds decimal text with no checksum, so that every version of
// the program can read it.
var versionKey = []byte("format")

var errForeign = errors.New("not a rollbot database")

// create builds the file under another name, since power loss during bbolt's
// first write would leave a corrupt one.
func create(path string, mode Mode, format int) error {
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := draft.Close(); err != nil {
		return err
	}

	file, err := bolt.Open(draft.Name(), 0o600, &bolt.Options{NoSync: mode == Scratch})
	if err != nil {
		return err
	}
	if err := errors.Join(file.Update(func(tx *bolt.Tx) error { return layOut(tx, format) }), file.Close()); err != nil {
		return err
	}

	// Unlike a rename, a link cannot replace a file that a rival just made.
	// Not every file system has links, though.
	if err := os.Link(draft.Name(), path); err != nil && !errors.Is(err, os.ErrExist) {
		if err := os.Rename(draft.Name(), path); err != nil {
			return err
		}
	}
	syncFolderOf(path)
	return nil
}

// syncFolderOf makes a new name last, where the system allows that.
func syncFolderOf(path string) {
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // Windows cannot sync a folder.
		_ = folder.Close()
	}
}

func layOut(tx *bolt.Tx, format int) error {
	for name := range bucketCount {
		if _, err := tx.CreateBucket([]byte(name.String())); err != nil {
			return err
		}
	}
	return setFormat(tx, format)
}

func setFormat(tx *bolt.Tx, format int) error {
	return tx.Bucket([]byte(metaBucket.String())).Put(versionKey, []byte(strconv.Itoa(format)))
}

// openInspected opens the file read-only, if it is one that we can use, and
// returns its format.
func (db *DB) openInspected(latest int) (format int, err error) {
	info, err := os.Stat(db.path)
	switch {
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular():
		return 0, errors.New("is a folder or a device, not a file")
	case info.Size() == 0:
		return 0, errors.New("the file is empty; restore a backup, or delete it to start afresh")
	}

	// The lock comes first, so that nobody writes the headers as they are read.
	err = db.openBolt(db.path, bolt.Options{ReadOnly: true})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return 0, err
	}
	if err != nil {
		return 0, cmp.Or(checkHeaders(db.path, db.torn), err)
	}
	err = checkHeaders(db.path, db.torn)
	if err == nil {
		err = guard(func() error {
			return db.view(func(tx *Tx) (err error) {
				format, err = inspect(tx, latest)
				return err
			})
		})
	}
	if err != nil {
		return 0, errors.Join(err, db.bolt.Close())
	}
	return format, nil
}

func inspect(tx *Tx, latest int) (format int, err error) {
	small := tx.Size() <= checkedAtOpening
	if err := checkTree(tx, small); err != nil {
		return 0, err
	}
	meta := tx.bolt.Bucket([]byte(metaBucket.String()))
	if meta == nil {
		return 0, errForeign
	}
	format, err = strconv.Atoi(string(meta.Get(versionKey)))
	switch {
	case err != nil || format < 1:
		return 0, errForeign
	case format > latest:
		return 0, fmt.Errorf("written by a newer rollbot (format %d; this one reads up to %d); upgrade rollbot", format, latest)
	case format < latest:
		return format, nil
	}
	for name := range bucketCount {
		if tx.bolt.Bucket([]byte(name.String())) == nil {
			return 0, damagef("its %s are missing", name)
		}
	}
	// A reader is let in past a bad record, to save what it can.
	if small && tx.db.mode != ReadOnly {
		_, err = checkerWithin(tx).contents()
	}
	return format, err
}
