package aim

import (
	"rollbot/chat"
)

var _ chat.Inspector = (*Client)(nil)

// Inspect implements chat.Inspector.
func (c *Client) Inspect() chat.Inspection {
	var wanted []string
	for _, j := range plannedJoins(*c.memory.LatestConfig(), c.memory.Report.Invited()) {
		wanted = append(wanted, j.name)
	}
	if s := c.current.Load(); s != nil {
		return c.memory.Inspect(wanted, s.online.Load(), c.config.ScreenName, s.public.Outbox)
	}
	return c.memory.Inspect(wanted, false, c.config.ScreenName, nil)
}

// Whois implements chat.Inspector.
func (c *Client) Whois(nick string) (chat.Origin, bool) {
	name, ok := c.memory.Sightings.Find(fold(nick))
	if !ok {
		return chat.Origin{}, false
	}
	return chat.Origin{AdminEntry: name, Admin: adminEntry(c.memory.LatestConfig().Admins, name)}, true
}

// publish brings Inspect up to date.
func (s *session) publish() {
	var rooms []chat.RoomState
	for _, j := range s.joins {
		if r := s.roomNamed(j.name); r != nil {
			rooms = append(rooms, chat.RoomState{Name: r.Name})
		} else if j.trouble != "" {
			rooms = append(rooms, chat.RoomState{Name: j.name, Trouble: j.trouble})
		}
	}
	s.Report.Set(s.self, rooms)
}
