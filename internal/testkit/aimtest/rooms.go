package aimtest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const publicExchange = "5"

type roomKey struct {
	exchange, name string
}

type room struct {
	name  string
	seats []*seat
}

// seat is a client's id for a room. One who is evicted is still joined, but
// is no longer among the room's seats.
type seat struct {
	*client
	id     int
	room   *room
	joined bool
	limit  limit
}

// AddPublicRoom makes a room on exchange 5, which joining cannot.
func (s *Server) AddPublicRoom(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rooms[roomKey{publicExchange, strings.ToLower(name)}] = &room{name: name}
}

func (s *Server) join(c *client, exchange, name string) {
	key := roomKey{exchange, strings.ToLower(name)}
	if s.rooms[key] == nil && exchange != publicExchange {
		s.rooms[key] = &room{name: name}
	}
	if s.rooms[key] == nil {
		c.send(refusal)
		return
	}
	c.seatIn(s.rooms[key]).take(name)
}

func (c *client) seatIn(r *room) *seat {
	if i := slices.IndexFunc(c.seats, func(s *seat) bool { return s.room == r }); i >= 0 {
		return c.seats[i]
	}
	c.seats = append(c.seats, &seat{client: c, id: len(c.seats), room: r})
	return c.seats[len(c.seats)-1]
}

func (s *Server) obeyInRoom(c *client, args []string) {
	id, err := strconv.Atoi(args[1])
	if err != nil || id < 0 || id >= len(c.seats) {
		c.send(refusal)
		return
	}
	switch at := c.seats[id]; {
	case args[0] == "toc_chat_accept":
		at.take(at.room.name)
	case !at.joined:
		c.send(refusal)
	case args[0] == "toc_chat_leave":
		at.vacate()
		at.joined = false
		at.report("CHAT_LEFT", "")
	case args[0] == "toc_chat_send":
		s.say(at, args[2])
	case args[0] == "toc_chat_whisper":
		if i := slices.IndexFunc(at.room.seats, func(to *seat) bool { return fold(to.name) == fold(args[2]) }); i >= 0 {
			at.room.seats[i].report("CHAT_IN", s.line(c.name, args[3]))
		}
	case args[0] == "toc_chat_invite" && s.online[fold(args[3])] != nil:
		guest := s.online[fold(args[3])]
		shown, _, _ := strings.Cut(at.room.name, "-")
		guest.send(fmt.Sprintf("CHAT_INVITE:%s:%d:%s:%s", shown, guest.seatIn(at.room).id, c.name, args[2]))
	default:
		c.send(refusal)
	}
}

func (s *Server) say(from *seat, text string) {
	switch refused, cutOff := from.limit.spend(); {
	case cutOff:
		from.vacate()
	case refused:
		s.exceeded++
		from.send(rateExceeded)
		return
	}
	line := s.line(from.name, text)
	from.report("CHAT_IN", line)
	for _, to := range from.room.seats {
		if to != from && slices.Contains(from.room.seats, from) {
			to.report("CHAT_IN", line)
		}
	}
}

func (s *seat) take(roomName string) {
	s.vacate()
	var names []string
	for _, other := range s.room.seats {
		other.report("CHAT_UPDATE_BUDDY", ":T:"+s.name)
		names = append(names, other.name)
	}
	s.room.seats, s.joined, s.limit = append(s.room.seats, s), true, roomLimit()
	s.report("CHAT_JOIN", ":"+roomName)
	s.report("CHAT_UPDATE_BUDDY", ":T:"+strings.Join(append(names, s.name), ":"))
}

func (s *seat) vacate() {
	if i := slices.Index(s.room.seats, s); i >= 0 {
		s.room.seats = slices.Delete(s.room.seats, i, i+1)
		for _, other := range s.room.seats {
			other.report("CHAT_UPDATE_BUDDY", ":F:"+s.name)
		}
	}
}

func (s *seat) report(kind, fields string) {
	s.send(kind + ":" + strconv.Itoa(s.id) + fields)
}
