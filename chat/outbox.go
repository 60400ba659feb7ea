package chat

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	// maxWaiting bounds one target's queue, and maxQueues their number.
	maxWaiting = 200
	maxQueues  = 10_000

	// minWidth makes sure that splitting gets on, whatever a server claims.
	minWidth = 32

	joiner         = " | "
	overflowNotice = "(Too much to say at once: some replies were left out.)"
)

// Outbox holds replies until a transport may send them. Targets take turns,
// and each gets its own replies in order. It is safe for concurrent use.
type Outbox struct {
	mu     sync.Mutex
	queues map[string]*queue
	turns  []*queue
	ready  chan struct{}
}

type queue struct {
	to         string
	replies    []Reply
	overflowed bool
}

// NewOutbox returns an empty outbox.
func NewOutbox() *Outbox {
	return &Outbox{queues: map[string]*queue{}, ready: make(chan struct{}, 1)}
}

// Put queues a reply. A full queue drops its oldest, and will say so.
func (o *Outbox) Put(reply Reply) {
	o.mu.Lock()
	defer o.mu.Unlock()

	q := o.queues[reply.To]
	if q == nil {
		if reply.Private && len(o.queues) >= maxQueues {
			return
		}
		q = &queue{to: reply.To}
		o.queues[reply.To] = q
		o.turns = append(o.turns, q)
	}
	if len(q.replies) >= maxWaiting {
		q.replies, q.overflowed = q.replies[1:], true
	}
	q.replies = append(q.replies, reply)

	select {
	case o.ready <- struct{}{}:
	default:
	}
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

// Drop forgets the replies for a target.
func (o *Outbox) Drop(to string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.queues, to)
	o.turns = slices.DeleteFunc(o.turns, func(q *queue) bool { return q.to == to })
}

// Take returns the next line to send, of at most width(target) bytes. A long
// reply is split. If join is set, short ones for one target share the line.
func (o *Outbox) Take(width func(to string) int, join bool) (Reply, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.turns) == 0 {
		return Reply{}, false
	}

	q := o.turns[0]
	o.turns = o.turns[1:]
	line := q.take(max(width(q.to), minWidth), join)
	if len(q.replies) > 0 {
		o.turns = append(o.turns, q)
	} else {
		delete(o.queues, q.to)
	}
	return line, true
}

func (q *queue) take(width int, join bool) Reply {
	if q.overflowed {
		notice := Reply{To: q.to, Private: q.replies[0].Private, Text: overflowNotice}
		q.replies, q.overflowed = slices.Insert(q.replies, 0, notice), false
	}
	line := q.replies[0]
	if len(line.Text) > width {
		line.Text, q.replies[0].Text = split(line.Text, width)
		line.Receipt = Delivered{}
		return line
	}
	q.replies = q.replies[1:]
	for join && len(q.replies) > 0 && len(line.Text)+len(joiner)+len(q.replies[0].Text) <= width {
		line.Text += joiner + q.replies[0].Text
		if receipt := q.replies[0].Receipt; receipt.Entry != 0 {
			line.Receipt = receipt
		}
		q.replies = q.replies[1:]
	}
	return line
}

// split cuts text at a space if one is near the limit, and otherwise between
// characters. The tail is marked as such, so that it can never begin with
// something of a user's that another bot would take for a command.
func split(text string, width int) (head, tail string) {
	const continued = "… "
	end := width
	for !utf8.RuneStart(text[end]) {
		end--
	}
	if space := strings.LastIndexByte(text[:end+1], ' '); space > end*3/4 {
		end = space
	}
	head, tail = text[:end], strings.TrimLeft(text[end:], " ")
	if strings.Count(head, Bold)%2 == 1 {
		tail = Bold + tail
	}
	return head, continued + tail
}
