package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"rollbot/internal/control"
	"rollbot/internal/sidefile"
	"rollbot/internal/upkeep"
)

type changeRequest[A any] struct {
	Args   A
	DryRun bool
	// daily is set if the backup is to replace the last one, or they would fill the disk.
	daily bool
}

// changeWork alters a whole database.
type changeWork[A any] func(context.Context, upkeep.Job, holder, A) (string, error)

// newChange returns the task that does some work after a backup.
func newChange[A any](name string, work changeWork[A]) task[changeRequest[A]] {
	return task[changeRequest[A]]{
		kind: control.Kind[changeRequest[A]](name),
		run: func(ctx context.Context, h holder, request changeRequest[A], _ control.Output) (string, error) {
			return work.run(ctx, h, name, request)
		},
		writes: func(request changeRequest[A], exists bool) bool { return exists && !request.DryRun },
	}
}

func (w changeWork[A]) run(ctx context.Context, h holder, name string, request changeRequest[A]) (string, error) {
	if h.opened == byPlay {
		return "", errors.New("rollbot play has the database open; leave it first")
	}
	if !request.daily {
		name += time.Now().UTC().Format("-20060102T150405.000Z") // Two changes in a row must not share a backup.
	}
	prefix, suffix := backupPattern(h.config.DB)
	folder := cmp.Or(h.config.Backup.Folder, filepath.Dir(h.config.DB))
	backup, backedUp := filepath.Join(folder, prefix+"before-"+name+suffix), false
	job := upkeep.Job{DB: h.db, DryRun: request.DryRun, Alone: func(work func() error) error { return work() }}
	if h.opened == byDaemon {
		job.Alone = func(work func() error) error { return h.referee.Alone(ctx, work) }
	}
	job.Backup = func() error {
		backedUp = true
		return cmp.Or(sidefile.MakeFolder(filepath.Dir(backup), h.config.DB), backUp(ctx, h.db, h.config.DB, backup))
	}
	report, err := w(ctx, job, h, request.Args)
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

func runChange[A any](ctx context.Context, change task[changeRequest[A]], flags changeFlags, args A) error {
	return interruptible(ctx, string(change.kind), func(ctx context.Context) error {
		return change.print(ctx, flags.databaseFlags, changeRequest[A]{Args: args, DryRun: flags.DryRun})
	})
}
