package referee

import (
	"strings"
	"time"

	"rollbot/chat"
	"rollbot/parser"
)

// roomID names a room. Its key is empty for a network's private messages,
// which share one table for their dice and their journal.
type roomID struct {
	network, key string
}

func (id roomID) private() bool {
	return id.key == ""
}

// room is a room that the bot is in now.
type room struct {
	name    string
	members map[string]chat.User // by exact nick
	entered time.Time
}

// Follow keeps track of who is where. Handle does that too.
func (r *Referee) Follow(in Input) {
	if in.done != nil {
		delete(r.busy, in.done.asker)
	}
	switch event := in.Event.(type) {
	case chat.Entered:
		r.enter(in.Network, event.Room)
	case chat.Exited:
		delete(r.rooms, roomID{in.Network, event.Room.Key})
	case chat.Present:
		r.enter(in.Network, event.Room).members[event.User.Nick] = event.User
	case chat.Message:
		if event.Room.Key != "" {
			r.enter(in.Network, event.Room).members[event.From.Nick] = event.From
		}
	case chat.Absent:
		if room := r.rooms[roomID{in.Network, event.Room.Key}]; room != nil {
			delete(room.members, event.Nick)
		}
	case chat.Renamed:
		r.renames = append(r.renames, rename{in.Network, event})
		r.followRename(in.Network, event)
	case chat.Delivered:
		id := roomID{in.Network, event.Room.Key}
		r.delivered[id] = max(r.delivered[id], event.Entry)
	}
}

// followRename keeps a new nick from looking like an arrival.
func (r *Referee) followRename(network string, event chat.Renamed) {
	for id, room := range r.rooms {
		if user, ok := room.members[event.From.Nick]; ok && id.network == network {
			delete(room.members, user.Nick)
			user.Nick, user.Identity = event.To.Nick, event.To.Identity
			room.members[user.Nick] = user
		}
	}
}

// isArrival reports whether an input tells of someone who was not in the room.
func (r *Referee) isArrival(in Input) bool {
	event, ok := in.Event.(chat.Present)
	if !ok {
		return false
	}
	_, known := r.enter(in.Network, event.Room).members[event.User.Nick]
	return !known
}

func (r *Referee) enter(network string, in chat.Room) *room {
	id := roomID{network, in.Key}
	if r.rooms[id] == nil {
		r.rooms[id] = &room{name: in.Name, members: map[string]chat.User{}}
	}
	return r.rooms[id]
}

// online reports whether the bot can speak in a room.
func (r *Referee) online(id roomID) bool {
	return r.options.Local || r.rooms[id] != nil
}

// member returns who in a room has a nick, in any letter case.
func (r *Referee) member(id roomID, nick string) (chat.User, bool) {
	var matches []chat.User
	if room := r.rooms[id]; room != nil {
		if user, ok := room.members[nick]; ok {
			return user, true
		}
		for _, user := range room.members {
			if parser.Fold(user.Nick) == parser.Fold(nick) {
				matches = append(matches, user)
			}
		}
	}
	switch {
	case r.options.Local:
		return LocalUser(nick), true
	case len(matches) == 1:
		return matches[0], true
	default:
		return chat.User{}, false
	}
}

// LocalUser is who a nick is at a Local table.
func LocalUser(nick string) chat.User {
	return chat.User{Nick: nick, Identity: "nick:" + parser.Fold(nick)}
}

// hasMember reports whether someone in a room is known to have a nick.
func (r *Referee) hasMember(id roomID, nick string) bool {
	if room := r.rooms[id]; room != nil {
		for known := range room.members {
			if strings.EqualFold(known, nick) {
				return true
			}
		}
	}
	return false
}
