// Package jobs runs slow work, such as exact odds, away from the goroutine that
// writes. A job works on copies, and its answer comes back through the queue.
package jobs

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/internal/transport"
	"rollbot/rounds"
	"rollbot/storage"
)

const (
	// maxWorking is how many jobs run at once. The others wait their turn.
	maxWorking = 4
	// timeLimit is how long one may run.
	timeLimit = 10 * time.Second
)

// Asker is who may have one job at a time: a person, or where quotas are off,
// a person at one table.
type Asker struct {
	Person rounds.PersonID
	Table  storage.TableID
}

// Job is the slow work of one command.
type Job struct {
	Asker    Asker
	Room     people.RoomID
	User     chat.User
	Game     *rounds.Game
	Audience rounds.Audience
	// Cause is the message that asked for it.
	Cause transport.Message
	Work  func(context.Context) (string, error)

	Answer string
	// File, if set, is one that Work may fill in, to go with the Answer.
	File *transport.File
	Err  error
}

// Run does the work, and keeps its result.
func (j *Job) Run(ctx context.Context) {
	ctx, stop := context.WithTimeout(ctx, timeLimit)
	defer stop()
	defer func() {
		if cause := recover(); cause != nil {
			j.Err = journal.Fault(fmt.Errorf("%v\n%s", cause, debug.Stack()))
		}
	}()
	j.Answer, j.Err = j.Work(ctx)
	if errors.Is(j.Err, context.DeadlineExceeded) {
		j.Err = rounds.Refusef("I stopped working on that after %.0f seconds. Ask something smaller.", timeLimit.Seconds())
	}
}

// Workers run jobs until a context ends.
type Workers struct {
	// Done receives each job that has run.
	Done    chan *Job
	ctx     context.Context
	stop    context.CancelFunc
	slots   chan struct{}
	running sync.WaitGroup
}

// NewWorkers returns workers that have nothing to do yet.
func NewWorkers(ctx context.Context) *Workers {
	w := &Workers{slots: make(chan struct{}, maxWorking), Done: make(chan *Job)}
	w.ctx, w.stop = context.WithCancel(ctx)
	return w
}

// Start runs a job as soon as a worker is free.
func (w *Workers) Start(job *Job) {
	w.running.Go(func() {
		select {
		case w.slots <- struct{}{}:
		case <-w.ctx.Done():
			return
		}
		job.Run(w.ctx)
		<-w.slots
		if w.ctx.Err() != nil {
			return
		}
		select {
		case w.Done <- job:
		case <-w.ctx.Done():
		}
	})
}

// Stop returns once no job is reading the database.
func (w *Workers) Stop() {
	w.stop()
	w.running.Wait()
}
