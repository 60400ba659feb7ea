package irc

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/lrstanley/girc"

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
	if s.askNext || s.questionDue() {
		if wait := s.pacer.Wait(); wait > 0 {
			return "", wait
		}
		return s.ask(), 0
	}
	if s.tooFarAhead() {
		return "", 0 // The server's answer wakes the session.
	}
	for len(s.probes) > 0 && s.pacer.Wait() == 0 {
		c := s.probes[0]
		s.probes = s.probes[1:]
		if s.channels[c.room.Key] == c {
			s.askNext = !s.echoes()
			return s.privmsg(c.room.Name, chat.Reply{To: c.room.Name, Text: muteProbe}), 0
		}
	}
	for {
		reply, wait, ok := s.outbox.Take()
		switch {
		case !ok && len(s.idle) > 0 && (wait == 0 || s.pacer.Rested()):
			return shift(&s.idle, s.pacer.WaitToSpare())
		case !ok:
			return "", wait
		}
		if to := s.destination(reply); to != "" {
			return s.privmsg(to, reply), 0
		}
	}
}

// privmsg returns the line for a reply, and enters it in the ledger.
func (s *session) privmsg(to string, reply chat.Reply) string {
	target := s.server.fold(to)
	if c := s.channels[target]; c != nil {
		if c.tryingPlain || s.plainRooms[target] {
			reply.Text = girc.StripRaw(reply.Text)
		} else {
			c.lastFormatted = s.ledger.last + 1
		}
	}
	s.ledger.add(reply, target)
	line := "PRIVMSG " + to + " :" + reply.Text
	if s.labels() {
		return "@label=" + strconv.Itoa(s.ledger.last) + " " + line
	}
	return line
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
	switch c := s.channels[s.server.fold(reply.To)]; {
	case !reply.Private && c != nil && c.mute == nil:
		return reply.To
	case !reply.Private || s.bouncer.offline || s.forGuest(reply) || strings.ContainsFunc(reply.To, endsWord):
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

func (s *session) paced() bool {
	return s.config.Pace.Interval > 0
}
