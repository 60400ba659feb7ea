package referee

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"rollbot/chat"
	"rollbot/rounds"
	"rollbot/storage"
)

const (
	// maxWorking is how many jobs run at once. The others wait their turn.
	maxWorking = 4
	// jobTime is how long one may run.
	jobTime = 10 * time.Second
)

// asker is who may have one job at a time: a person, or where quotas are off,
// a person at one table.
type asker struct {
	table  storage.TableID
	person rounds.PersonID
}

// job is slow work for a command. It runs on copies, away from the goroutine
// that writes, and its answer comes back through the queue.
type job struct {
	asker
	table    storage.TableID
	room     roomID
	user     chat.User
	game     *rounds.Game
	audience rounds.Audience
	work     func(context.Context) (string, error)

	answer string
	err    error
}

// Later implements rounds.Host.
func (a *action) Later(audience rounds.Audience, work func() (string, error)) error {
	return a.Background(audience, func(context.Context) (string, error) { return work() })
}

// Background is Later for work that stops when its context ends.
func (a *action) Background(audience rounds.Audience, work func(context.Context) (string, error)) error {
	who := asker{a.tableID, a.speaker}
	if a.options.Throttle {
		who.table = storage.Everywhere
	}
	if a.job != nil || a.busy[who] || slices.ContainsFunc(a.jobs, func(j *job) bool { return j.asker == who }) {
		return rounds.Refusef("I am still working on your last question. Ask again when it is answered.")
	}
	a.job = &job{asker: who, table: a.tableID, room: a.room, user: a.user, game: a.game, audience: audience, work: work}
	return nil
}

func (j *job) run(ctx context.Context) {
	ctx, stop := context.WithTimeout(ctx, jobTime)
	defer stop()
	defer func() {
		if cause := recover(); cause != nil {
			j.err = fmt.Errorf("%w: %v\n%s", errFault, cause, debug.Stack())
		}
	}()
	j.answer, j.err = j.work(ctx)
	if errors.Is(j.err, context.DeadlineExceeded) {
		j.err = rounds.Refusef("I stopped working on that after %.0f seconds. Ask something smaller.", jobTime.Seconds())
	}
}

// answer says the result of a job, as an entry of its own.
func (b *batch) answer(j *job) {
	a := b.begin(j.room, j.table, b.now)
	a.user, a.speaker, a.effect = j.user, j.person, looksUp
	a.entry.Person, a.entry.Nick = j.person, j.user.Nick
	a.open(j.game)
	// The asker may have changed nick meanwhile, and someone else taken it.
	a.user.Nick = personNote(j.person).read(a.book).Nick
	if err := a.play(func() error { return j.err }); err != nil {
		a.refuse(err, "")
		return
	}
	a.conclude([]rounds.Speech{{Audience: j.audience, Text: j.answer}})
}

func (r *Referee) takeJobs() []*job {
	jobs := r.started
	r.started = nil
	return jobs
}

// finishJobs runs the jobs that have been started, and waits for them.
func (r *Referee) finishJobs(now time.Time) ([]Outcome, error) {
	var inputs []Input
	for _, job := range r.takeJobs() {
		job.run(context.Background())
		inputs = append(inputs, Input{done: job})
	}
	if inputs == nil {
		return nil, nil
	}
	return r.Handle(now, inputs...)
}

// workers run jobs until a context ends.
type workers struct {
	ctx     context.Context
	stop    context.CancelFunc
	slots   chan struct{}
	done    chan *job
	running sync.WaitGroup
}

func newWorkers(ctx context.Context) *workers {
	w := &workers{slots: make(chan struct{}, maxWorking), done: make(chan *job)}
	w.ctx, w.stop = context.WithCancel(ctx)
	return w
}

func (w *workers) start(jobs []*job) {
	for _, job := range jobs {
		w.running.Go(func() {
			select {
			case w.slots <- struct{}{}:
			case <-w.ctx.Done():
				return
			}
			job.run(w.ctx)
			<-w.slots
			if w.ctx.Err() != nil {
				return
			}
			select {
			case w.done <- job:
			case <-w.ctx.Done():
			}
		})
	}
}

// wait returns once no job is reading the database.
func (w *workers) wait() {
	w.stop()
	w.running.Wait()
}
