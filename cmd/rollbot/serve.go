package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"rollbot/internal/config"
	"rollbot/internal/monitor"
	"rollbot/internal/referee"
	"rollbot/storage"
)

type serveCommand struct {
	networkFlags
	DB         string `name:"db" placeholder:"FILE" help:"The database (default: rollbot.db)."`
	Config     string `placeholder:"FILE" help:"A config file. The other flags override it."`
	Web        string `placeholder:"ADDRESS" help:"Serve the pages at this port of loopback, or at HOST:PORT. With no chat network, host tables there."`
	Monitor    string `placeholder:"ADDRESS" help:"Serve /healthz and /metrics at this port of loopback, or at HOST:PORT."`
	NoThrottle bool   `help:"Turn off pacing and the per-person limit, for a server of your own."`
}

func (s *serveCommand) load() (config.Config, error) {
	c, err := loadConfig(s.Config)
	if err != nil {
		return c, err
	}
	c.DB = cmp.Or(s.DB, c.DB)
	if err := overrideValue(&c.Web.Listen, "--web", s.Web, config.ParseListen); err != nil {
		return c, err
	}
	err = errors.Join(
		s.override(&c),
		overrideValue(&c.Monitor.Listen, "--monitor", s.Monitor, config.ParseListen),
	)
	return c, err
}

func (s *serveCommand) Run(ctx context.Context) (err error) {
	c, err := s.load()
	if err != nil {
		return err
	}
	db, err := storage.Open(c.DB, storage.Durable)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	options, watcher := refereeOptions(c), monitor.New()
	options.Throttle, options.Observe = !s.NoThrottle, watcher.Observe
	var pages *site
	if c.Web.Listen != "" {
		if pages, err = openSite(ctx, c.Web, &options); err != nil {
			return err
		}
	}
	ref, log := referee.New(db, options), options.Log
	networks, err := transports(c, ref, options.Throttle, log)
	if err != nil {
		return err
	}

	// Until here a signal simply kills us. From here it also cuts short the tasks and the viewers.
	ctx = untilSignal(ctx, log)
	held := holder{db: db, referee: ref, serving: true}
	defer held.listen(ctx, c.DB, log)()
	if c.Monitor.Listen != "" {
		watcher.Watch(db, ref.Queued, networks)
		server, err := serveMonitor(ctx, c.Monitor.Listen, watcher, log)
		if err != nil {
			return err
		}
		defer server.Close()
	}
	if pages != nil {
		server, hosting, err := pages.serveBeside(ctx, ref, len(networks) == 0)
		if err != nil {
			return err
		}
		defer server.Close()
		networks = append(slices.Clip(networks), hosting)
	}

	log.Info("starting", "build", describeBuild(), "db", c.DB)
	var upkeep sync.WaitGroup
	upkeep.Go(func() { manageMemory(ctx) })
	upkeep.Go(func() { checkAfterStart(ctx, db, watcher, log) })
	if c.Backup.Folder != "" {
		upkeep.Go(func() { rotation{c.Backup, db, c.DB, log}.run(ctx) })
	}
	ref.Serve(ctx, networks...)
	upkeep.Wait()
	log.Info("stopped")
	return nil
}

func serveMonitor(ctx context.Context, address string, watcher *monitor.Monitor, log *slog.Logger) (*http.Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("the monitor cannot start: %w", err)
	}
	const patience = 10 * time.Second
	server := &http.Server{Handler: watcher.Handler(), ReadTimeout: patience, WriteTimeout: patience}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("the monitor has stopped", "error", err)
		}
	}()
	log.Info("serving health and metrics", "listen", listener.Addr().String())
	return server, nil
}
