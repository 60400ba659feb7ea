package aim

import "slices"

// Reconfigure applies Rooms, Admins and Invitations, with no reconnect, and
// ignores the other fields. Any goroutine may call it, at any time.
func (c *Client) Reconfigure(config Config) {
	next := c.config
	next.Rooms, next.Admins, next.Invitations = slices.Clone(config.Rooms), slices.Clone(config.Admins), config.Invitations
	c.memory.latest.Store(&next)
	select {
	case c.memory.reconfigured <- struct{}{}:
	default:
	}
}

// reconfigure takes up the latest config.
func (s *session) reconfigure() {
	admins, previous := s.config.Admins, s.plan
	s.config = *s.latest.Load()
	s.plan = newPlan(s.config, s.report.Invited())
	for _, j := range s.plan.joins {
		if old := previous.find(j.name); old != nil {
			j.retry, j.trouble = old.retry, old.trouble
		}
	}
	for _, r := range s.rooms {
		if s.plan.find(r.Name) == nil {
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
