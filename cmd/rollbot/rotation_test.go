package main

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"rollbot/internal/config"
	"rollbot/internal/testkit/transcript"
)

func TestRotationKeepsTheLatestAndTouchesNothingElse(t *testing.T) {
	folder := t.TempDir()
	r := rotation{config.Backup{Folder: folder, Every: 24 * time.Hour, Keep: 2}, transcript.Open(t, games()...).DB(), "/data/arena.db", slog.New(slog.DiscardHandler)}
	others := []string{"20200101T000000Z", "arena-20990101T000000Z.db", "arena-old.db", "docks-20200101T000000Z.db"}
	for _, name := range others {
		must(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
	}
	failing, cancel := context.WithCancel(t.Context())
	cancel()

	for _, step := range []struct {
		ctx         context.Context
		hours, wait int
		want        []string
	}{
		{t.Context(), 0, 24, []string{"arena-20270104T120000Z.db"}},
		{t.Context(), 23, 1, []string{"arena-20270104T120000Z.db"}},
		{t.Context(), 24, 24, []string{"arena-20270104T120000Z.db", "arena-20270105T120000Z.db"}},
		{failing, 48, 24, []string{"arena-20270104T120000Z.db", "arena-20270105T120000Z.db"}},
		{t.Context(), 240, 24, []string{"arena-20270105T120000Z.db", "arena-20270114T120000Z.db"}},
	} {
		wait, err := r.step(step.ctx, transcript.Start.Add(time.Duration(step.hours)*time.Hour))
		files, _ := os.ReadDir(folder)
		var names []string
		for _, file := range files {
			names = append(names, file.Name())
		}
		if want := slices.Sorted(slices.Values(append(step.want, others...))); (err != nil) != (step.ctx == failing) || wait != time.Duration(step.wait)*time.Hour || !slices.Equal(names, want) {
			t.Errorf("after %d hours: %v, wait %s, and %q; want %q", step.hours, err, wait, names, want)
		}
	}
}
