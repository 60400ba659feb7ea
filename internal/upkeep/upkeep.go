// Package upkeep is what an operator does to a whole database: moving and deleting
// tables, forgetting a person, and pruning what is old. Each is whole or nothing.
package upkeep

import (
	"cmp"
	"context"
	"encoding/json"

	"rollbot/internal/notes"
	"rollbot/storage"
)

// Job is one piece of upkeep on a database, which may be played at meanwhile.
type Job struct {
	DB *storage.DB
	// Alone runs work while nothing else writes, and has the writer forget what it had read.
	Alone func(work func() error) error
	// Backup is called once the job is known to be possible, before anything changes.
	Backup func() error
	// DryRun reports what would be done, and changes nothing.
	DryRun bool
}

func (j Job) backUp() error {
	if j.DryRun {
		return nil
	}
	return j.Backup()
}

// rewrite backs the database up, and replaces it with an edited copy.
func (j Job) rewrite(ctx context.Context, edit storage.Edit) error {
	if err := j.backUp(); err != nil {
		return err
	}
	edit.Alone, edit.DryRun = j.Alone, j.DryRun
	return j.DB.Rewrite(ctx, edit)
}

// read runs look on the database's notes, in one transaction.
func read(db *storage.DB, look func(*storage.Tx, *notes.Book) error) error {
	return db.View(func(tx *storage.Tx) error {
		book := notes.Open(tx, nil)
		return cmp.Or(look(tx, &book), book.Damage())
	})
}

// editJSON returns a stored value as change leaves it.
func editJSON[T any](data []byte, change func(*T)) ([]byte, error) {
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		return nil, err
	}
	change(&value)
	return json.Marshal(value)
}
