package discord

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// Discord allows 50 requests a second in all, and no header tells of that. The window is a little long, since requests bunch on their way.
const (
	globalRequests = 50
	globalWindow   = 1100 * time.Millisecond
)

// limits holds what Discord has said of its rate limits.
type limits struct {
	mu sync.Mutex
	// shared names the bucket of each route that has been used.
	shared  map[string]string
	buckets map[bucketKey]*bucket
	// sweepAt is the number of buckets at which the expired are dropped.
	sweepAt int
	// turns are those of the latest requests under the global limit. oldest is a place in it.
	turns  [globalRequests]time.Time
	oldest int
	// halted is when a global 429 ends.
	halted time.Time
}

type bucketKey struct {
	name, resource string
}

type bucket struct {
	size, left int
	// reset is when it is full again, and window how long that has taken at most.
	reset  time.Time
	window time.Duration
}

func (l *limits) bucketOf(to route) *bucket {
	key := bucketKey{name: cmp.Or(l.shared[to.method+to.pattern], to.method+to.pattern), resource: cmp.Or(to.ids...)}
	if to.ofInteraction() {
		key.resource = to.ids[1]
	}
	if l.buckets == nil {
		l.buckets, l.shared = map[bucketKey]*bucket{}, map[string]string{}
	}
	if l.buckets[key] == nil {
		if now := time.Now(); len(l.buckets) > l.sweepAt {
			maps.DeleteFunc(l.buckets, func(_ bucketKey, b *bucket) bool { return b.reset.Before(now) })
			l.sweepAt = 2*len(l.buckets) + 1000
		}
		l.buckets[key] = &bucket{}
	}
	return l.buckets[key]
}

// wait reports false if ctx ends before a request may be made.
func (l *limits) wait(ctx context.Context, to route) bool {
	for wait := l.take(to); wait > 0; wait = l.take(to) {
		if !pause(ctx, wait) {
			return false
		}
	}
	return to.ofInteraction() && ctx.Err() == nil || pause(ctx, l.takeTurn()) && pause(ctx, l.untilResumed())
}

// take counts a request against its bucket, or else returns how long that is empty.
func (l *limits) take(to route) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	b, now := l.bucketOf(to), time.Now()
	if !b.reset.After(now) {
		b.left, b.reset = b.size, now.Add(b.window)
	} else if b.left <= 0 {
		return b.reset.Sub(now)
	}
	b.left--
	return 0
}

// takeTurn returns how long the global limit holds a request back. Turns go in the order of asking.
func (l *limits) takeTurn() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	wait := max(0, time.Until(l.turns[l.oldest].Add(globalWindow)), time.Until(l.halted))
	l.turns[l.oldest], l.oldest = time.Now().Add(wait), (l.oldest+1)%globalRequests
	return wait
}

func (l *limits) untilResumed() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Until(l.halted)
}

// congested reports whether a request would have to wait for the global limit.
func (l *limits) congested() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Since(l.turns[l.oldest]) < globalWindow || time.Now().Before(l.halted)
}

func seconds(text string) time.Duration {
	amount, _ := strconv.ParseFloat(text, 64) // A header that is missing sets no wait.
	return time.Duration(amount * float64(time.Second))
}

func (l *limits) learn(to route, header http.Header) {
	left, err := strconv.Atoi(header.Get("X-Ratelimit-Remaining"))
	if err != nil {
		return
	}
	size, _ := strconv.Atoi(header.Get("X-Ratelimit-Limit"))
	after := seconds(header.Get("X-Ratelimit-Reset-After"))
	l.mu.Lock()
	defer l.mu.Unlock()
	l.shared[to.method+to.pattern] = header.Get("X-Ratelimit-Bucket")
	b := l.bucketOf(to)
	if b.size > 0 && b.reset.After(time.Now()) {
		left = min(left, b.left) // Other requests may be on their way.
	}
	*b = bucket{size: max(1, size), left: left, reset: time.Now().Add(after), window: max(b.window, after)}
}

func (l *limits) exceeded(to route, r refusal, header http.Header) {
	wait := cmp.Or(time.Duration(r.RetryAfter*float64(time.Second)), seconds(header.Get("Retry-After")), time.Second)
	l.mu.Lock()
	defer l.mu.Unlock()
	b, until := l.bucketOf(to), time.Now().Add(wait)
	if b.left, b.reset = 0, until; r.Global || header.Get("X-Ratelimit-Global") != "" {
		l.halted = until
	}
}
