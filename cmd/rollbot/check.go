package main

import (
	"context"
	"fmt"
	"time"

	"rollbot/internal/control"
	"rollbot/internal/journal"
	"rollbot/rounds"
	"rollbot/storage"
)

type checkCommand struct {
	databaseFlags
}

var checkTask = task[struct{}]{"check", func(ctx context.Context, h holder, _ struct{}, _ control.Output) (string, error) {
	if err := h.db.CheckPath(); err != nil {
		return "", err
	}
	records, err := h.db.CheckContext(ctx)
	if err != nil {
		return "", err
	}
	var tables []storage.Table
	if err := h.db.View(func(tx *storage.Tx) (err error) { tables, err = tx.Tables(); return err }); err != nil {
		return "", err
	}
	entries := 0
	for _, table := range tables {
		count, err := checkEntries(ctx, h.db, table)
		entries += count
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%s, %s, %d in the journal", rounds.Count(len(tables), "table"), rounds.Count(records, "record"), entries), h.referee.Check(time.Now())
}}

func checkEntries(ctx context.Context, db *storage.DB, table storage.Table) (count int, err error) {
	var first uint64
	if err := db.View(func(tx *storage.Tx) (err error) { first, err = tx.FirstEntry(table.ID); return err }); err != nil {
		return 0, err
	}
	for entry, err := range journal.Entries(db, table.ID, first) {
		number := first + uint64(count)
		count++
		if err == nil && (entry.Number != number || entry.Table != table.ID) {
			err = fmt.Errorf("it calls itself entry %d of table %d", entry.Number, entry.Table)
		}
		if err != nil {
			return 0, fmt.Errorf("%s %s, entry %d: %w", table.Network, table.Room, number, err)
		}
		if ctx.Err() != nil {
			break
		}
	}
	return count, ctx.Err()
}

func (k *checkCommand) Run(ctx context.Context) error {
	c, err := k.load()
	if err != nil {
		return err
	}
	found, err := checkTask.do(ctx, c, struct{}{}, control.Output{})
	if err != nil {
		return fmt.Errorf("%s fails the check:\n%w", c.DB, err)
	}
	_, err = fmt.Printf("%s is sound: %s.\n", c.DB, found)
	return err
}
