package main

import (
	"context"
	"errors"
	"io"
	"time"

	"rollbot/internal/config"
	"rollbot/internal/referee"
	"rollbot/storage"
)

// copyLastWhole writes a backup of a database with a torn header, and returns
// what the operator must know about it.
func copyLastWhole(ctx context.Context, c config.Config, out io.Writer) (report string, err error) {
	db, err := storage.OpenLastWhole(ctx, c.DB)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	latest, err := referee.New(db, refereeOptions(c)).Reseed()
	if err != nil {
		return "", err
	}

	kept := "Its journal is empty."
	if !latest.IsZero() {
		kept = "The last entry that it keeps is from " + latest.UTC().Format(time.RFC3339) + "."
	}
	report = "The copy holds the last whole state of " + c.DB + ". It lacks at most the last commit: the commands that were saved together last.\n" +
		kept + "\n" +
		"Every table's seed is revealed in its journal and replaced, since players may have seen dice of the lost commit.\n"
	return report, db.Backup(ctx, out)
}
