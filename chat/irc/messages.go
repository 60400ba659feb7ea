package irc

import (
	"strings"

	"github.com/lrstanley/girc"

	"rollbot/chat"
)

func (s *session) onMessage(e *girc.Event) {
	if len(e.Params) != 2 || s.stopping || s.replayed(e) || s.isSelf(e.Source.Name) || strings.HasPrefix(e.Last(), "\x01") {
		return
	}
	c := s.channels[s.server.fold(e.Params[0])]
	// That leaves out "@#room", which only the room's operators see.
	if c == nil && !s.isSelf(e.Params[0]) || e.Source.Host == "" {
		return
	}

	u := s.see(e)
	message := chat.Message{From: s.describe(u, c), Text: e.Last(), BotNick: s.self.nick}
	if c != nil {
		message.Room = c.room
	}
	s.post(message)
}

// onBatch notes the batches in which a server or a bouncer replays old lines.
func (s *session) onBatch(e *girc.Event) {
	if id, opens := strings.CutPrefix(param(e, 0), "+"); !opens {
		delete(s.replays, strings.TrimPrefix(id, "-"))
	} else if kind := param(e, 1); strings.HasSuffix(kind, "chathistory") || kind == "znc.in/playback" || s.replayed(e) {
		s.replays[id] = true
	}
}

func (s *session) replayed(e *girc.Event) bool {
	id, _ := e.Tags.Get("batch")
	return s.replays[id]
}
