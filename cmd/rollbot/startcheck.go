package main

import (
	"context"
	"log/slog"
	"time"

	"rollbot/internal/monitor"
	"rollbot/storage"
)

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
