package main

import (
	"errors"
	"flag"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"testing"
	"time"

	"rollbot/dice"
	"rollbot/internal/config"
	"rollbot/internal/control"
	"rollbot/internal/journal"
	"rollbot/internal/play"
	"rollbot/internal/recap"
	"rollbot/rounds"
	"rollbot/storage"
)

var benchEntries = flag.Uint64("entries", 1_000_000, "the length of the long journal in BenchmarkExport")

// BenchmarkExport exports a short and a long journal through the control socket,
// while another table rolls up to 100 times a second. It reports:
//
//	ns/entry     for the long journal
//	long/short   the same, against that of a journal a tenth as long
//	heap-MiB     the most that the heap held, garbage and the referee's share included
//	p99/idle     the time to answer a roll, against that with no export
//	growth/idle  how much the file grew for each roll, against that with no export
func BenchmarkExport(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(gcPercent)) // As in the daemon.
	entries := *benchEntries
	short, long := longTable(b, entries/10), longTable(b, entries)
	idle := long.roll(b, func(rolls int) bool { return rolls == 2000 })
	for _, format := range recap.Formats {
		b.Run(format.Name, func(b *testing.B) {
			for b.Loop() {
				base, loaded := short.export(b, format.Name), long.export(b, format.Name)
				b.ReportMetric(float64(loaded.took)/float64(entries), "ns/entry")
				b.ReportMetric(float64(loaded.took)/float64(10*base.took), "long/short")
				b.ReportMetric(float64(loaded.heap)/(1<<20), "heap-MiB")
				b.ReportMetric(loaded.p99()/idle.p99(), "p99/idle")
				b.ReportMetric(loaded.growth()/idle.growth(), "growth/idle")
				if loaded.heap >= 50<<20 {
					b.Errorf("the heap reached %d MiB", loaded.heap>>20)
				}
			}
		})
	}
}

type benchTable struct {
	*play.Table
	path string
}

// longTable plays the classic tour, and repeats its entries.
func longTable(b *testing.B, entries uint64) benchTable {
	b.Helper()
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	path := filepath.Join(b.TempDir(), "long.db")
	table, _, err := play.Open(play.Options{DB: path, User: "Cam", Referee: refereeOptions(config.Default())})
	check(err)
	b.Cleanup(func() { check(table.Close()) })
	script, err := os.Open(filepath.Join("testdata", "tour", "classic.play"))
	check(err)
	defer script.Close()
	check(table.Run(script, io.Discard))

	var tour []*journal.Entry
	for entry, err := range journal.Entries(table.DB(), 1, 1) {
		check(err)
		tour = append(tour, entry)
	}
	for number := 2; uint64((number-1)*len(tour)) < entries; {
		check(table.DB().Update(func(tx *storage.Tx) error {
			draft := tx.Draft()
			for end := number + 20; number < end && uint64((number-1)*len(tour)) < entries; number++ {
				check(repeat(tx, journal.IndexOf(draft, 1), tour, number))
			}
			return draft.Merge()
		}))
	}
	_, err = table.Do(":room #busy")
	check(err)
	b.Cleanup(holder{db: table.DB(), referee: table.Referee()}.listen(b.Context(), path, slog.Default()))
	return benchTable{table, path}
}

// repeat appends the tour again, as a scene of its own with talk and a seed.
func repeat(tx *storage.Tx, index journal.Index, tour []*journal.Entry, number int) error {
	length, writer := uint64(len(tour)), journal.NewWriter(tx)
	for _, entry := range tour {
		entry.Number, entry.Time = entry.Number+length, entry.Time.Add(time.Hour)
		for i := range entry.Struck {
			entry.Struck[i] += length
		}
		for i, e := range entry.Events {
			if e.Kind == rounds.SeedAnnounced || e.Kind == rounds.SeedRevealed {
				entry.Events[i].Amount++
			}
		}
		writer.Add(entry)
	}
	first := tour[0]
	scene := journal.Scene{Number: number, Title: "Once more", Game: first.Game, Started: first.Time, First: first.Number, Last: first.Number + length - 1}
	return errors.Join(
		writer.Flush(),
		index.AddTalk(scene, journal.Talk{After: first.Number, Time: first.Time, Nick: "Ann", Text: "Here we go again."}),
		index.AddSeed(journal.Seed{Number: number, Seed: dice.NewSeed()}),
	)
}

type load struct {
	took    time.Duration
	answers []time.Duration
	heap    uint64
	grew    int64
}

func (l load) p99() float64 {
	slices.Sort(l.answers)
	return float64(l.answers[len(l.answers)*99/100])
}

func (l load) growth() float64 {
	return float64(l.grew) / float64(len(l.answers))
}

func (t benchTable) export(b *testing.B, format string) load {
	b.Helper()
	done := make(chan error, 1)
	go func() {
		_, err := control.Call(b.Context(), t.path, exportTask.kind, recap.Request{Room: "#docks", Format: format}, control.Output{Writer: io.Discard})
		done <- err
	}()
	measured := t.roll(b, func(rolls int) bool { return rolls > 0 && len(done) > 0 })
	if err := <-done; err != nil {
		b.Fatal(err)
	}
	return measured
}

func (t benchTable) roll(b *testing.B, enough func(rolls int) bool) load {
	b.Helper()
	measured, start := load{grew: -t.used(b)}, time.Now()
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for !enough(len(measured.answers)) {
		asked := time.Now()
		if result, err := t.Do("<Ann> !roll"); err != nil || result.Status != play.OK {
			b.Fatal(result, err)
		}
		measured.answers = append(measured.answers, time.Since(asked))
		time.Sleep(10 * time.Millisecond)
		metrics.Read(heap)
		measured.heap = max(measured.heap, heap[0].Value.Uint64())
	}
	measured.took, measured.grew = time.Since(start), measured.grew+t.used(b)
	return measured
}

func (t benchTable) used(b *testing.B) (size int64) {
	b.Helper()
	if err := t.DB().View(func(tx *storage.Tx) error { size = tx.Size(); return nil }); err != nil {
		b.Fatal(err)
	}
	return size
}
