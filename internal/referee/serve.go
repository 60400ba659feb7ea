package referee

import (
	"context"
	"sync"
	"time"

	"rollbot/chat"
	"rollbot/internal/jobs"
	"rollbot/internal/transport"
	"rollbot/storage"
)

const (
	queueSize = 4096
	// maxBatch bounds how long the first command of a batch waits for its reply.
	maxBatch = 1024
	// sendApartFrom is how many outcomes are worth a goroutine, which renders and
	// queues them while the next batch runs.
	sendApartFrom = 32
	// housekeeping is how long a delivery mark waits for a commit to ride on,
	// and how long a deadline waits after a commit has failed.
	housekeeping = 2 * time.Second
	// lastCommands is how long a backlog is worked on after the signal to stop.
	lastCommands = 3 * time.Second
)

// Serve runs the transports until ctx ends and they have stopped. It is the
// one goroutine that writes: it takes whatever is waiting, commits it at once,
// and only then lets the replies go. It is called once.
func (r *Referee) Serve(ctx context.Context, transports ...transport.Transport) {
	queue, networks := r.queue, map[string]transport.Transport{}
	var running sync.WaitGroup
	for _, network := range transports {
		name := network.Network()
		networks[name] = network
		r.Declare(name, network.Capabilities())
		if user, ok := network.(transport.DeskUser); ok {
			user.UseDesk(desk{r, name})
		}
		running.Go(func() { network.Run(ctx, func(event chat.Event) { queue <- Input{Network: name, Event: event} }) })
	}
	go func() {
		running.Wait()
		close(queue)
	}()

	workers := jobs.NewWorkers(ctx)
	defer workers.Stop()

	var sending sync.WaitGroup
	defer sending.Wait()

	timer := time.NewTimer(0)
	defer timer.Stop()
	var stopAt time.Time
	var lastFailure string
	for open := true; open; {
		var inputs []Input
		select {
		case in, ok := <-queue:
			open = ok
			if ok {
				inputs = drain(queue, in)
			}
		case in := <-r.visits:
			inputs = drain(r.visits, in)
		case done := <-workers.Done:
			inputs = []Input{{done: done}}
		case e := <-r.errands:
			outcomes, err := e.run()
			e.done <- err
			sending.Wait()
			send(networks, outcomes)
		case <-timer.C:
		}

		if ctx.Err() != nil && stopAt.IsZero() {
			stopAt = time.Now().Add(lastCommands)
		}
		if !stopAt.IsZero() && time.Now().After(stopAt) {
			continue // Nobody would hear the answers.
		}
		outcomes, err := r.Handle(time.Now(), inputs...)
		sending.Wait()
		if len(outcomes) < sendApartFrom {
			send(networks, outcomes)
		} else {
			sending.Go(func() { send(networks, outcomes) })
		}
		for _, job := range r.takeJobs() {
			workers.Start(job)
		}
		if err != nil {
			if err.Error() != lastFailure || inputs != nil {
				r.site.Log.Error("could not save", "error", err)
			}
			lastFailure = err.Error()
			timer.Reset(housekeeping)
		} else {
			lastFailure = ""
			timer.Reset(r.idleTime())
		}
	}
}

func send(networks map[string]transport.Transport, outcomes []Outcome) {
	for _, outcome := range outcomes {
		// A deadline may belong to a network that is no longer configured.
		if network := networks[outcome.Network]; network != nil {
			for _, reply := range outcome.Replies {
				reply.Refused = outcome.Refused
				network.Send(reply)
			}
		}
	}
}

// Queued returns how many events wait for Serve. Any goroutine may call it.
func (r *Referee) Queued() int {
	return len(r.queue)
}

func drain(queue <-chan Input, first Input) []Input {
	inputs := []Input{first}
	for len(inputs) < maxBatch && len(queue) > 0 {
		inputs = append(inputs, <-queue)
	}
	return inputs
}

// idleTime is how long Serve may sleep if nothing comes in.
func (r *Referee) idleTime() time.Duration {
	idle := time.Minute // Timers do not notice a clock being set, or a machine asleep.
	if len(r.receipts) > 0 {
		idle = housekeeping
	}
	if at, ok := r.NextDeadline(); ok {
		idle = min(idle, time.Until(at))
	}
	return idle
}

// NextDeadline returns when Handle should next be called, even with no input.
func (r *Referee) NextDeadline() (at time.Time, ok bool) {
	var wake storage.Wake
	err := r.site.DB.View(func(tx *storage.Tx) (err error) {
		wake, ok, err = tx.NextWake()
		return err
	})
	return wake.At, ok && err == nil
}
