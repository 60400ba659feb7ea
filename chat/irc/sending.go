package irc

import (
	"cmp"
	"strings"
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
	for len(lines) < maxLinesAtOnce {
		line, wait := s.nextLine()
		if line == "" {
			return wait
		}
		s.pacer.Spend()
		lines = append(lines, line)
	}
	return time.Nanosecond
}

// nextLine returns a line that may go now, or else how long until one may.
func (s *session) nextLine() (line string, wait time.Duration) {
	if len(s.urgent) > 0 {
		return shift(&s.urgent, s.pacer.Wait())
	}
	for {
		reply, wait, ok := s.outbox.Take()
		switch {
		case !ok && wait == 0 && len(s.idle) > 0:
			return shift(&s.idle, s.pacer.WaitToSpare())
		case !ok:
			return "", wait
		}
		if to := s.destination(reply); to != "" {
			s.receipts.add(reply.Receipt)
			return "PRIVMSG " + to + " :" + reply.Text, 0
		}
	}
}

// shift takes the first of some lines, unless it must wait.
func shift(lines *[]string, wait time.Duration) (string, time.Duration) {
	if wait > 0 {
		return "", wait
	}
	line := (*lines)[0]
	*lines = (*lines)[1:]
	return line, 0
}

// destination is empty for a reply that has nowhere to go any more.
func (s *session) destination(reply chat.Reply) string {
	switch {
	case !reply.Private && s.channels[s.server.fold(reply.To)] != nil:
		return reply.To
	case !reply.Private || s.forGuest(reply) || strings.ContainsFunc(reply.To, endsWord):
		return ""
	default:
		return s.currentNick(reply)
	}
}

// fits reports whether a reply makes one line as the server will relay it.
func (s *session) fits(reply chat.Reply) bool {
	const longestIdent, longestHost = 11, 63
	to := reply.To
	if reply.Private {
		to = s.currentNick(reply)
	}
	prefix := len(":!@") + len(s.self.nick) + cmp.Or(len(s.self.ident), longestIdent) + cmp.Or(len(s.self.host), longestHost)
	return prefix+len(" PRIVMSG  :\r\n")+len(to)+len(reply.Text) <= maxLine
}

// atRest reports whether a line could be sent without delaying any reply.
func (s *session) atRest() bool {
	return s.outbox.Empty() && s.pacer.Rested()
}
