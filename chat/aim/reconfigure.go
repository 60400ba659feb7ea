package aim

import "slices"

// Reconfigure applies Rooms, Admins and Invitations, with no reconnect, and
// ignores the other fields. Any goroutine may call it, at any time.
func (c *Client) Reconfigure(config Config) {
	next := c.config
	next.Rooms, next.Admins = slices.Clone(config.Rooms), slices.Clone(config.Admins)
	next.Invitations = config.Invitations
	c.memory.SetConfig(next)
}

// reconfigure takes up the latest config.
func (s *session) reconfigure() {
	admins, previous := s.config.Admins, s.joins
	s.config = *s.LatestConfig()
	s.joins = plannedJoins(s.config, s.Report.Invited())
	for _, j := range s.joins {
		if old := previous.find(j.name); old != nil {
			j.retry, j.trouble = old.retry, old.trouble
		}
	}
	for _, r := range s.rooms {
		if s.joins.find(r.Name) == nil {
			s.log.Info("left", "room", r.Name)
			s.wire.command(leaveCommand(r.id))
			s.exit(r, "", 0)
			continue
		}
		for _, name := range r.members {
			if wasAdmin := adminEntry(admins, name) != ""; wasAdmin != s.isAdmin(name) {
				s.announce(r, name)
			}
		}
	}
	s.publish()
}
