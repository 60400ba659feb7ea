package people

import (
	"cmp"
	"maps"
	"strings"
	"sync"
	"time"

	"rollbot/chat"
	"rollbot/internal/notes"
	"rollbot/internal/transport"
	"rollbot/rounds"
	"rollbot/storage"
)

// RoomID names a room. Its Key is empty for a network's private messages, which
// share one table for their dice and their journal.
type RoomID struct {
	Network, Key string
}

// Private reports whether it stands for private messages.
func (id RoomID) Private() bool {
	return id.Key == ""
}

// Presence is who is where now. The zero value has the bot in no room. It belongs
// to one goroutine, but any may call Borrow and KeyOf on it.
type Presence struct {
	// changing is held while the rosters change, and while they are borrowed.
	changing sync.Mutex
	// declared holds the capabilities of each network that has said what they are.
	declared map[string]*transport.Capabilities
	rosters  map[RoomID]*roster
	// identities spares each command from building its network's key.
	identities map[string]notes.Note[[]rounds.PersonID]
}

// roster is a room that the bot is in.
type roster struct {
	name    string
	members map[string]chat.User // by handle
	entered time.Time
}

// Declare records what a network can do. It must precede that network's events.
func (p *Presence) Declare(network string, capabilities transport.Capabilities) {
	p.changing.Lock()
	defer p.changing.Unlock()
	if p.declared == nil {
		p.declared = map[string]*transport.Capabilities{}
	}
	p.declared[network] = &capabilities
}

// Capabilities returns what a network can do.
func (p *Presence) Capabilities(network string) *transport.Capabilities {
	return cmp.Or(p.declared[network], &transport.ChatServer)
}

// Follow takes note of an event. It reports whether the event tells of someone
// who was not in the room.
func (p *Presence) Follow(network string, event chat.Event, now time.Time) (arrived bool) {
	p.changing.Lock()
	defer p.changing.Unlock()
	handle := p.Capabilities(network).Handle
	if message, ok := transport.MessageOf(event); ok && message.Room.Key != "" {
		p.enter(network, message.Room).members[handle(message.From)] = message.From
	}
	switch event := event.(type) {
	case chat.Entered:
		p.enter(network, event.Room).entered = now
	case chat.Exited:
		delete(p.rosters, RoomID{network, event.Room.Key})
	case chat.Present:
		members := p.enter(network, event.Room).members
		_, known := members[handle(event.User)]
		members[handle(event.User)] = event.User
		return !known
	case chat.Absent:
		if room := p.rosters[RoomID{network, event.Room.Key}]; room != nil {
			delete(room.members, event.Nick)
		}
	case chat.Renamed:
		p.rename(network, event)
	}
	return false
}

// Affected returns the rooms whose rosters Follow would change for an event.
func (p *Presence) Affected(network string, event chat.Event) (rooms []RoomID) {
	var room chat.Room
	handle := p.Capabilities(network).Handle
	if message, ok := transport.MessageOf(event); ok {
		known := p.rosters[RoomID{network, message.Room.Key}]
		if known == nil || known.members[handle(message.From)] != message.From {
			room = message.Room
		}
	}
	switch event := event.(type) {
	case chat.Entered:
		room = event.Room
	case chat.Exited:
		room = event.Room
	case chat.Present:
		room = event.Room
	case chat.Absent:
		room = event.Room
	case chat.Renamed:
		for id, known := range p.rosters {
			if _, ok := known.members[handle(event.From)]; ok && id.Network == network {
				rooms = append(rooms, id)
			}
		}
	}
	if room.Key != "" {
		rooms = append(rooms, RoomID{network, room.Key})
	}
	return rooms
}

// Borrow gives a reader's Presence a copy of who is in one room of another's.
func (p *Presence) Borrow(from *Presence, id RoomID) {
	from.changing.Lock()
	defer from.changing.Unlock()
	p.Declare(id.Network, *from.Capabilities(id.Network))
	if room := from.rosters[id]; room != nil {
		p.rosters = map[RoomID]*roster{id: {room.name, maps.Clone(room.members), room.entered}}
	}
}

// KeyOf returns the key of a room that the bot is in, or else the one that most networks would give it.
func (p *Presence) KeyOf(network, name string) string {
	p.changing.Lock()
	defer p.changing.Unlock()
	for id, room := range p.rosters {
		if id.Network == network && strings.EqualFold(room.name, name) {
			return id.Key
		}
	}
	return strings.ToLower(name)
}

// rename keeps a new nick from looking like an arrival.
func (p *Presence) rename(network string, event chat.Renamed) {
	handle := p.Capabilities(network).Handle
	for id, room := range p.rosters {
		if user, ok := room.members[handle(event.From)]; ok && id.Network == network {
			delete(room.members, handle(user))
			user.Nick, user.Identity = event.To.Nick, event.To.Identity
			room.members[handle(user)] = user
		}
	}
}

func (p *Presence) enter(network string, room chat.Room) *roster {
	id := RoomID{network, room.Key}
	found := p.rosters[id]
	if found == nil {
		if p.rosters == nil {
			p.rosters = map[RoomID]*roster{}
		}
		found = &roster{name: room.Name, members: map[string]chat.User{}}
		p.rosters[id] = found
	}
	return found
}

// Directory returns a network's people within a book.
func (p *Presence) Directory(network string, book *notes.Book) Directory {
	identities, ok := p.identities[network]
	if !ok {
		if p.identities == nil {
			p.identities = map[string]notes.Note[[]rounds.PersonID]{}
		}
		identities = notes.At[[]rounds.PersonID](storage.Everywhere, "people", "identity/"+network+"\x00")
		p.identities[network] = identities
	}
	return Directory{book, identities, p.Capabilities(network)}
}

// Room returns a room's people for one action. roles are those of its table.
func (p *Presence) Room(id RoomID, book *notes.Book, roles *Roles) Room {
	return Room{Directory: p.Directory(id.Network, book), ID: id, roles: roles, presence: p, roster: p.rosters[id]}
}
