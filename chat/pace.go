package chat

import (
	"time"

	"golang.org/x/time/rate"
)

// Pace is how fast a network lets the bot speak: Burst lines at once, then
// one each Interval. The zero Pace sets no limit.
type Pace struct {
	Burst    int
	Interval time.Duration
}

// Unlimited reports whether the pace sets no limit.
func (p Pace) Unlimited() bool {
	return p.Interval <= 0
}

// Limiter returns a new limiter that keeps to the pace.
func (p Pace) Limiter() *rate.Limiter {
	return rate.NewLimiter(rate.Every(p.Interval), max(p.Burst, 1))
}
