package storage

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"rollbot/internal/sidefile"
)

// Edit says how Rewrite changes a database. A function that is nil changes nothing.
type Edit struct {
	// Deleted is a table that goes, with all that it has. Its id is not used again.
	Deleted TableID
	// FirstEntries holds the oldest entry to keep, for each table that is to lose some.
	FirstEntries map[TableID]uint64
	// Entry returns what stands in place of an entry. It is called for each table's in order.
	Entry func(table TableID, entry []byte) ([]byte, error)
	// Record returns what stands in place of a game's record, in an undo step too.
	Record func(table TableID, key string, value []byte) (string, []byte)
	// Label does the same for an undo step's.
	Label func(table TableID, label string) string
	// Note returns what stands in place of a note, or nil to drop it. It follows the entries.
	Note func(table TableID, space, key string, value []byte) ([]byte, error)
	// Alone runs the last part of the work, while nothing else writes. What was
	// read from the database before must not be used afterwards.
	Alone func(work func() error) error
	// DryRun makes all the calls, and changes nothing.
	DryRun bool
}

// Rewrite replaces the file with an edited copy, which holds no byte of what was
// dropped. Whenever it stops, the file is the old one or the new one, whole. Most
// of the journal is copied while play goes on, a few megabytes at a time.
func (db *DB) Rewrite(ctx context.Context, edit Edit) (err error) {
	db.rewriting.Lock()
	defer db.rewriting.Unlock()
	r := &rewriter{Edit: edit, ctx: ctx, from: db, next: map[TableID]uint64{}}
	if err := (checker{ctx, db.View}).pages(); err != nil {
		return err
	}
	if edit.DryRun {
		return cmp.Or(r.entries(), db.View(r.rest))
	}

	draft := db.rewritePath()
	defer os.Remove(draft)
	if r.to, err = Open(draft, Scratch); err != nil {
		return err
	}
	defer r.to.Close()
	// Whoever runs this may be root, and the daemon must still be able to open its file.
	if err := sidefile.MakeLike(r.to.file.File, db.file.identity); err != nil {
		return err
	}
	// The second pass takes most of what play has added during the first, and the sync most of the wait for the disk.
	if err := cmp.Or(r.entries(), r.entries(), r.to.bolt.Sync()); err != nil {
		return err
	}
	finish := func() error {
		db.writing.Lock()
		defer db.writing.Unlock()
		if err := cmp.Or(db.CheckPath(), r.entries(), db.View(r.rest)); err != nil {
			return err
		}
		return db.replaceWith(r.to)
	}
	if edit.Alone == nil {
		return finish()
	}
	return edit.Alone(finish)
}

// realPath follows links, so that one is not replaced in place of its file.
func (db *DB) realPath() string {
	if path, err := filepath.EvalSymlinks(db.path); err == nil {
		return path
	}
	return db.path
}

func (db *DB) rewritePath() string {
	return db.realPath() + ".rewrite"
}

// replaceWith moves the draft into place while both files are locked, and goes on
// in it as it is open. So no other process finds the database free at any moment.
func (db *DB) replaceWith(draft *DB) error {
	if err := draft.file.Sync(); err != nil {
		return err
	}
	db.reopening.Lock()
	defer db.reopening.Unlock()
	path := db.realPath()
	defer sidefile.SyncFolderOf(path)
	if !sidefile.RenamesOpenFiles {
		if err := cmp.Or(draft.Close(), db.Close()); err != nil {
			return err
		}
		db.unsynced = nil
		return errors.Join(os.Rename(draft.path, path), db.openAgain())
	}
	if err := os.Rename(draft.path, path); err != nil {
		return err
	}
	draft.bolt.NoSync, draft.file.path = db.bolt.NoSync, db.file.path
	// Closing the draft will close the old file.
	db.bolt, draft.bolt = draft.bolt, db.bolt
	db.file, draft.file = draft.file, db.file
	db.lastCommit, db.unsynced = commitMark{}, nil
	return nil
}

type rewriter struct {
	Edit
	ctx context.Context
	// to is nil in a dry run.
	from, to *DB
	// next holds the entry of each table that is to be copied next.
	next map[TableID]uint64

	// puts wait to be written together, and size counts their bytes.
	puts []func(*Tx) error
	size int
}

