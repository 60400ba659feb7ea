package chattest

import (
	"context"
	"log/slog"
	"net"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/internal/referee"
	"rollbot/internal/transport"
	"rollbot/rounds"
	"rollbot/rounds/classic"
	"rollbot/storage"
)

// Must ends a test whose setting up has failed.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Log returns a logger whose lines are shown if the test fails.
func Log(t testing.TB) *slog.Logger {
	t.Helper()
	return slog.New(slog.NewTextHandler(t.Output(), nil))
}

// Listen returns a listener on a free loopback port.
func Listen(t testing.TB) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// Running is a transport that runs until it is stopped or the test ends.
type Running struct {
	t      testing.TB
	events chan chat.Event
	// Stop returns when the transport has stopped.
	Stop func()
}

func start(t testing.TB, run func(context.Context)) (stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { run(ctx) })
	t.Cleanup(running.Wait)
	return func() {
		cancel()
		running.Wait()
	}
}

// Run starts a transport whose events the test reads with Next.
func Run(t testing.TB, transport chat.Transport) *Running {
	t.Helper()
	r := &Running{t: t, events: make(chan chat.Event, 10_000)}
	r.Stop = start(t, func(ctx context.Context) { transport.Run(ctx, func(event chat.Event) { r.events <- event }) })
	return r
}

// Serve starts a transport whose events go to a referee, with a new database.
func Serve(t testing.TB, network chat.Transport) *Running {
	t.Helper()
	db, err := storage.Open(filepath.Join(t.TempDir(), "test.db"), storage.Durable)
	Must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	ref := referee.New(db, referee.Options{
		Games: []*rounds.Game{classic.Game()}, Prefixes: []string{"!", "//", "/"}, Throttle: true, Log: Log(t),
	})
	return &Running{t: t, Stop: start(t, func(ctx context.Context) { ref.Serve(ctx, transport.Adapter{Transport: network}) })}
}

// Next skips to the next event of a type.
func Next[E chat.Event](r *Running) E {
	r.t.Helper()
	for timeout := time.After(Patience); ; {
		select {
		case event := <-r.events:
			if wanted, ok := event.(E); ok {
				return wanted
			}
		case <-timeout:
			r.t.Fatalf("no %T came", *new(E))
		}
	}
}

// During returns the unread events of a type, and those that come before a time has passed.
func During[E chat.Event](r *Running, wait time.Duration) (events []E) {
	time.Sleep(wait)
	for len(r.events) > 0 {
		if wanted, ok := (<-r.events).(E); ok {
			events = append(events, wanted)
		}
	}
	return events
}
