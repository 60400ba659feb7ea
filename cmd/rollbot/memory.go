package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// gcPercent is how far the heap may outgrow what is alive, if that is much.
	gcPercent = 200
	// A small heap may grow by headroom bytes, but by no more than mostGCPercent.
	headroom, mostGCPercent = 96 << 20, 400
)

// manageMemory runs until ctx ends. The daemon keeps only a few megabytes alive,
// so by default Go would collect garbage many times a second under load, and
// hand back none of it for minutes afterwards.
func manageMemory(ctx context.Context) {
	// A second in which less than calm bytes were allocated ends a burst.
	const calm, burst = 1 << 20, 4 << 20
	tunes := os.Getenv("GOGC") == ""
	if tunes {
		debug.SetGCPercent(gcPercent)
	}
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	for last, released := uint64(0), uint64(0); sleep(ctx, time.Second); {
		metrics.Read(sample)
		allocated, live := sample[0].Value.Uint64(), max(1, sample[1].Value.Uint64())
		if tunes {
			debug.SetGCPercent(int(min(max(gcPercent, 100*headroom/live), mostGCPercent)))
		}
		if allocated-last < calm && allocated-released > burst {
			runtime.GC() // What a sync.Pool holds, such as bbolt's pages, outlives one collection.
			debug.FreeOSMemory()
			released = allocated
		}
		last = allocated
	}
}
