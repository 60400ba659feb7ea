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

// Numbered reports whether the room is known by a number of its network's. Its name can then change, and be another's too.
func (id RoomID) Numbered() bool {
	const shortest = 15
	return len(id.Key) >= shortest && strings.Trim(id.Key, "0123456789") == ""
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

// Follow takes note of an event. It returns the rooms whose rosters have changed, and
// reports whether the event tells of someone who was not in the room.
func (p *Presence) Follow(network string, event chat.Event, now time.Time) (changed []RoomID, arrived bool) {
	p.changing.Lock()
	defer p.changing.Unlock()
	handle := p.Capabilities(network).Handle
	var room chat.Room
	if message, ok := transport.MessageOf(event); ok && message.Room.Key != "" {
		if members := p.enter(network, message.Room).members; members[handle(message.From)] != message.From {
			room, members[handle(message.From)] = message.Room, message.From
		}
	}
	switch event := event.(type) {
	case chat.Entered:
		room, p.enter(network, event.Room).entered = event.Room, now
	case chat.Exited:
		room = event.Room
		delete(p.rosters, RoomID{network, room.Key})
	case chat.Present:
		members := p.enter(network, event.Room).members
		_, known := members[handle(event.User)]
		room, arrived, members[handle(event.User)] = event.Room, !known, event.User
	case chat.Absent:
		room = event.Room
		delete(p.rosterOf(RoomID{network, room.Key}).members, event.Nick)
	case chat.Renamed:
		changed = p.rename(network, event)
	}
	if room.Key != "" {
		changed = append(changed, RoomID{network, room.Key})
	}
	return changed, arrived
}

// rename keeps a new nick from looking like an arrival, and returns the rooms that its user is in.
func (p *Presence) rename(network string, event chat.Renamed) (rooms []RoomID) {
	handle := p.Capabilities(network).Handle
	for id, room := range p.rosters {
		if user, ok := room.members[handle(event.From)]; ok && id.Network == network {
			delete(room.members, handle(user))
			user.Nick, user.Identity = event.To.Nick, event.To.Identity
			room.members[handle(user)], rooms = user, append(rooms, id)
		}
	}
	return rooms
}

func (p *Presence) enter(network string, room chat.Room) *roster {
	id := RoomID{network, room.Key}
	if p.rosters == nil {
		p.rosters = map[RoomID]*roster{}
	}
	if p.rosters[id] == nil {
		p.rosters[id] = &roster{name: room.Name, members: map[string]chat.User{}}
	}
	if id.Numbered() {
		p.rosters[id].name = room.Name
	}
	return p.rosters[id]
}

// noRoster is that of each room which the bot is out of. It stays empty.
var noRoster = &roster{}

func (p *Presence) rosterOf(id RoomID) *roster {
	return cmp.Or(p.rosters[id], noRoster)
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
		if id.Network == network && (strings.EqualFold(room.name, name) || id.Key == name) {
			return id.Key
		}
	}
	return strings.ToLower(name)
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
	return Room{Directory: p.Directory(id.Network, book), ID: id, roles: roles, presence: p, roster: p.rosterOf(id)}
}
