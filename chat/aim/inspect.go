package aim

import (
	"cmp"

	"rollbot/chat"
)

var _ chat.Inspector = (*Client)(nil)

// Inspect implements chat.Inspector.
func (c *Client) Inspect() chat.Inspection {
	var wanted []string
	for _, j := range newPlan(*c.memory.latest.Load(), c.memory.report.Invited()).joins {
		wanted = append(wanted, j.name)
	}
	s := c.current.Load()
	inspection := c.memory.report.Inspect(wanted, s != nil && s.online.Load())
	inspection.Nick = cmp.Or(inspection.Nick, c.config.ScreenName)
	if s != nil {
		for i, room := range inspection.Rooms {
			inspection.Rooms[i].Waiting = s.public.Waiting(room.Name)
		}
	}
	return inspection
}

// Whois implements chat.Inspector.
func (c *Client) Whois(nick string) (chat.Origin, bool) {
	name, ok := c.memory.sightings.Find(fold(nick))
	if !ok {
		return chat.Origin{}, false
	}
	return chat.Origin{AdminEntry: name, Admin: adminEntry(c.memory.latest.Load().Admins, name)}, true
}

// publish brings Inspect up to date.
func (s *session) publish() {
	var rooms []chat.RoomState
	for _, j := range s.plan.joins {
		if r := s.roomNamed(j.name); r != nil {
			rooms = append(rooms, chat.RoomState{Name: r.Name})
		} else if j.trouble != "" {
			rooms = append(rooms, chat.RoomState{Name: j.name, Trouble: j.trouble})
		}
	}
	s.report.Set(s.self, rooms)
}
