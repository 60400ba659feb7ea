package aim

import (
	"maps"
	"strings"
	"time"

	"rollbot/chat"
)

// join is a room to be in.
type join struct {
	name     string
	exchange Exchange
	// trouble is why the bot last left.
	trouble string
	invited bool
	retry   chat.JoinRetry
}

// joins are the rooms to be in.
type joins []*join

func plannedJoins(config Config, invited []string) (planned joins) {
	for _, name := range config.Rooms {
		planned.add(join{name: name, exchange: config.Exchange})
	}
	for _, name := range invited {
		if config.Invitations != chat.ByNobody {
			planned.add(join{name: name, exchange: PrivateRooms, invited: true})
		}
	}
	return planned
}

// add reports whether the room is new.
func (all *joins) add(j join) bool {
	if all.find(j.name) != nil {
		return false
	}
	*all = append(*all, &j)
	return true
}

func (all *joins) find(name string) *join {
	for _, j := range *all {
		if roomKey(j.name) == roomKey(name) {
			return j
		}
	}
	return nil
}

func roomKey(name string) string {
	return strings.ToLower(name)
}

// rejoin asks for each room that we are not in. It need not know why a join
// failed, which is as well: the server's errors do not name the room.
func (s *session) rejoin(now time.Time) {
	for _, j := range s.joins {
		if s.roomNamed(j.name) == nil && s.joinPacer.Wait() == 0 && j.retry.Try(now) {
			s.joinPacer.Spend()
			s.wire.command(joinCommand(j.exchange, j.name))
		}
	}
}

func (invitation invited) apply(s *session) {
	now := time.Now()
	maps.DeleteFunc(s.accepted, func(_ roomID, at time.Time) bool { return now.Sub(at) > chat.InvitationLife })
	if _, again := s.accepted[invitation.id]; again || s.rooms[invitation.id] != nil || s.stopping {
		return
	}
	taken := len(s.accepted)
	for _, j := range s.joins {
		if j.invited {
			taken++
		}
	}
	admin := s.isAdmin(invitation.from)
	if !s.config.Invitations.Allows(admin, taken, len(s.accepted)) || !admin && s.joinPacer.Wait() > 0 {
		s.log.Info("passed over an invitation", "from", invitation.from)
		return
	}
	// The invitation's name for the room may be cut short, so that waits for the join.
	s.accepted[invitation.id] = now
	s.joinPacer.Spend()
	s.wire.command(acceptCommand(invitation.id))
}
