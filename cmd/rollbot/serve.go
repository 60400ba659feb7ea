package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"rollbot/internal/referee"
	"rollbot/storage"
)

type serveCommand struct {
	networkFlags
	DB         string `name:"db" placeholder:"FILE" help:"The database (default: rollbot.db)."`
	Config     string `placeholder:"FILE" help:"A config file. The other flags override it."`
	NoThrottle bool   `help:"Turn off pacing and the per-person limit, for a server of your own."`
}

func (s *serveCommand) Run(ctx context.Context) (err error) {
	c, err := loadConfig(s.Config)
	if err != nil {
		return err
	}
	c.DB = cmp.Or(s.DB, c.DB)
	if err := s.override(&c); err != nil {
		return err
	}
	db, err := storage.Open(c.DB, storage.Durable)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	options := refereeOptions(c)
	options.Throttle = !s.NoThrottle
	ref := referee.New(db, options)
	networks, err := transports(c, ref, options.Throttle, options.Log)
	if err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal then stops us at once.
	options.Log.Info("starting", "db", c.DB)
	ref.Serve(ctx, networks...)
	options.Log.Info("stopped")
	return nil
}
