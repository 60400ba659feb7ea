package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"rollbot/internal/control"
	"rollbot/internal/journal"
	"rollbot/internal/monitor"
	"rollbot/internal/upkeep"
	"rollbot/rounds"
	"rollbot/storage"
)

type checkCommand struct {
	databaseFlags
}

var checkTask = task[struct{}]{kind: "check", run: checkDatabase}

func checkDatabase(ctx context.Context, h holder, _ struct{}, _ control.Output) (string, error) {
	if err := h.db.CheckPath(); err != nil {
		return "", err
	}
	records, err := h.db.CheckContext(ctx)
	if err != nil {
		return "", err
	}
	tables, err := upkeep.Tables(h.db)
	if err != nil {
		return "", err
	}
	entries := 0
	for _, table := range tables {
		number := table.First
		for entry, err := range journal.Entries(h.db, table.ID, table.First) {
			if err == nil && (entry.Number != number || entry.Table != table.ID) {
				err = fmt.Errorf("it calls itself entry %d of table %d", entry.Number, entry.Table)
			}
			if err != nil {
				return "", fmt.Errorf("%s %s, entry %d: %w", table.Network, table.Room, number, err)
			}
			if err := ctx.Err(); err != nil {
				return "", err
			}
			number, entries = number+1, entries+1
		}
	}
	counts := rounds.Count(len(tables), "table") + ", " + rounds.Count(records, "record")
	return fmt.Sprintf("%s, %d in the journal", counts, entries), h.referee.Check(time.Now())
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

// checkAfterStart reads the whole database while play goes on, since only a
// small one is checked as it is opened.
func checkAfterStart(ctx context.Context, db *storage.DB, watcher *monitor.Monitor, log *slog.Logger) {
	began := time.Now()
	records, err := db.CheckContext(ctx)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		watcher.NoteDamage(err)
		log.Error("the database fails its check", "error", err)
	default:
		log.Info("the database is sound", "records", records, "took", time.Since(began).Round(time.Millisecond))
	}
}
