package main

import (
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/metrics"
	"slices"
	"testing"
	"time"

	"rollbot/internal/config"
	"rollbot/internal/control"
	"rollbot/internal/journal"
	"rollbot/internal/play"
	"rollbot/internal/recap"
	"rollbot/storage"
)

// BenchmarkExport exports a short and a long journal through the control socket,
// while another table rolls as fast as it is answered. It reports:
//
//	ns/entry     for the long journal
//	long/short   the same, against that of a journal a tenth as long
//	heap-MiB     the most that the heap held, garbage and the referee's share included
//	p99/idle     the time to answer a roll, against that with no export
//	swell-MiB    how much more the file's used part grew than for as many rolls with no export
func BenchmarkExport(b *testing.B) {
	const entries = 1_000_000
	short, long := longTable(b, entries/10), longTable(b, entries)
	for _, format := range recap.Formats {
		b.Run(format.Name, func(b *testing.B) {
			for b.Loop() {
				base, loaded := short.export(b, format.Name), long.export(b, format.Name)
				idle := long.roll(b, func(rolls int) bool { return rolls == len(loaded.answers) })
				b.ReportMetric(float64(loaded.took)/entries, "ns/entry")
				b.ReportMetric(float64(loaded.took)/float64(10*base.took), "long/short")
				b.ReportMetric(float64(loaded.heap)/(1<<20), "heap-MiB")
				b.ReportMetric(loaded.p99()/idle.p99(), "p99/idle")
				b.ReportMetric(float64(loaded.grew-idle.grew)/(1<<20), "swell-MiB")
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
	length := uint64(len(tour))
	for next := length; next < entries; {
		check(table.DB().Update(func(tx *storage.Tx) error {
			for end := min(entries, next+2000); next < end; next++ {
				entry := tour[next%length]
				entry.Number, entry.Time = next+1, entry.Time.Add(time.Hour)
				for i := range entry.Struck {
					entry.Struck[i] += length
				}
				check(journal.Append(tx, entry))
			}
			return nil
		}))
	}
	_, err = table.Do(":room #busy")
	check(err)
	b.Cleanup(holder{table.DB(), table.Referee()}.listen(b.Context(), path, slog.Default()))
	return benchTable{table, path}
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
