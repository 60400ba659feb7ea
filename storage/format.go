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

	"rollbot/internal/sidefile"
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
	draft, err := sidefile.Draft(filepath.Dir(path), path, 0o600)
	if err != nil {
		return err
	}
	defer sidefile.Discard(draft)
	file, err := bolt.Open(draft.Name(), 0o600, draftOptions(draft, mode != Scratch))
	if err != nil {
		return err
	}
	if err := file.Update(func(tx *bolt.Tx) error { return layOut(tx, format) }); err != nil {
		return errors.Join(err, file.Close())
	}

	// Unlike a rename, a link cannot replace a file that a rival just made.
	// Not every file system has links, though.
	unlinked := os.Link(draft.Name(), path)
	err = file.Close()
	if err == nil && unlinked != nil && !errors.Is(unlinked, os.ErrExist) {
		err = os.Rename(draft.Name(), path)
	}
	sidefile.SyncFolderOf(path)
	return err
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
	if err := checkHeaders(db.path, db.torn); err != nil {
		return 0, errors.Join(err, db.bolt.Close())
	}
	return db.inspectWith(inspect, latest)
}

// inspectWith returns the format that look finds, or closes the file.
func (db *DB) inspectWith(look func(tx *Tx, latest int) (int, error), latest int) (format int, err error) {
	err = guard(func() error {
		return db.view(func(tx *Tx) (err error) {
			format, err = look(tx, latest)
			return err
		})
	})
	if err != nil {
		return 0, errors.Join(err, db.bolt.Close())
	}
	return format, nil
}

func readFormat(tx *Tx, latest int) (int, error) {
	meta := tx.bolt.Bucket([]byte(metaBucket.String()))
	if meta == nil {
		return 0, errForeign
	}
	format, err := strconv.Atoi(string(meta.Get(versionKey)))
	switch {
	case err != nil || format < 1:
		return 0, errForeign
	case format > latest:
		return 0, fmt.Errorf("written by a newer rollbot (format %d; this one reads up to %d); upgrade rollbot", format, latest)
	}
	return format, nil
}

func inspect(tx *Tx, latest int) (format int, err error) {
	small := tx.Size() <= checkedAtOpening
	if err := checkTree(tx, small); err != nil {
		return 0, err
	}
	if format, err = readFormat(tx, latest); err != nil || format < latest {
		return format, err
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
