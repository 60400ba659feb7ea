package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"rollbot/internal/config"
	"rollbot/internal/control"
	"rollbot/internal/referee"
	"rollbot/storage"
)

// holder is an open database, with a referee for what needs its rules. Tasks run
// beside the goroutine that writes, so they change it only through that referee.
type holder struct {
	db      *storage.DB
	referee *referee.Referee
	config  config.Config
	opened  opener
}

// opener is what has a database open.
type opener int

const (
	byCommand opener = iota
	byPlay
	// byDaemon means that the referee is serving, and can pause for a change.
	byDaemon
)

// listen lets other processes have their tasks done on the database at path,
// until stop is called. Play can go on without that, so a failure is only logged.
func (h holder) listen(ctx context.Context, path string, log *slog.Logger, more ...control.Handler) (stop func()) {
	server, err := control.Listen(ctx, path, append(more,
		exportTask.handler(h), standingsTask.handler(h), backupTask.handler(h), checkTask.handler(h), listTablesTask.handler(h),
		sheetsExportTask.handler(h), sheetsImportTask.handler(h), systemLoadTask.handler(h),
		moveChange.handler(h), deleteChange.handler(h), forgetChange.handler(h), pruneChange.handler(h),
	)...)
	if err != nil {
		log.Warn("other commands cannot reach the database until this one stops", "error", err)
		return func() {}
	}
	return func() {
		if err := server.Close(); err != nil {
			log.Warn("closing the control socket", "error", err)
		}
	}
}

// task is work on a database, which is the same whether a daemon holds it or not.
type task[A any] struct {
	kind control.Kind[A]
	run  func(context.Context, holder, A, control.Output) (string, error)
	// writes, if set, says whether to open the file for writing, which makes it if it does not exist.
	writes func(args A, exists bool) bool
}

func (t task[A]) handler(h holder) control.Handler {
	return control.Handle(t.kind, func(ctx context.Context, args A, out control.Output) (string, error) {
		return t.run(ctx, h, args, out)
	})
}

// do asks the daemon, or opens the file if there is none.
func (t task[A]) do(ctx context.Context, c config.Config, args A, out control.Output) (result string, err error) {
	result, unanswered := control.Call(ctx, c.DB, t.kind, args, out)
	if !errors.Is(unanswered, control.ErrNoAnswer) {
		return result, unanswered
	}
	mode := storage.ReadOnly
	if _, err := os.Stat(c.DB); t.writes != nil && t.writes(args, err == nil) {
		mode = storage.Durable
	}
	db, err := storage.Open(c.DB, mode)
	if errors.Is(err, storage.ErrInUse) {
		return "", fmt.Errorf("%s %w, and %w; try again as the user who runs it, or stop it",
			c.DB, storage.ErrInUse, unanswered)
	}
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	return t.run(ctx, holder{db, referee.New(db, refereeOptions(c)), c, byCommand}, args, out)
}

// print does the task on the database that some flags name, and prints its output and its result.
func (t task[A]) print(ctx context.Context, flags databaseFlags, args A) error {
	c, err := flags.load()
	if err != nil {
		return err
	}
	result, err := t.do(ctx, c, args, control.Output{Writer: os.Stdout})
	if err == nil && result != "" {
		fmt.Println(result)
	}
	return err
}

// databaseFlags name the database of a task.
type databaseFlags struct {
	DB     string `name:"db" placeholder:"FILE" help:"The database (default: rollbot.db). Its daemon may be running."`
	Config string `placeholder:"FILE" help:"Take the database's path from this config file."`
}

func (f databaseFlags) load() (config.Config, error) {
	c, err := loadConfig(f.Config)
	c.DB = cmp.Or(f.DB, c.DB)
	return c, err
}

// loadToWrite is load for a command with -o, which must not name the database.
func (f databaseFlags) loadToWrite(output string) (config.Config, error) {
	c, err := f.load()
	if err == nil && sameFile(c.DB, output) {
		err = fmt.Errorf("%s is the database itself; choose another file for -o", output)
	}
	return c, err
}

// interruptible runs work that writes a file, and on an interrupt leaves it time
// to remove its draft.
func interruptible(ctx context.Context, what string, work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("the %s was interrupted", what)
	}
	return err
}
