package irc

import (
	"strings"

	"github.com/lrstanley/girc"

	"rollbot/chat"
)

const actionPrefix = "\x01ACTION "

func (s *session) onMessage(e *girc.Event) {
	c := s.channels[s.server.fold(param(e, 0))]
	switch {
	case len(e.Params) != 2:
	case s.isSelf(e.Source.Name):
		s.onEcho(e)
	case s.isBouncer(e):
		s.onBouncer(e)
	case s.stopping:
	default:
		if reason := s.whyNotHeard(e, c); reason != "" {
			s.passOver(e, reason)
		} else if c == nil || !c.deferUntilWho(e) {
			s.hear(e, c)
		}
	}
}

// hear posts a line that was said in a channel, or in private if that is nil.
func (s *session) hear(e *girc.Event, c *channel) {
	text, action := strings.CutPrefix(e.Last(), actionPrefix)
	if action {
		text = strings.TrimSuffix(text, "\x01")
	}
	u := s.see(e)
	message := chat.Message{From: s.describe(u, c), Text: text, Action: action, BotNick: s.self.nick}
	switch {
	case c == nil:
	case c.mute != nil:
		s.passOver(e, "the bot cannot speak in that room")
		return
	case isEdit(text) && (message.From.Unprivileged || strings.Contains(u.nick, relaySeparator)):
		s.passOver(e, "it is an edit")
		return
	default:
		message.Room, u.spokeIn = c.room, c.room.Key
		if message.From.Unprivileged {
			s.unwrap(&message, u, c)
		}
	}
	s.post(message)
}

// whyNotHeard is empty for a line that someone has just said to the bot or its room.
func (s *session) whyNotHeard(e *girc.Event, c *channel) string {
	switch {
	case e.Source.Host == "":
		return "it is from a server"
	case c == nil && !s.isSelf(e.Params[0]):
		return "it is to a part of a room, such as @#room, or to a room that the bot is not in"
	case c == nil && isService(e.Source):
		return "it is from services"
	case c != nil && c.predates(e):
		return "it is replayed history"
	case strings.HasPrefix(strings.TrimPrefix(e.Last(), actionPrefix), "\x01"):
		return "it is a CTCP request"
	case !s.hearOnce(e.Tags["msgid"]):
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
