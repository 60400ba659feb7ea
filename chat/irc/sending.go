package irc

import (
	"cmp"
	"maps"
	"strconv"
	"time"

	"rollbot/chat"
)

const (
	maxLine = 512
	// maxLinesAtOnce keeps an unpaced session reading while it has much to say.
	maxLinesAtOnce = 512
)

// flush sends what the pace allows, and returns how long until it allows more,
// or 0 if nothing waits.
func (s *session) flush() time.Duration {
	var lines []string
	defer func() {
		if lines != nil {
			s.wire.send(lines...)
		}
	}()
	for len(s.urgent) > 0 || len(s.idle) > 0 || !s.outbox.Empty() {
		if len(lines) == maxLinesAtOnce {
			return time.Nanosecond
		}
		if !s.config.Pace.Unlimited() && !s.limiter.Allow() {
			return max(time.Millisecond, time.Duration((1-s.limiter.Tokens())*float64(s.config.Pace.Interval)))
		}
		if line := s.nextLine(); line != "" {
			lines = append(lines, line)
		}
	}
	return 0
}

func (s *session) nextLine() (line string) {
	if len(s.urgent) > 0 {
		line, s.urgent = s.urgent[0], s.urgent[1:]
		return line
	}
	// Lines are joined only once they have begun to wait.
	join := !s.config.Pace.Unlimited() && s.limiter.Tokens() < 1
	reply, ok := s.outbox.Take(s.width, join)
	switch {
	case !ok && len(s.idle) > 0:
		line, s.idle = s.idle[0], s.idle[1:]
		return line
	case !ok || !reply.Private && s.channels[s.server.fold(reply.To)] == nil:
		return ""
	}
	s.receipts.add(reply.Receipt)
	return "PRIVMSG " + reply.To + " :" + reply.Text
}

// width is the room for text in a line as the server will relay it.
func (s *session) width(to string) int {
	const longestIdent, longestHost = 11, 63
	prefix := len(":!@") + len(s.self.nick) + cmp.Or(len(s.self.ident), longestIdent) + cmp.Or(len(s.self.host), longestHost)
	return maxLine - prefix - len(" PRIVMSG  :\r\n") - len(to)
}

// atRest reports whether a line could be sent without delaying any reply.
func (s *session) atRest() bool {
	return s.outbox.Empty() && (s.config.Pace.Unlimited() || s.limiter.Tokens() >= float64(s.limiter.Burst()))
}

// receipts learns which replies have reached the server. A write that succeeds
// proves nothing on a connection that has silently died, but the answer to a
// later PING does.
type receipts struct {
	// written have no PING behind them yet; asked wait for its PONG.
	written, asked map[chat.Room]uint64
	token          int
	lastAsked      time.Time
}

const (
	receiptToken = "rollbot-"
	// A busy session asks for receipts this often; a quiet one at once.
	receiptInterval = 20 * time.Second
)

func (r *receipts) add(receipt chat.Delivered) {
	if receipt.Entry == 0 {
		return
	}
	if r.written == nil {
		r.written = map[chat.Room]uint64{}
	}
	r.written[receipt.Room] = receipt.Entry
}

func (r *receipts) due(now time.Time, atRest bool) bool {
	return len(r.written) > 0 && (atRest && len(r.asked) == 0 || now.Sub(r.lastAsked) >= receiptInterval)
}

// ask returns the PING that covers all that has been written so far.
func (r *receipts) ask(now time.Time) string {
	if r.asked == nil {
		r.asked = map[chat.Room]uint64{}
	}
	maps.Copy(r.asked, r.written)
	r.written, r.lastAsked = nil, now
	r.token++
	return "PING :" + receiptToken + strconv.Itoa(r.token)
}

// confirm returns the receipts that a PONG proves.
func (r *receipts) confirm(token string) []chat.Delivered {
	if token != receiptToken+strconv.Itoa(r.token) {
		return nil
	}
	var confirmed []chat.Delivered
	for room, entry := range r.asked {
		confirmed = append(confirmed, chat.Delivered{Room: room, Entry: entry})
	}
	r.asked = nil
	return confirmed
}

func (r *receipts) settled() bool {
	return len(r.asked) == 0
}
