package aim

import (
	"strings"

	"rollbot/chat"
)

// describe needs only a name: the server has checked its password. Whois finds them from then on.
func (s *session) describe(name string) chat.User {
	s.Sightings.Note(fold(name), name)
	return chat.User{Nick: name, Identity: "screenname:" + fold(name), Operator: s.isAdmin(name)}
}

func (s *session) isAdmin(name string) bool {
	return adminEntry(s.config.Admins, name) != ""
}

// adminEntry returns the entry that names someone, if any.
func adminEntry(admins []string, name string) string {
	for _, entry := range admins {
		if fold(entry) == fold(name) {
			return entry
		}
	}
	return ""
}

func (s *session) isSelf(name string) bool {
	return fold(name) == fold(s.self)
}

func (line said) apply(s *session) {
	r, text := s.rooms[line.id], plainText(line.markup)
	switch {
	case r == nil:
	case s.isSelf(line.from):
		s.onEcho(r)
	case s.stopping:
	case fold(line.from) == fold(hostName) && s.hearHost(r, line, text):
	case line.whisper:
		s.hear(chat.Room{}, line.from, text)
	default:
		s.hear(r.Room, line.from, text)
	}
}

func (message told) apply(s *session) {
	switch {
	case message.automatic:
		// To answer it would only bring another.
		s.log.Debug("passed over a line", "from", message.from, "reason", "it is an away message")
	case !s.isSelf(message.from) && !s.stopping:
		s.hear(chat.Room{}, message.from, plainText(message.markup))
	}
}

func (s *session) hear(where chat.Room, from, text string) {
	if fold(from) == "" {
		return
	}
	text, action := strings.CutPrefix(text, "/me ")
	s.post(chat.Message{Room: where, From: s.describe(from), Text: text, Action: action, BotNick: s.selfAsIn(text)})
}

// selfAsIn returns the bot's name as the start of a text spaces it, so that
// both "rollbot: help" and "Roll Bot: help" address it.
func (s *session) selfAsIn(text string) string {
	name, text := fold(s.self), strings.TrimPrefix(text, "@")
	for end := len(name); end <= min(len(text), 2*len(name)); end++ {
		if fold(text[:end]) == name {
			return text[:end]
		}
	}
	return s.self
}
