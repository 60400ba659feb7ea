package chat

import (
	"math"
	"time"

	"golang.org/x/time/rate"
)

// Pace is how fast a network lets the bot speak: Burst lines at once, then
// one each Interval. The zero Pace sets no limit.
type Pace struct {
	Burst    int
	Interval time.Duration
}

// Pacer keeps one connection to a Pace.
type Pacer struct {
	pace      Pace
	limiter   *rate.Limiter
	heldUntil time.Time
}

// NewPacer returns a pacer that allows a whole burst.
func NewPacer(pace Pace) *Pacer {
	pace.Burst = max(pace.Burst, 1)
	return &Pacer{pace: pace, limiter: rate.NewLimiter(rate.Every(pace.Interval), pace.Burst)}
}

// Wait returns how long it is until a line may be sent.
func (p *Pacer) Wait() time.Duration {
	return p.until(1)
}

// WaitToSpare is Wait for a line that can wait: after it, another could still go at once.
func (p *Pacer) WaitToSpare() time.Duration {
	return p.until(min(2, p.pace.Burst))
}

// Rested reports whether a whole burst may be sent.
func (p *Pacer) Rested() bool {
	return p.until(p.pace.Burst) == 0
}

// Spend counts a line as sent.
func (p *Pacer) Spend() {
	p.limiter.Reserve()
}

// Hold allows no line for a while, whatever the pace.
func (p *Pacer) Hold(rest time.Duration) {
	p.heldUntil = time.Now().Add(rest)
}

func (p *Pacer) unlimited() bool {
	return p.pace.Interval <= 0
}

func (p *Pacer) until(lines int) time.Duration {
	held := max(0, time.Until(p.heldUntil))
	if p.unlimited() {
		return held
	}
	return max(held, time.Duration(math.Ceil((float64(lines)-p.limiter.Tokens())*float64(p.pace.Interval))))
}
