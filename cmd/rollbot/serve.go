package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"rollbot/internal/config"
	"rollbot/internal/referee"
	"rollbot/storage"
)

type serveCommand struct {
	networkFlags
	DB         string `name:"db" placeholder:"FILE" help:"The database (default: rollbot.db)."`
	Config     string `placeholder:"FILE" help:"A config file. The other flags override it."`
	Web        string `placeholder:"ADDRESS" help:"Serve the live boards and recaps at this port of loopback, or at HOST:PORT."`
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
	if s.Web != "" {
		if c.Web.Listen, err = config.ParseListen(s.Web); err != nil {
			return fmt.Errorf("--web: %w", err)
		}
	}
	db, err := storage.Open(c.DB, storage.Durable)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	options := refereeOptions(c)
	options.Throttle = !s.NoThrottle
	var web site
	if c.Web.Listen != "" {
		if web, err = openSite(ctx, c.Web); err != nil {
			return err
		}
		options.WebURL = web.url
	} else if c.Web.URL != "" {
		options.Log.Warn("the web server is off, as [web] has a url but no listen")
	}
	ref := referee.New(db, options)
	networks, err := transports(c, ref, options.Throttle, options.Log)
	if err != nil {
		return err
	}

	held := holder{db, ref}
	defer held.listen(ctx, c.DB, options.Log)()
	if web.listener != nil {
		defer web.serve(ctx, held, time.Now, options.Log).Close()
		options.Log.Info("serving boards", "listen", web.listener.Addr(), "url", web.url)
	}

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal then stops us at once.
	options.Log.Info("starting", "db", c.DB)
	ref.Serve(ctx, networks...)
	options.Log.Info("stopped")
	return nil
}
