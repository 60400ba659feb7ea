package irc

import (
	"maps"
	"slices"

	"rollbot/chat"
)

var _ chat.Inspector = (*Client)(nil)

// Inspect implements chat.Inspector.
func (c *Client) Inspect() chat.Inspection {
	config := c.memory.LatestConfig()
	var wanted []string
	for _, j := range plannedJoins(*config, c.memory.Report.Invited()) {
		wanted = append(wanted, j.Name)
	}
	return c.memory.Inspect(wanted, c.memory.welcomed.Load(), config.Nick, c.outbox.Load())
}

// Whois implements chat.Inspector.
func (c *Client) Whois(nick string) (chat.Origin, bool) {
	var names server
	names.caseMapping, _ = c.memory.caseMapping.Load().(string)
	u, ok := c.memory.Sightings.Find(names.fold(nick))
	if !ok {
		return chat.Origin{}, false
	}
	origin := chat.Origin{Admin: names.adminEntry(c.memory.LatestConfig(), &u)}
	switch {
	case u.account != "":
		origin.AdminEntry = accountPrefix + u.account
	case u.host != "":
		origin.AdminEntry = u.mask()
	}
	return origin, true
}

// sight lets Whois find a user. It comes before any event that names them.
func (s *session) sight(u *user) {
	s.Sightings.Note(s.server.fold(chat.Decode(u.nick)), *u)
	s.checkTilde(u)
}

// publish brings Inspect up to date.
func (s *session) publish() {
	if !s.unpublished {
		return
	}
	s.unpublished = false
	var rooms []chat.RoomState
	for _, key := range slices.Sorted(maps.Keys(s.channels)) {
		c := s.channels[key]
		state := chat.RoomState{Name: c.room.Name}
		if c.mute != nil {
			state.Muted, state.Trouble = true, c.mute.reason
		}
		rooms = append(rooms, state)
	}
	for _, j := range s.joins {
		if s.channels[s.server.fold(j.Name)] == nil && j.trouble != "" {
			rooms = append(rooms, chat.RoomState{Name: j.Name, Trouble: j.trouble})
		}
	}
	s.Report.Set(s.self.nick, rooms)
}
