package irc

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/lrstanley/girc"
)

const (
	firstJoinRetry   = 15 * time.Second
	longestJoinRetry = 5 * time.Minute
	kickPause        = 30 * time.Second
	nickRetry        = 30 * time.Second
	// shortestNickLimit is what every server allows.
	shortestNickLimit = 9
)

// self is the bot as others see it.
type self struct {
	nick, ident, host string
	// refusals counts the nicks that were refused while registering.
	refusals int
	lastTry  time.Time
}

func (s *session) isSelf(nick string) bool {
	return s.server.fold(nick) == s.server.fold(s.self.nick)
}

// join is a channel to be in.
type join struct {
	name  string
	next  time.Time
	delay time.Duration
}

// rejoin asks for each channel that we are not in, with back-off. It need not
// know why a join failed, or that it did.
func (s *session) rejoin(now time.Time) {
	const mostBytes = 400
	var names []string
	size := 0
	for _, j := range s.joins {
		if now.Before(j.next) || s.channels[s.server.fold(j.name)] != nil {
			continue
		}
		j.delay = min(max(2*j.delay, firstJoinRetry), longestJoinRetry)
		j.next = now.Add(j.delay)
		if size += len(j.name) + 1; size > mostBytes {
			s.urgent = append(s.urgent, "JOIN "+strings.Join(names, ","))
			names, size = nil, len(j.name)
		}
		names = append(names, j.name)
	}
	if names != nil {
		s.urgent = append(s.urgent, "JOIN "+strings.Join(names, ","))
	}
}

// rejoinLater keeps the bot from coming straight back to where it was put out.
func (s *session) rejoinLater(key string) {
	for _, j := range s.joins {
		if s.server.fold(j.name) == key {
			j.next, j.delay = time.Now().Add(kickPause), 0
		}
	}
}

func (s *session) onNickRefused(e *girc.Event) {
	if s.registered {
		return // We have a nick, and regainNick will try again.
	}
	s.self.refusals++
	s.self.lastTry = time.Now()
	suffix := "_"
	switch {
	case e.Command == girc.ERR_ERRONEUSNICKNAME && s.self.refusals == 1:
		suffix = "" // Most likely it was too long.
	case s.self.refusals > 1:
		suffix = strconv.Itoa(s.self.refusals)
	}
	s.self.nick = truncate(s.config.Nick, shortestNickLimit-len(suffix)) + suffix
	s.urgent = append(s.urgent, "NICK "+s.self.nick)
}

func (s *session) wantedNick() string {
	return truncate(s.config.Nick, cmp.Or(s.server.nickLength, len(s.config.Nick)))
}

func (s *session) regainNick(now time.Time) {
	if !s.isSelf(s.wantedNick()) && now.Sub(s.self.lastTry) >= nickRetry {
		s.self.lastTry = now
		s.urgent = append(s.urgent, "NICK "+s.wantedNick())
	}
}

// nickFreed lets the bot take its nick back as soon as it sees that it can.
func (s *session) nickFreed(nick string) {
	if s.server.fold(nick) == s.server.fold(s.wantedNick()) && !s.isSelf(nick) {
		s.self.lastTry = time.Time{}
	}
}

func truncate(nick string, length int) string {
	return nick[:min(len(nick), max(length, 1))]
}
