package irc

import (
	"cmp"
	"strconv"
	"time"

	"github.com/lrstanley/girc"
)

const (
	nickRetry = 30 * time.Second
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

func (s *session) onNickRefused(e *girc.Event) {
	if checkChannel(param(e, 1)) == nil {
		s.onJoinRefused(e) // One of these numerics serves for channels too.
		return
	}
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
