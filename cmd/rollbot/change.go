package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"rollbot/internal/config"
	"rollbot/internal/control"
	"rollbot/internal/referee"
	"rollbot/internal/sidefile"
	"rollbot/internal/upkeep"
	"rollbot/storage"
)

// change is work that alters a whole database, which is the same whether a daemon holds it or not.
type change[A any] struct {
	name string
	work func(context.Context, upkeep.Job, holder, A) (string, error)
}

type changeRequest[A any] struct {
	Args   A
	DryRun bool
}

func (c change[A]) kind() control.Kind[changeRequest[A]] {
	return control.Kind[changeRequest[A]](c.name)
}

// run makes a backup first, whose name ends in stamp.
func (c change[A]) run(ctx context.Context, h holder, request changeRequest[A], stamp string) (string, error) {
	prefix, suffix := backupPattern(h.config.DB)
	folder := cmp.Or(h.config.Backup.Folder, filepath.Dir(h.config.DB))
	backup, backedUp := filepath.Join(folder, prefix+"before-"+c.name+stamp+suffix), false
	job := upkeep.Job{DB: h.db, DryRun: request.DryRun, Alone: func(work func() error) error { return work() }}
	if h.serving {
		job.Alone = func(work func() error) error { return h.referee.Alone(ctx, work) }
	}
	job.Backup = func() error {
		backedUp = true
		return cmp.Or(sidefile.MakeFolder(filepath.Dir(backup), h.config.DB), backUp(ctx, h.db, h.config.DB, backup))
	}
	report, err := c.work(ctx, job, h, request.Args)
	switch {
	case err != nil:
		return "", err
	case request.DryRun:
		return report + "\nThat was a dry run: nothing was changed.", nil
	case backedUp:
		return report + "\nThe database as it was is in " + backup, nil
	}
	return report, nil
}

func backUp(ctx context.Context, db *storage.DB, from, to string) error {
	fill := func(out io.Writer) (string, error) { return "", db.Backup(ctx, out) }
	return destination{path: to, db: from, private: true}.write(fill)
}

// stampNow is fine enough that two changes in a row do not share a backup.
func stampNow() string {
	return "-" + time.Now().UTC().Format("20060102T150405.000Z")
}

func (c change[A]) handler(h holder) control.Handler {
	return control.Handle(c.kind(), func(ctx context.Context, request changeRequest[A], _ control.Output) (string, error) {
		if !h.serving {
			return "", errors.New("rollbot play has the database open; leave it first")
		}
		return c.run(ctx, h, request, stampNow())
	})
}

// do asks the daemon, or opens the file if there is none, and prints the report.
func (c change[A]) do(ctx context.Context, flags changeFlags, args A) error {
	settings, err := flags.load()
	if err != nil {
		return err
	}
	return interruptible(ctx, c.name, func(ctx context.Context) error {
		request := changeRequest[A]{args, flags.DryRun}
		report, err := control.Call(ctx, settings.DB, c.kind(), request, control.Output{})
		if errors.Is(err, control.ErrNoAnswer) {
			report, err = c.directly(ctx, settings, request)
		}
		if err == nil {
			fmt.Println(report)
		}
		return err
	})
}

func (c change[A]) directly(ctx context.Context, settings config.Config, request changeRequest[A]) (report string, err error) {
	mode := storage.Durable
	if _, missing := os.Stat(settings.DB); request.DryRun || missing != nil {
		mode = storage.ReadOnly // It makes no file.
	}
	db, err := storage.Open(settings.DB, mode)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	h := holder{db: db, config: settings, referee: referee.New(db, refereeOptions(settings))}
	return c.run(ctx, h, request, stampNow())
}
