package chat

import (
	"context"
	"log/slog"
	"time"
)

const (
	firstRetry   = time.Second
	longestRetry = 30 * time.Second
	// A connection that lasts this long resets the back-off.
	stableAfter = 10 * time.Second
)

// StayConnected calls connect, which returns when its connection has ended,
// again and again with back-off until ctx ends.
func StayConnected(ctx context.Context, log *slog.Logger, connect func() error) {
	for delay := firstRetry; ; delay = min(2*delay, longestRetry) {
		started := time.Now()
		err := connect()
		if ctx.Err() != nil {
			return
		}
		if time.Since(started) > stableAfter {
			delay = firstRetry
		}
		log.Warn("not connected", "error", err, "retry_in", delay)
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
	}
}
