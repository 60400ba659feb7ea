package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"rollbot/internal/config"
	"rollbot/internal/sidefile"
	"rollbot/storage"
)

// rotation makes scheduled backups. The files in its folder are its only
// state, so a restart neither skips one nor makes an extra.
type rotation struct {
	config.Backup
	db   *storage.DB
	path string
	log  *slog.Logger
}

// lookAgainAfter also paces the tries after a failure. Timers do not notice a
// machine that sleeps.
const lookAgainAfter = 10 * time.Minute

func (r rotation) run(ctx context.Context) {
	sidefile.Sweep(r.Folder)
	for wait := time.Duration(0); sleep(ctx, min(wait, lookAgainAfter)); {
		var err error
		if wait, err = r.step(ctx, time.Now()); err != nil && ctx.Err() == nil {
			r.log.Error("backup failed", "folder", r.Folder, "error", err)
		}
	}
}

// step makes a backup if one is due, and returns how long it is until the next.
// Old ones go only once a new one is whole.
func (r rotation) step(ctx context.Context, now time.Time) (time.Duration, error) {
	made, err := r.made(now)
	if err != nil {
		return r.Every, err
	}
	if len(made) > 0 && now.Sub(made[len(made)-1]) < r.Every {
		return r.Every - now.Sub(made[len(made)-1]), nil
	}

	err = backUp(ctx, r.db, r.path, r.file(now))
	if err != nil {
		return r.Every, err
	}
	r.log.Info("backed up", "file", r.file(now))
	for _, old := range made[:max(0, len(made)+1-r.Keep)] {
		err = errors.Join(err, os.Remove(r.file(old)))
	}
	return r.Every, err
}

func (r rotation) file(at time.Time) string {
	return filepath.Join(r.Folder, backupName(r.path, at))
}

// made returns the times of the folder's backups of this database, oldest
// first. One from the future, by a wrong clock, must not hold up the rest.
func (r rotation) made(now time.Time) (times []time.Time, err error) {
	if err := sidefile.MakeFolder(r.Folder, r.path); err != nil {
		return nil, err
	}
	files, err := os.ReadDir(r.Folder)
	prefix, suffix := backupPattern(r.path)
	for _, file := range files {
		at, unnamed := time.Parse(backupTime, strings.TrimSuffix(strings.TrimPrefix(file.Name(), prefix), suffix))
		if unnamed == nil && file.Name() == backupName(r.path, at) && !at.After(now) {
			times = append(times, at)
		}
	}
	return times, err
}
