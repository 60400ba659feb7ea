package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"rollbot/internal/config"
	"rollbot/internal/monitor"
	"rollbot/internal/referee"
	"rollbot/rounds"
	"rollbot/storage"
)

type serveCommand struct {
	config.NetworkFlags
	DB         string `name:"db" placeholder:"FILE" help:"The database (default: rollbot.db)."`
	Config     string `placeholder:"FILE" help:"A config file. The other flags override it."`
	Web        string `placeholder:"ADDRESS" help:"Serve the pages at this port of loopback, or at HOST:PORT. With no chat network, host tables there."`
	Monitor    string `placeholder:"ADDRESS" help:"Serve /healthz and /metrics at this port of loopback, or at HOST:PORT."`
	NoThrottle bool   `help:"Turn off pacing and the per-person limit, for a server of your own."`
	Check      bool   `help:"Only read the config and the flags, and say whether they are sound."`
}

func (s *serveCommand) load() (config.Config, error) {
	c, err := loadConfig(s.Config)
	if err != nil {
		return c, err
	}
	c.DB = cmp.Or(s.DB, c.DB)
	if err := config.Override(&c.Web.Listen, "--web", s.Web, config.ParseListen); err != nil {
		return c, err
	}
	err = errors.Join(
		s.Apply(&c),
		config.Override(&c.Monitor.Listen, "--monitor", s.Monitor, config.ParseListen),
	)
	return c, err
}

func (s *serveCommand) Run(ctx context.Context) (err error) {
	c, err := s.load()
	if err != nil {
		return err
	}
	if s.Check {
		networks := rounds.Count(len(c.Networks), "network")
		_, err := fmt.Printf("The config is sound: %s, and the database %s.\n", networks, c.DB)
		return err
	}
	// From here SIGHUP no longer kills us.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	db, err := storage.Open(c.DB, storage.Durable)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	options, watcher := refereeOptions(c), monitor.New()
	d := &running{command: s, watcher: watcher, log: newLog(c.Log), started: time.Now(), applied: c}
	options.Throttle, options.Log = !s.NoThrottle, slog.New(d.log)
	options.Observe, options.Whois = watcher.Observe, d.whois
	var pages *site
	if c.Web.Listen != "" {
		if pages, err = openSite(ctx, c.Web, &options); err != nil {
			return err
		}
	}
	ref, log := referee.New(db, options), options.Log
	d.holder = holder{db, ref, c, byDaemon}
	for _, network := range c.Networks {
		invited, err := ref.Invitations(network.Network())
		if err != nil {
			return err
		}
		d.networks = append(d.networks, network.Open(invited, options.Throttle, log))
	}
	if err := d.warnOfLostTables(); err != nil {
		return err
	}
	watcher.Watch(db, ref.Queued, d.networks)

	// Until here a signal simply kills us. From here it also cuts short the tasks and the viewers.
	ctx, stop := context.WithCancel(untilSignal(ctx, log))
	defer stop()
	defer d.listen(ctx, c.DB, log, d.handlers()...)()
	if c.Monitor.Listen != "" {
		server, err := serveMonitor(ctx, c.Monitor.Listen, watcher.Handler(), log)
		if err != nil {
			return err
		}
		defer server.Close()
	}
	networks := d.networks
	if pages != nil {
		server, hosting, err := pages.serveBeside(ctx, d.holder, len(networks) == 0)
		if err != nil {
			return err
		}
		defer server.Close()
		networks = append(slices.Clip(networks), hosting)
	}

	log.Info("starting", "build", describeBuild(), "db", c.DB)
	var chores sync.WaitGroup
	chores.Go(func() { manageMemory(ctx) })
	chores.Go(func() { checkAfterStart(ctx, db, watcher, log) })
	chores.Go(func() { d.reloadOn(ctx, hangUps) })
	if c.Prune.After > 0 {
		chores.Go(func() { d.pruneDaily(ctx, log) })
	}
	if c.Backup.Folder != "" {
		chores.Go(func() { rotation{c.Backup, db, c.DB, log}.run(ctx) })
	}
	ref.Serve(ctx, networks...)
	if ctx.Err() == nil { // Every network has given up.
		err = errors.New(networks[0].Network() + ": " + networks[0].Inspect().LastError)
	}
	stop()
	chores.Wait()
	log.Info("stopped")
	return err
}

func serveMonitor(ctx context.Context, address string, handler http.Handler, log *slog.Logger) (*http.Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("the monitor cannot start: %w", err)
	}
	const patience = 10 * time.Second
	server := &http.Server{Handler: handler, ReadTimeout: patience, WriteTimeout: patience}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("the monitor has stopped", "error", err)
		}
	}()
	log.Info("serving health and metrics", "listen", listener.Addr().String())
	return server, nil
}
