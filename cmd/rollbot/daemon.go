package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"strings"
	"sync"
	"time"

	"rollbot/chat"
	"rollbot/internal/config"
	"rollbot/internal/control"
	"rollbot/internal/monitor"
	"rollbot/internal/people"
	"rollbot/internal/play"
	"rollbot/internal/transport"
	"rollbot/internal/upkeep"
	"rollbot/parser"
	"rollbot/rounds"
)

// running is a daemon, as its operator's commands reach it.
type running struct {
	holder
	command  *serveCommand
	networks []transport.Transport
	watcher  *monitor.Monitor
	log      switchableLog
	started  time.Time

	// reloading guards applied, the config that was last read whole.
	reloading sync.Mutex
	applied   config.Config
}

const (
	statusKind control.Kind[struct{}] = "status"
	reloadKind control.Kind[struct{}] = "reload"
)

type (
	statusCommand struct{ databaseFlags }
	reloadCommand struct{ databaseFlags }
)

func (s *statusCommand) Run(ctx context.Context) error {
	return askDaemon(ctx, s.databaseFlags, statusKind)
}

func (r *reloadCommand) Run(ctx context.Context) error {
	return askDaemon(ctx, r.databaseFlags, reloadKind)
}

func askDaemon(ctx context.Context, flags databaseFlags, kind control.Kind[struct{}]) error {
	c, err := flags.load()
	// A broken config must not keep anyone from asking what is wrong.
	if err != nil && (kind != statusKind || c.DB == "") {
		return err
	}
	_, err = control.Call(ctx, c.DB, kind, struct{}{}, control.Output{Writer: os.Stdout})
	if errors.Is(err, control.ErrNoAnswer) {
		return fmt.Errorf("%w\nis the daemon running? Give its --db or --config, as the user who runs it", err)
	}
	return err
}

func (d *running) handlers() []control.Handler {
	return []control.Handler{
		control.Handle(statusKind, func(_ context.Context, _ struct{}, out control.Output) (string, error) {
			if _, err := io.WriteString(out, d.status()); err != nil {
				return "", err
			}
			return "", d.watcher.Faults()
		}),
		control.Handle(reloadKind, func(ctx context.Context, _ struct{}, out control.Output) (string, error) {
			report, err := d.reload(ctx)
			if err == nil {
				_, err = fmt.Fprintln(out, report)
			}
			return "", err
		}),
	}
}

func (d *running) whois(network, nick string) (chat.Origin, bool) {
	if served, ok := config.Named(d.networks, network); ok {
		return served.Whois(nick)
	}
	return chat.Origin{}, false
}

func (d *running) status() string {
	lines := []string{
		fmt.Sprintf("%s, up for %s", describeBuild(), parser.FormatDuration(time.Since(d.started).Round(time.Second))),
		fmt.Sprintf("Database %s; %s wait for the referee", d.config.DB, rounds.Count(d.referee.Queued(), "event")),
	}
	if d.config.Web.Listen != "" {
		lines = append(lines, "Pages at "+d.config.Web.Listen)
	}
	for _, network := range d.networks {
		lines = append(lines, networkStatus(network)...)
	}
	return strings.Join(lines, "\n") + "\n"
}

func networkStatus(network transport.Transport) []string {
	found := network.Inspect()
	lines := []string{network.Network() + ": not connected"}
	if status := network.Status(); status.Connected {
		lines[0] = fmt.Sprintf("%s: connected as %s; replies waiting: %d", network.Network(), found.Nick, status.Waiting)
	}
	if found.LastError != "" {
		ago := parser.FormatDuration(time.Since(found.LastErrorAt).Round(time.Second))
		lines = append(lines, fmt.Sprintf("  last error, %s ago: %s", ago, parser.Clean(found.LastError)))
	}
	for _, note := range found.Notes {
		lines = append(lines, "  "+note)
	}
	for _, room := range found.Rooms {
		line := "  " + room.Name + ": " + cmp.Or(parser.Clean(room.Trouble), "ok")
		if room.Waiting > 0 {
			line += fmt.Sprint("; replies waiting: ", room.Waiting)
		}
		lines = append(lines, line)
	}
	return lines
}

// reload reads the config again, under the flags that the daemon was started with.
func (d *running) reload(ctx context.Context) (string, error) {
	d.reloading.Lock()
	defer d.reloading.Unlock()
	if d.command.Config == "" {
		return "", errors.New("the daemon was started with no --config, so there is nothing to read again")
	}
	next, err := d.command.load()
	if err != nil {
		return "", fmt.Errorf("%w\nnothing was changed", err)
	}
	changed, _ := config.Compare(d.applied, next)
	_, restart := config.Compare(d.config, next)
	if !maps.Equal(d.applied.Rules, next.Rules) {
		if err := d.referee.SetRules(ctx, next.Rules); err != nil {
			return "", err
		}
	}
	d.log.settings.Store(&next.Log)
	for _, network := range d.networks {
		if settings, ok := config.Named(next.Networks, network.Network()); ok {
			settings.Reconfigure(network)
		}
	}
	d.applied = next

	report := "Applied: " + cmp.Or(rounds.List(changed), "nothing new") + "."
	if restart != nil {
		report += " A restart is needed for: " + rounds.List(restart) + "."
	}
	slog.New(d.log).Info("reloaded the config", "result", report)
	return report, nil
}

// reloadOn reloads for each signal, until ctx ends.
func (d *running) reloadOn(ctx context.Context, signals <-chan os.Signal) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-signals:
		}
		if _, err := d.reload(ctx); err != nil {
			slog.New(d.log).Error("could not reload the config", "error", err)
		}
	}
}

// warnOfLostTables names the networks that have tables, and that the config lacks.
func (d *running) warnOfLostTables() error {
	tables, err := upkeep.Tables(d.db)
	warned := map[string]bool{play.Network: true, people.HostedNetwork: true}
	for _, t := range tables {
		if _, served := config.Named(d.networks, t.Network); !served && !warned[t.Network] && t.Room != "" {
			warned[t.Network] = true
			slog.New(d.log).Warn("the database has tables on a network that the config lacks; if its server has moved, set name to this in the config, or use rollbot tables move",
				"network", t.Network, "room", t.Name)
		}
	}
	return err
}
