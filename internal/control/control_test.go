package control

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"rollbot/internal/recap"
)

type order struct {
	Text  string
	Times *int
}

const (
	repeat  Kind[order] = "repeat"
	endless Kind[order] = "endless"
)

// serve returns a channel that is told whenever an endless request has ended.
func serve(t *testing.T, db string) (*Server, <-chan bool) {
	t.Helper()
	ended := make(chan bool, 1)
	server, err := Listen(t.Context(), db,
		Handle(repeat, func(_ context.Context, o order, out Output) (string, error) {
			if *o.Times == 0 {
				return "", errors.New("nothing to do")
			}
			out.Progress(recap.Progress{Done: 1})
			_, err := io.WriteString(out, strings.Repeat(o.Text, *o.Times))
			return "done", err
		}),
		Handle(endless, func(ctx context.Context, _ order, out Output) (string, error) {
			out.Progress(recap.Progress{Done: 1})
			<-ctx.Done()
			ended <- true
			return "", nil
		}),
	)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	return server, ended
}

func TestARequestIsAnsweredWhereverTheDatabaseLies(t *testing.T) {
	deep := filepath.Join(t.TempDir(), strings.Repeat("long", 40))
	if err := os.Mkdir(deep, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for _, db := range []string{"near.db", filepath.Join(deep, "far.db")} {
		server, _ := serve(t, db)
		var out strings.Builder
		var done uint64
		result, err := Call(t.Context(), db, repeat, order{"ab", new(100_000)}, Output{&out, func(p recap.Progress) { done = p.Done }})
		if err != nil || result != "done" || done != 1 || out.String() != strings.Repeat("ab", 100_000) {
			t.Errorf("got %q, %v, %d bytes and progress %d", result, err, out.Len(), done)
		}
		if info, err := os.Stat(db + ".control"); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
			t.Errorf("the socket's folder is %v (%v)", info, err)
		}

		if err := server.Close(); err != nil {
			t.Error(err)
		}
		if _, err := os.Stat(db + ".control"); err == nil {
			t.Error("the socket's folder is left behind")
		}
		if _, err := Call(t.Context(), db, repeat, order{}, Output{}); !errors.Is(err, ErrNoAnswer) {
			t.Errorf("a closed server gave %v", err)
		}
	}
}

func TestFailuresReachTheCaller(t *testing.T) {
	db := filepath.Join(t.TempDir(), "a.db")
	serve(t, db)
	for _, c := range []struct {
		kind Kind[order]
		args order
		want string
	}{{repeat, order{Times: new(0)}, "nothing to do"}, {repeat, order{}, "repeat failed"}, {"dance", order{}, "has no dance"}} {
		if _, err := Call(t.Context(), db, c.kind, c.args, Output{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestEitherSideCanLeave(t *testing.T) {
	db := filepath.Join(t.TempDir(), "a.db")
	server, ended := serve(t, db)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Call(ctx, db, endless, order{}, Output{Progress: func(recap.Progress) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("leaving gave %v", err)
	}
	<-ended

	if _, err := Call(t.Context(), db, endless, order{}, Output{Progress: func(recap.Progress) { server.Close() }}); !errors.Is(err, errCutShort) {
		t.Errorf("a server that stopped gave %v", err)
	}
}

func TestOnlyWhatACrashLeftIsCleared(t *testing.T) {
	db := filepath.Join(t.TempDir(), "a.db")
	crashed, _ := serve(t, db)
	crashed.listener.Close()
	if _, err := Call(t.Context(), db, repeat, order{}, Output{}); !errors.Is(err, ErrNoAnswer) {
		t.Errorf("a dead socket gave %v", err)
	}
	server, _ := serve(t, db)
	if _, err := Call(t.Context(), db, repeat, order{"a", new(1)}, Output{Writer: io.Discard}); err != nil {
		t.Error(err)
	}
	server.Close()

	if err := os.WriteFile(db+".control", []byte("notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Listen(t.Context(), db); err == nil || !strings.Contains(err.Error(), "in the way") {
		t.Errorf("someone's file gave %v", err)
	}
}
