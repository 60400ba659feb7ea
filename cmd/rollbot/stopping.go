package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	// stopLimit leaves the transports time for their farewells, and with
	// logPatience keeps the promise that SIGTERM ends the daemon within 5 s.
	stopLimit   = 4500 * time.Millisecond
	logPatience = 100 * time.Millisecond
)

// untilSignal returns a context that SIGTERM or Ctrl-C ends. If the process is
// still there stopLimit later, it exits where it stands. That is as safe as a
// crash: all that was answered is already on disk.
func untilSignal(ctx context.Context, log *slog.Logger) context.Context {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop() // A second signal then stops us at once.
		time.Sleep(stopLimit)
		// The log may be the very thing that is stuck.
		go log.Error("did not stop in time, and is exiting anyway; all that was answered is saved")
		time.Sleep(logPatience)
		os.Exit(1)
	})
	return ctx
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
