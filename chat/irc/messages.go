package irc

import (
	"strings"

	"github.com/lrstanley/girc"

	"rollbot/chat"
)

func (s *session) onMessage(e *girc.Event) {
	if len(e.Params) != 2 || s.stopping || s.isSelf(e.Source.Name) {
		return
	}
	c := s.channels[s.server.fold(e.Params[0])]
	text, action := strings.CutPrefix(e.Last(), "\x01ACTION ")
	if action {
		text = strings.TrimSuffix(text, "\x01")
	}
	if reason := s.whyNotHeard(e, c, text); reason != "" {
		s.passOver(e, reason)
		return
	}

	u := s.see(e)
	message := chat.Message{From: s.describe(u, c), Text: text, Action: action, BotNick: s.self.nick}
	if c != nil {
		message.Room = c.room
		if s.relayEntry(u) != "" {
			s.unwrap(&message, u, c)
		}
	}
	s.post(message)
}

// whyNotHeard is empty for a line that the referee should have.
func (s *session) whyNotHeard(e *girc.Event, c *channel, text string) string {
	switch {
	case e.Source.Host == "":
		return "it is from a server"
	case c == nil && !s.isSelf(e.Params[0]):
		return "it is to a part of a room, such as @#room, or to a room that the bot is not in"
	case c != nil && c.predates(e):
		return "it is replayed history"
	case strings.HasPrefix(text, "\x01"):
		return "it is a CTCP request"
	case !s.heard.add(e.Tags["msgid"]):
		return "it was heard before"
	}
	return ""
}

// passOver leaves the text out of the log, since it may be private.
func (s *session) passOver(e *girc.Event, reason string) {
	if e.Command == girc.PRIVMSG || e.Command == girc.NOTICE {
		s.log.Debug("passed over a line", "from", e.Source.Name, "to", param(e, 0), "reason", reason)
	}
}
