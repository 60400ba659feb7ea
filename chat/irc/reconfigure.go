package irc

import (
	"slices"
	"time"

	"rollbot/chat"
)

// Reconfigure applies Rooms, Admins, Relays and Invitations, with no reconnect,
// and ignores the other fields. Any goroutine may call it, at any time.
func (c *Client) Reconfigure(config Config) {
	next := c.config
	next.Rooms, next.Admins = slices.Clone(config.Rooms), slices.Clone(config.Admins)
	next.Relays, next.Invitations = slices.Clone(config.Relays), config.Invitations
	c.memory.SetConfig(next)
}

// reconfigure takes up the latest config.
func (s *session) reconfigure() {
	type seat struct {
		*user
		*channel
	}
	before, relays := map[seat]chat.User{}, map[*user]string{}
	for _, c := range s.channels {
		for u := range c.members {
			before[seat{u, c}], relays[u] = s.describe(u, c), s.relayEntry(u)
		}
	}
	s.config = *s.LatestConfig()
	for at, was := range before {
		if s.relayEntry(at.user) != relays[at.user] {
			s.dismissGuestsOf(at.channel, at.user)
		}
		if s.describe(at.user, at.channel) != was {
			s.announce(at.user, at.channel)
		}
	}
	s.replan()
	s.unpublished = true
	s.adminsDue = time.Now().Add(adminsPause)
}

// replan makes the joins those of the config, and leaves the channels that it has lost.
func (s *session) replan() {
	joins := plannedJoins(s.config, s.Report.Invited())
	for i, j := range joins {
		// With the same key in the config, one that was learned since still holds.
		if old := s.plannedJoin(j.Name); old != nil && old.configuredKey == j.configuredKey {
			old.invited, old.expires = j.invited, time.Time{}
			joins[i] = old
		}
	}
	previous := s.joins
	s.joins = joins
	for _, old := range previous {
		switch c := s.channels[s.server.fold(old.Name)]; {
		case s.plannedJoin(old.Name) != nil:
		case !old.expires.IsZero() && s.config.Invitations != chat.ByNobody:
			s.joins = append(s.joins, old)
		case c != nil:
			s.log.Info("left", "room", c.room.Name)
			s.urgent = append(s.urgent, "PART "+c.room.Name)
			s.exit(c)
		default:
			s.unwanted[s.server.fold(old.Name)] = true // Its JOIN may be on the way.
		}
	}
}
