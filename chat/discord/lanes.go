package discord

import (
	"context"
	"sync"
)

// laneLength bounds the work that waits in one lane.
const laneLength = 500

// lanes runs the work of each key in order, and that of different keys side by side.
type lanes struct {
	mu sync.Mutex
	// ctx is nil while it takes no work.
	ctx     context.Context
	queues  map[string][]func(context.Context)
	running sync.WaitGroup
}

func (l *lanes) open(ctx context.Context) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ctx, l.queues = ctx, map[string][]func(context.Context){}
}

// close returns once all the work is done.
func (l *lanes) close() {
	l.mu.Lock()
	l.ctx = nil
	l.mu.Unlock()
	l.running.Wait()
}

// add never blocks. It reports false if the lane is full, or all are closed.
func (l *lanes) add(key string, work func(context.Context)) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, waiting := l.ctx, len(l.queues[key])
	if ctx == nil || waiting == laneLength {
		return false
	}
	if l.queues[key] = append(l.queues[key], work); waiting == 0 {
		l.running.Go(func() {
			for next := work; next != nil; next = l.advance(key) {
				next(ctx)
			}
		})
	}
	return true
}

// advance drops the work that a lane has done, and returns its next or nil.
func (l *lanes) advance(key string) func(context.Context) {
	l.mu.Lock()
	defer l.mu.Unlock()
	rest := l.queues[key][1:]
	if len(rest) == 0 {
		delete(l.queues, key)
		return nil
	}
	l.queues[key] = rest
	return rest[0]
}

// behind counts the work that waits for that which a lane is doing.
func (l *lanes) behind(key string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return max(0, len(l.queues[key])-1)
}

func (l *lanes) length() (count int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, queue := range l.queues {
		count += len(queue)
	}
	return count
}
