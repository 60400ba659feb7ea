package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const gcPercent = 200

// manageMemory runs until ctx ends. The daemon keeps only a few megabytes alive,
// so by default Go would collect garbage many times a second under load, and
// hand back none of it for minutes afterwards.
func manageMemory(ctx context.Context) {
	// A second in which less than calm bytes were allocated ends a burst.
	const calm, burst = 1 << 20, 4 << 20
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	for last, released := uint64(0), uint64(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		metrics.Read(sample)
		allocated := sample[0].Value.Uint64()
		if allocated-last < calm && allocated-released > burst {
			runtime.GC() // What a sync.Pool holds, such as bbolt's pages, outlives one collection.
			debug.FreeOSMemory()
			released = allocated
		}
		last = allocated
	}
}
