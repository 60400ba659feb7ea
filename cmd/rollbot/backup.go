package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/term"

	"rollbot/internal/config"
	"rollbot/internal/control"
	"rollbot/internal/referee"
	"rollbot/storage"
)

type backupCommand struct {
	databaseFlags
	Output    string `short:"o" required:"" placeholder:"COPY" help:"Write to this file, or into this folder; - is standard output."`
	LastWhole bool   `help:"Copy the last whole state of a file whose first or second page is torn, with fresh seeds."`
}

var backupTask = task[struct{}]{kind: "backup", run: writeBackup}

func writeBackup(ctx context.Context, h holder, _ struct{}, out control.Output) (string, error) {
	return "", h.db.Backup(ctx, out)
}

func (b *backupCommand) Run(ctx context.Context) error {
	c, err := b.loadToWrite(b.Output)
	switch {
	case err != nil:
		return err
	case b.Output == "" || b.Output == "-" && term.IsTerminal(int(os.Stdout.Fd())):
		return errors.New("a backup is no text for a terminal; give -o a file")
	case inUse(b.Output):
		return fmt.Errorf("%s %w; choose another file for -o", b.Output, storage.ErrInUse)
	}

	var report string
	err = interruptible(ctx, "backup", func(ctx context.Context) error {
		return destination{path: b.Output, db: c.DB, private: true}.write(func(out io.Writer) (name string, err error) {
			if b.LastWhole {
				report, err = copyLastWhole(ctx, c, out)
			} else {
				_, err = backupTask.do(ctx, c, struct{}{}, control.Output{Writer: out})
			}
			return backupName(c.DB, time.Now()), err
		})
	})
	if err == nil {
		fmt.Fprint(os.Stderr, report) // Standard output may hold the copy, or its path.
	}
	return err
}

// inUse reports whether a path is the database of a running rollbot, which
// would play on in a file with no name.
func inUse(path string) bool {
	db, err := storage.Open(path, storage.ReadOnly)
	if err == nil {
		_ = db.Close() // Nothing was written.
	}
	return errors.Is(err, storage.ErrInUse)
}

// backupPattern is the name of a database's backups, with a time between the two parts.
func backupPattern(db string) (prefix, suffix string) {
	return strings.TrimSuffix(filepath.Base(db), filepath.Ext(db)) + "-", ".db"
}

// backupTime sorts as time does, and has no colon for Windows to refuse.
const backupTime = "20060102T150405Z"

func backupName(db string, at time.Time) string {
	prefix, suffix := backupPattern(db)
	return prefix + at.UTC().Format(backupTime) + suffix
}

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

func backUp(ctx context.Context, db *storage.DB, from, to string) error {
	fill := func(out io.Writer) (string, error) { return "", db.Backup(ctx, out) }
	return destination{path: to, db: from, private: true}.write(fill)
}
