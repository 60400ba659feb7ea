package aim

import (
	"time"

	"rollbot/chat"
)

// room is one that the bot is in.
type room struct {
	chat.Room
	id      roomID
	members map[string]string // names, by their folded form
	// unheard are the bot's lines that have not yet come back, oldest first.
	unheard []sentLine
	// spoke is when the bot last sent a line.
	spoke time.Time
	// warned is set once the room has been told of a false host.
	warned bool
}

func (s *session) roomNamed(name string) *room {
	return s.roomsByKey[roomKey(name)]
}

func (j joined) apply(s *session) {
	_, accepted := s.accepted[j.id]
	delete(s.accepted, j.id)
	if s.rooms[j.id] != nil {
		return
	}
	wanted := accepted || s.joins.find(j.room) != nil
	// Two rooms of one name, on different exchanges, would share a table.
	if _, err := ParseRoom(j.room); err != nil || s.roomNamed(j.room) != nil || !wanted {
		s.log.Warn("left a room that is not wanted, or whose name is taken or cannot be joined by", "room", j.room)
		s.wire.command(leaveCommand(j.id))
		return
	}
	r := &room{Room: chat.Room{Name: j.room, Key: roomKey(j.room)}, id: j.id, members: map[string]string{}}
	s.rooms[r.id], s.roomsByKey[r.Key] = r, r
	s.log.Info("joined", "room", r.Name)
	if accepted && s.joins.add(join{name: r.Name, exchange: PrivateRooms, invited: true}) {
		s.Report.SetInvited(append(s.Report.Invited(), r.Name))
		s.post(chat.Invited{Room: r.Room})
	}
	s.publish()
	s.post(chat.Entered{Room: r.Room})
}

func (l left) apply(s *session) {
	if r := s.rooms[l.id]; r != nil {
		s.log.Warn("put out of a room", "room", r.Name)
		s.exit(r, "put out of the room", chat.KickPause)
	}
}

// reenter leaves a room and joins it again, which cures a silent eviction and
// has the referee repeat what the room missed.
func (s *session) reenter(r *room, cause string) {
	s.log.Warn("joining a room again", "room", r.Name, "reason", cause)
	s.Report.Fail(r.Name + ": " + cause)
	s.wire.command(leaveCommand(r.id))
	s.exit(r, cause, time.Second)
}

// exit forgets a room, and stays out of it for a while.
func (s *session) exit(r *room, trouble string, pause time.Duration) {
	delete(s.rooms, r.id)
	delete(s.roomsByKey, r.Key)
	s.public.Drop(r.Name)
	if j := s.joins.find(r.Name); j != nil {
		j.trouble = trouble
		j.retry.StartAfter(pause)
	}
	s.publish()
	s.post(chat.Exited{Room: r.Room})
}

func (change rosterChange) apply(s *session) {
	r := s.rooms[change.id]
	if r == nil {
		return
	}
	for _, name := range change.names {
		// Someone may have changed the spacing of their name since they came in.
		if was := r.members[fold(name)]; was != "" && (!change.inside || was != name) {
			delete(r.members, fold(name))
			s.post(chat.Absent{Room: r.Room, Nick: was})
		}
		if change.inside && !s.isSelf(name) && fold(name) != "" {
			r.members[fold(name)] = name
			s.announce(r, name)
		}
	}
	r.warned = r.warned && r.hasImpostor()
}

func (s *session) announce(r *room, name string) {
	s.post(chat.Present{Room: r.Room, User: s.describe(name)})
}
