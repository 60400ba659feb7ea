package chat

import (
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// maxWaiting bounds one target's queue. With no pace, a queue is long only
	// for the moment in which a large batch is answered.
	maxWaiting        = 200
	maxWaitingUnpaced = 20_000
	// maxQueues bounds the number of private targets.
	maxQueues = 1000
)

// Outbox holds replies until a transport may send them. Targets take turns,
// and each gets its replies in order, except that someone who asks too much is
// answered only when nobody else waits. It is safe for concurrent use.
type Outbox struct {
	pacer *Pacer
	fits  func(Reply) bool
	ready chan struct{}

	mu     sync.Mutex
	queues map[target]*queue
	turns  []*queue
	loads  loads
	// holds say until when a target gets no line.
	holds map[target]time.Time
	// lastPrivate is set if the last line was private.
	lastPrivate bool
}

// target is a room, or a nick as held by one person.
type target struct {
	to, reader string
	private    bool
}

func targetOf(reply Reply) target {
	to := target{to: reply.To, private: reply.Private}
	if reply.Private {
		to.reader = reply.For
	}
	return to
}

// NewOutbox returns an empty outbox. fits reports whether a reply is short
// enough for one line, and is called only by Take.
func NewOutbox(pacer *Pacer, fits func(Reply) bool) *Outbox {
	return &Outbox{
		pacer: pacer, fits: fits, ready: make(chan struct{}, 1),
		queues: map[target]*queue{}, holds: map[target]time.Time{},
	}
}

// Put queues a reply. A full queue drops another, and will say so.
func (o *Outbox) Put(reply Reply) {
	o.mu.Lock()
	defer o.mu.Unlock()

	limit := maxWaiting
	if o.pacer.unlimited() {
		limit, reply.Aside = maxWaitingUnpaced, false
	}
	to := targetOf(reply)
	if reply.Private && len(o.queues) >= max(maxQueues, limit) && o.queues[to] == nil {
		return
	}
	q := o.queueFor(to)
	now := time.Now()
	o.loads.charge(reply, now)
	if len(q.replies) >= limit {
		q.shed(o.loads.surplusAt(now))
	}
	q.replies = append(q.replies, reply)

	select {
	case o.ready <- struct{}{}:
	default:
	}
}

func (o *Outbox) queueFor(to target) *queue {
	q := o.queues[to]
	if q == nil {
		q = &queue{target: to}
		o.queues[to] = q
		o.turns = append(o.turns, q)
	}
	return q
}

// PutBack returns a line that Take gave to the front of its queue.
func (o *Outbox) PutBack(line Reply) {
	o.mu.Lock()
	defer o.mu.Unlock()
	q := o.queueFor(targetOf(line))
	q.replies = slices.Insert(q.replies, 0, line)
	q.sent, q.reported = Delivered{}, 0
}

// Hold gives a line's target no turn for a while. It replaces any earlier hold.
func (o *Outbox) Hold(line Reply, rest time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.holds[targetOf(line)] = time.Now().Add(rest)
}

// Ready receives after a Put. The receiver should Take until nothing is left.
func (o *Outbox) Ready() <-chan struct{} {
	return o.ready
}

// Empty reports whether nothing waits.
func (o *Outbox) Empty() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.turns) == 0
}

// Len returns how many replies wait.
func (o *Outbox) Len() (count int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, q := range o.turns {
		count += len(q.replies)
	}
	return count
}

// Waiting returns how many replies wait for a room.
func (o *Outbox) Waiting(room string) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	if q := o.queues[target{to: room}]; q != nil {
		return len(q.replies)
	}
	return 0
}

// Drop forgets the replies for a room or a nick.
func (o *Outbox) Drop(to string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	maps.DeleteFunc(o.holds, func(held target, _ time.Time) bool { return held.to == to })
	o.turns = slices.DeleteFunc(o.turns, func(q *queue) bool {
		if q.to == to {
			delete(o.queues, q.target)
		}
		return q.to == to
	})
}

// Take returns the next line, if the pace allows one; the caller tells the
// pacer if it is sent. Otherwise it returns how long to wait, or 0 if nothing
// is left. A long reply is split, and short ones that have to wait are joined.
func (o *Outbox) Take() (line Reply, wait time.Duration, ok bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.turns) == 0 {
		return Reply{}, 0, false
	}

	now := time.Now()
	maps.DeleteFunc(o.holds, func(_ target, until time.Time) bool { return !until.After(now) })
	first := slices.IndexFunc(o.turns, o.free)
	if first < 0 {
		return Reply{}, slices.MinFunc(slices.Collect(maps.Values(o.holds)), time.Time.Compare).Sub(now), false
	}

	surplus := o.loads.surplusAt(now)
	due := func(r Reply) bool { return !surplus(r) }
	turn, wait := o.next(due), o.pacer.Wait()
	spare := turn < 0
	if spare {
		turn, due, wait = first, surplus, o.pacer.WaitToSpare()
	}
	if wait > 0 {
		return Reply{}, wait, false
	}
	q := o.turns[turn]
	o.turns, o.lastPrivate = without(o.turns, turn), q.private
	line = q.take(o.fits, due, spare || o.pacer.until(2) > 0)
	if len(q.replies) > 0 {
		o.turns = append(o.turns, q)
	} else {
		delete(o.queues, q.target)
	}
	return line, 0, true
}

func (o *Outbox) free(q *queue) bool {
	_, held := o.holds[q.target]
	return !held
}

// next returns whose turn it is, or -1 if no reply is due. Private lines never
// go twice running while a room waits, however many people are owed one.
func (o *Outbox) next(due func(Reply) bool) int {
	waits := func(q *queue) bool { return o.free(q) && slices.ContainsFunc(q.replies, due) }
	if o.lastPrivate {
		if turn := slices.IndexFunc(o.turns, func(q *queue) bool { return !q.private && waits(q) }); turn >= 0 {
			return turn
		}
	}
	return slices.IndexFunc(o.turns, waits)
}
