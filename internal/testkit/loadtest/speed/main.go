//go:build linux

// Speed measures rollbot beside Eggdrop, Limnoria and a bare bbolt writer, and
// prints the ratios that docs/performance.md gives. Run it from the repository's root.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"
	"text/tabwriter"
	"time"
)

var (
	roomCount = flag.Int("rooms", 1000, "how many rooms are busy at once")
	duration  = flag.Duration("time", 10*time.Second, "how long each turn of a rate is")
	rateTurns = flag.Int("turns", 3, "how many turns each rate is measured in")
	entries   = flag.Int("entries", 1_000_000, "how long the old table's journal is")
	folder    = flag.String("dir", os.TempDir(), "where the databases go; it should be on a real disk")
	only      = flag.String("only", "", "run only the parts that match: rates, peers, delay, memory, age")
	binary    = flag.String("bin", "", "a rollbot to measure, in place of one built from this checkout")
	beside    = flag.String("beside", "", "the full path of another rollbot, such as a release, whose rates are compared")
	bareAt    = flag.String("bare", "", "be the bare writer, for the server at this address")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	run := measure
	if *bareAt != "" {
		run = runBareWriter
	}
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

// bench is one run.
type bench struct {
	ctx    context.Context
	folder string
	out    *tabwriter.Writer
}

func measure(ctx context.Context) (err error) {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	b := bench{ctx: ctx, out: tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)}
	if b.folder, err = os.MkdirTemp(*folder, "rollbot-speed-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.out.Flush(), os.RemoveAll(b.folder)) }()
	// Eggdrop runs as another user.
	if err := os.Chmod(b.folder, 0o755); err != nil {
		return err
	}
	if *binary == "" {
		*binary = filepath.Join(b.folder, "rollbot")
		build := exec.CommandContext(ctx, "go", "build", "-o", *binary, "./cmd/rollbot")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		if err := build.Run(); err != nil {
			return fmt.Errorf("building rollbot: %w", err)
		}
	}

	for _, part := range []struct {
		name string
		run  func() error
	}{{"rates", b.rates}, {"peers", b.peers}, {"delay", b.delay}, {"memory", b.memory}, {"age", b.age}} {
		if !wanted.MatchString(part.name) {
			continue
		}
		fmt.Fprintln(os.Stderr, "measuring", part.name)
		if err := part.run(); err != nil {
			return fmt.Errorf("%s: %w", part.name, err)
		}
	}
	return nil
}

// report adds a row: what was measured, its figure, and how that compares.
func (b bench) report(what, figure, comparison string) {
	_, _ = fmt.Fprintf(b.out, "%s\t%s\t%s\n", what, figure, comparison) // Flush reports it.
}
