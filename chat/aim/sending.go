package aim

import (
	"time"

	"rollbot/chat"
)

const (
	// maxLinesAtOnce keeps an unpaced session reading while it has much to say.
	maxLinesAtOnce = 256
	// A line that has not come back after echoTimeout was not said.
	echoTimeout = 15 * time.Second
	// What was sent within blameWindow may be the cause of a rate error.
	blameWindow = 5 * time.Second
	// After a rate error the server's averages need this long to recover.
	roomRest    = 3 * time.Second
	privateRest = 30 * time.Second
)

// lane is one of the server's rate limits, with the replies that wait on it.
type lane struct {
	*chat.Outbox
	pacer *chat.Pacer
}

func newLane(pace chat.Pace) lane {
	pacer := chat.NewPacer(pace)
	return lane{chat.NewOutbox(pacer, fits), pacer}
}

// fits reports whether a reply makes one message, in a room or in private.
func fits(reply chat.Reply) bool {
	markup := toMarkup(reply.Text)
	// No command has more around its text than this one.
	return len(markup) <= maxMessage && len(tellCommand(reply.To+"4294967295", markup)) < maxCommand
}

// flush hands on what the pace allows, and returns how long until it allows
// more, or 0 if nothing waits. send reports whether it used the wire.
func (l lane) flush(send func(chat.Reply) bool) time.Duration {
	for range maxLinesAtOnce {
		reply, wait, ok := l.Take()
		if !ok {
			return wait
		}
		if send(reply) {
			l.pacer.Spend()
		}
	}
	return time.Nanosecond
}

type sentLine struct {
	at      time.Time
	receipt chat.Delivered
}

func (s *session) say(reply chat.Reply) bool {
	r := s.roomNamed(reply.To)
	if r == nil {
		return false
	}
	r.spoke = time.Now()
	r.unheard = append(r.unheard, sentLine{r.spoke, reply.Receipt})
	s.wire.command(sayCommand(r.id, toMarkup(reply.Text)))
	return true
}

func (s *session) tell(reply chat.Reply) bool {
	if !s.online.Load() {
		return false
	}
	s.lastTold, s.toldAt = &reply, time.Now()
	s.wire.command(tellCommand(reply.To, toMarkup(reply.Text)))
	return true
}

// onEcho takes the bot's own line for proof that the room has had it.
func (s *session) onEcho(r *room) {
	if len(r.unheard) == 0 {
		return
	}
	if receipt := r.unheard[0].receipt; receipt.Entry != 0 {
		s.post(receipt)
	}
	r.unheard = r.unheard[1:]
}

func (s *session) allHeard() bool {
	for _, r := range s.rooms {
		if len(r.unheard) > 0 {
			return false
		}
	}
	return true
}

func (s *session) checkEchoes(now time.Time) {
	for _, r := range s.rooms {
		if len(r.unheard) > 0 && now.Sub(r.unheard[0].at) > echoTimeout {
			s.reenter(r, "a line was not echoed")
		}
	}
}

// onTooFast follows the server's dropping a command, which it does not name. It
// may also have evicted us from a room, and would never say so.
func (s *session) onTooFast() {
	now := time.Now()
	if now.Sub(s.toldAt) < blameWindow {
		s.private.pacer.Hold(privateRest)
		if s.lastTold != nil && s.allHeard() {
			s.private.Put(*s.lastTold)
		}
		s.lastTold = nil
	}
	for _, r := range s.rooms {
		if len(r.unheard) > 0 || now.Sub(r.spoke) < blameWindow {
			s.public.pacer.Hold(roomRest)
			s.reenter(r, "the server's rate limit was passed")
		}
	}
}

// ping counts against the same limit as an instant message.
func (s *session) ping() {
	if s.private.pacer.Wait() == 0 {
		s.private.pacer.Spend()
		s.pinged, s.lastTold, s.toldAt = true, nil, time.Now()
		s.wire.command(pingCommand(s.self))
	}
}