func (r *rewriter) write(size int, put func(*Tx) error) error {
	r.puts, r.size = append(r.puts, put), r.size+size+64
	if r.size < copyChunk {
		return nil
	}
	return r.flush()
}

func (r *rewriter) flush() error {
	puts := r.puts
	r.puts, r.size = nil, 0
	if err := r.ctx.Err(); err != nil || r.to == nil {
		return err
	}
	return r.to.Update(func(tx *Tx) error {
		for _, put := range puts {
			if err := put(tx); err != nil {
				return err
			}
		}
		return nil
	})
}

// entries copies those that have not been copied yet.
func (r *rewriter) entries() error {
	tables, err := fetch(r.from.View, (*Tx).Tables)
	for _, table := range tables {
		if err == nil && table.ID != r.Deleted {
			err = r.entriesOf(table.ID)
		}
	}
	return cmp.Or(err, r.flush())
}

func (r *rewriter) entriesOf(table TableID) error {
	old, err := fetch(r.from.View, func(tx *Tx) (head, error) { return tx.head(table) })
	if err == nil && r.next[table] == 0 {
		r.next[table] = max(r.FirstEntries[table], old.pruned+1)
		if pruned := r.next[table] - 1; pruned > 0 {
			emptied := head{pruned, 0, pruned}.encode()
			err = r.write(0, func(tx *Tx) error { return tx.put(headsBucket, table.key(), emptied) })
		}
	}
	if err != nil {
		return err
	}
	for entry, err := range r.from.Journal(table, r.next[table]) {
		if err == nil && r.Entry != nil {
			entry, err = r.Entry(table, entry)
		}
		if err == nil {
			err = r.write(len(entry), func(tx *Tx) error { return tx.Append(table, entry) })
		}
		r.next[table]++
		// A table that is played at would otherwise never end.
		if err != nil || r.next[table] > old.count {
			return err
		}
	}
	return nil
}

// rest copies all but the journal.
func (r *rewriter) rest(from *Tx) error {
	tables := from.bucket(roomsBucket).Sequence()
	err := r.write(0, func(tx *Tx) error { return tx.bucket(roomsBucket).SetSequence(tables) })
	buckets := []bucket{roomsBucket, tablesBucket, recordsBucket, notesBucket, undoBucket, deadlinesBucket, wakesBucket}
	for _, name := range buckets {
		err = cmp.Or(err, from.bucket(name).ForEach(func(key, sealed []byte) error {
			value, err := unseal(name, key, sealed)
			if err == nil {
				key, value, err = r.row(name, key, value)
			}
			if err != nil || key == nil {
				return err
			}
			return r.write(len(key)+len(value), func(tx *Tx) error { return tx.put(name, key, value) })
		}))
	}
	return cmp.Or(err, r.flush())
}

// row returns what stands in place of a key and its value. The key is nil if nothing does.
func (r *rewriter) row(name bucket, key, value []byte) (newKey, newValue []byte, err error) {
	owner := key
	switch name {
	case roomsBucket:
		owner = value
	case deadlinesBucket:
		owner = key[timeSize:]
	}
	table := TableID(binary.BigEndian.Uint32(owner))
	space, rest, _ := strings.Cut(string(owner[4:]), "/")
	switch deleted := table == r.Deleted && table != Everywhere; {
	case deleted && name == tablesBucket:
		return key, roomKey("", ""), nil
	case deleted:
		return nil, nil, nil
	case name == recordsBucket && r.Record != nil:
		rest, value = r.Record(table, rest, value)
		if value == nil {
			return nil, nil, nil
		}
		key = append(table.key(), space+"/"+rest...)
	case name == undoBucket && r.Record != nil && rest != boundsKey:
		value = r.step(table, value)
	case name == notesBucket && r.Note != nil:
		value, err = r.Note(table, space, rest, value)
		if value == nil {
			return nil, nil, err
		}
	}
	return key, value, err
}

func (r *rewriter) step(table TableID, stored []byte) []byte {
	step, fields := decodeStep(stored)
	if r.Label != nil {
		step.Label = r.Label(table, step.Label)
	}
	edited := step.encode()
	for key, value := range records(fields) {
		key, value = r.Record(table, key, value)
		edited = appendField(appendField(edited, []byte(key)), value)
	}
	return edited
}
