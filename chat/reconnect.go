package chat

import (
	"context"
	"errors"
	"log/slog"
	"time"
)

const (
	firstRetry   = time.Second
	longestRetry = 30 * time.Second
	// A connection that lasts this long resets the back-off.
	stableAfter = time.Minute
	// turnedAwayRetry is longer than servers remember an attempt.
	turnedAwayRetry = 70 * time.Second
)

// ErrTurnedAway marks a refusal that trying again soon would only prolong.
var ErrTurnedAway = errors.New("the server turned us away")

// StayConnected calls connect, which returns when its connection has ended,
// again and again with back-off until ctx ends.
func StayConnected(ctx context.Context, log *slog.Logger, connect func() error) {
	for delay := firstRetry; ; delay = min(2*delay, longestRetry) {
		started := time.Now()
		err := connect()
		switch {
		case ctx.Err() != nil:
			return
		case errors.Is(err, ErrTurnedAway):
			delay = turnedAwayRetry
		case time.Since(started) > stableAfter:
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
