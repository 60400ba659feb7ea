package storage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// formatVersion covers the buckets below and the meaning of all that the
// layers above keep in them. docs/storage.md describes it.
const formatVersion = 1

type bucket string

const (
	metaBucket      bucket = "meta"
	roomsBucket     bucket = "rooms"
	tablesBucket    bucket = "tables"
	recordsBucket   bucket = "records"
	notesBucket     bucket = "notes"
	undoBucket      bucket = "undo"
	journalBucket   bucket = "journal"
	headsBucket     bucket = "heads"
	pagesBucket     bucket = "pages"
	deadlinesBucket bucket = "deadlines"
	wakesBucket     bucket = "wakes"
)

var buckets = []bucket{
	metaBucket, roomsBucket, tablesBucket, recordsBucket, notesBucket, undoBucket,
	journalBucket, headsBucket, pagesBucket, deadlinesBucket, wakesBucket,
}

// versionKey holds decimal text with no checksum, so that every version of
// the program can read it.
var versionKey = []byte("format")

var errForeign = errors.New("not a rollbot database")

// create builds the file under another name, since power loss during bbolt's
// first write would leave a corrupt one.
func create(path string, mode Mode) error {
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
	if err := errors.Join(file.Update(layOut), file.Close()); err != nil {
		return err
	}

	// Unlike a rename, a link cannot replace a file that a rival just made.
	// Not every file system has links, though.
	if err := os.Link(draft.Name(), path); err != nil && !errors.Is(err, os.ErrExist) {
		if err := os.Rename(draft.Name(), path); err != nil {
			return err
		}
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // Windows cannot sync a folder.
		return folder.Close()
	}
	return nil
}

func layOut(tx *bolt.Tx) error {
	for _, name := range buckets {
		if _, err := tx.CreateBucket([]byte(name)); err != nil {
			return err
		}
	}
	return tx.Bucket([]byte(metaBucket)).Put(versionKey, []byte(strconv.Itoa(formatVersion)))
}

// openInspected opens the file read-only, if it is one that we can use.
func openInspected(path string) (*bolt.DB, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("is a folder, not a file")
	case info.Size() == 0:
		return nil, errors.New("the file is empty; restore a backup, or delete it to start afresh")
	}

	file, err := openGuarded(path, &bolt.Options{Timeout: lockPatience, ReadOnly: true})
	if errors.Is(err, bolterrors.ErrInvalid) || errors.Is(err, bolterrors.ErrVersionMismatch) {
		return nil, errForeign
	}
	if err != nil {
		return nil, err
	}
	err = guard(func() error {
		return file.View(func(tx *bolt.Tx) error { return inspect(tx, info.Size()) })
	})
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func inspect(tx *bolt.Tx, fileSize int64) error {
	if tx.Size() > fileSize {
		return fmt.Errorf("the file is cut short (%d of %d bytes); restore a backup", fileSize, tx.Size())
	}
	meta := tx.Bucket([]byte(metaBucket))
	if meta == nil {
		return errForeign
	}
	version, err := strconv.Atoi(string(meta.Get(versionKey)))
	if err != nil {
		return errForeign
	}
	if version > formatVersion {
		return fmt.Errorf("written by a newer rollbot (format %d; this one reads up to %d); upgrade rollbot", version, formatVersion)
	}
	for _, name := range buckets {
		if tx.Bucket([]byte(name)) == nil {
			return fmt.Errorf("%w: its %s are missing", errDamaged, name)
		}
	}
	return nil
}

func openGuarded(path string, options *bolt.Options) (file *bolt.DB, err error) {
	err = guard(func() error {
		file, err = bolt.Open(path, 0o600, options)
		return err
	})
	return file, err
}

// guard turns the panics and memory faults with which bbolt meets a damaged
// file into an error.
func guard(fn func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%v); restore a backup", errDamaged, cause)
		}
	}()
	return fn()
}
