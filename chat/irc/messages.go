package irc

import (
	"strings"

	"github.com/lrstanley/girc"

	"rollbot/chat"
)

func (s *session) onMessage(e *girc.Event) {
	if len(e.Params) != 2 || s.stopping || s.isSelf(e.Source.Name) || e.Source.Host == "" {
		return
	}
	c := s.channels[s.server.fold(e.Params[0])]
	// That leaves out "@#room", which only the room's operators see.
	if c == nil && !s.isSelf(e.Params[0]) || c != nil && c.predates(e) {
		return
	}
	text, action := strings.CutPrefix(e.Last(), "\x01ACTION ")
	if action {
		text = strings.TrimSuffix(text, "\x01")
	}
	if strings.HasPrefix(text, "\x01") || !s.heard.add(e.Tags["msgid"]) {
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
