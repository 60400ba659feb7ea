package main

import (
	"context"
	"log/slog"
	"os"
	"sync/atomic"

	"rollbot/internal/config"
)

// switchableLog is a slog.Handler whose level and format can change while it is in use.
type switchableLog struct {
	settings   *atomic.Pointer[config.Log]
	text, json slog.Handler
}

func newLog(c config.Log) switchableLog {
	all := &slog.HandlerOptions{Level: slog.LevelDebug}
	l := switchableLog{text: slog.NewTextHandler(os.Stderr, all), json: slog.NewJSONHandler(os.Stderr, all)}
	l.settings = new(atomic.Pointer[config.Log])
	l.settings.Store(&c)
	return l
}

func (l switchableLog) Enabled(_ context.Context, level slog.Level) bool {
	return level >= l.settings.Load().Level
}

func (l switchableLog) Handle(ctx context.Context, record slog.Record) error {
	if l.settings.Load().Format == config.JSONLog {
		return l.json.Handle(ctx, record)
	}
	return l.text.Handle(ctx, record)
}

func (l switchableLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	return switchableLog{l.settings, l.text.WithAttrs(attrs), l.json.WithAttrs(attrs)}
}

func (l switchableLog) WithGroup(name string) slog.Handler {
	return switchableLog{l.settings, l.text.WithGroup(name), l.json.WithGroup(name)}
}
