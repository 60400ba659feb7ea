package config

import (
	"errors"
	"log/slog"
	"time"

	"rollbot/internal/document"
	"rollbot/parser"
)

// Backup configures scheduled backups. They are off while Folder is empty.
type Backup struct {
	Folder string
	Every  time.Duration
	// Keep is how many are kept, the latest.
	Keep int
}

// Prune configures daily pruning. It is off while After is 0.
type Prune struct {
	After   time.Duration
	History bool
}

// Log configures the daemon's log.
type Log struct {
	Format LogFormat
	Level  slog.Level
}

// LogFormat is how a line of the log is written.
type LogFormat string

// The formats.
const (
	TextLog LogFormat = "text"
	JSONLog LogFormat = "json"
)

// Monitor configures /healthz and /metrics. They are off while Listen is empty.
type Monitor struct {
	Listen string
}

func (l *loader) backup(n *document.Node) error {
	backup := &l.config.Backup
	return l.table(n, []key{
		l.pathKey("folder", &backup.Folder),
		value("every", &backup.Every, func(text string) (time.Duration, error) {
			every, err := parser.Duration(text)
			if err == nil && every < time.Second {
				err = errors.New("is less than a second; leave out folder to have no backups")
			}
			return every, err
		}),
		value("keep", &backup.Keep, func(text string) (int, error) { return parser.Int(text, 1, 10_000) }),
	})
}

func (l *loader) prune(n *document.Node) error {
	return l.table(n, []key{
		value("after", &l.config.Prune.After, func(text string) (time.Duration, error) {
			after, err := parser.Duration(text)
			if err == nil && after < 24*time.Hour {
				err = errors.New(`is less than a day; write days as in "180d", or leave it out to prune nothing`)
			}
			return after, err
		}),
		value("history", &l.config.Prune.History, parser.Flag),
	})
}

func (l *loader) log(n *document.Node) error {
	return l.table(n, []key{
		choice("format", &l.config.Log.Format, TextLog, JSONLog),
		text("level", func(text string) error {
			level, err := parser.Choice(text, "debug", "info", "warn", "error")
			if err != nil {
				return err
			}
			return l.config.Log.Level.UnmarshalText([]byte(level))
		}),
	})
}

func (l *loader) monitor(n *document.Node) error {
	return l.table(n, []key{value("listen", &l.config.Monitor.Listen, ParseListen)})
}
