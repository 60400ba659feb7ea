package people

import (
	"maps"
	"strings"
	"sync"
	"time"

	"rollbot/chat"
	"rollbot/internal/notes"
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

// Customs are the ways in which a network differs from a chat server.
type Customs struct {
	// Summon, if set, returns who a nick is, although they are not in the room's roster.
	Summon func(nick string) (chat.User, bool)
	// NoCM says how a table gets a CM, and NoBoard how it gets a board.
	NoCM, NoBoard string
	// Rehearsal is set if nobody is really there, and a nick is whoever last had it.
	Rehearsal bool
	// Choices is set if the network's replies should carry them.
	Choices bool
}

var chatServer = Customs{
	NoCM:    "No CM is here. CMs are the room's operators, and the admins that the bot is started with (--admin).",
	NoBoard: "The board is off, until whoever runs the bot turns its web server on. !status says where things stand.",
}

// Presence is who is where now. The zero value has the bot in no room. It belongs
// to one goroutine, but any may call Borrow and KeyOf on it.
type Presence struct {
	// changing is held while the rosters change, and while they are borrowed.
	changing sync.Mutex
	// Customs holds those of each network that is no chat server.
	Customs map[string]Customs
	rosters map[RoomID]*roster
	// identities spares each command from building its network's key.
	identities map[string]notes.Note[[]rounds.PersonID]
}

// roster is a room that the bot is in.
type roster struct {
	name    string
	members map[string]chat.User // by exact nick
	entered time.Time
}

// Follow takes note of an event. It reports whether the event tells of someone
// who was not in the room.
func (p *Presence) Follow(network string, event chat.Event, now time.Time) (arrived bool) {
	p.changing.Lock()
	defer p.changing.Unlock()
	switch event := event.(type) {
	case chat.Entered:
		p.enter(network, event.Room).entered = now
	case chat.Exited:
		delete(p.rosters, RoomID{network, event.Room.Key})
	case chat.Present:
		members := p.enter(network, event.Room).members
		_, known := members[event.User.Nick]
		members[event.User.Nick] = event.User
		return !known
	case chat.Message:
		if event.Room.Key != "" {
			p.enter(network, event.Room).members[event.From.Nick] = event.From
		}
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
	switch event := event.(type) {
	case chat.Entered:
		room = event.Room
	case chat.Exited:
		room = event.Room
	case chat.Present:
		room = event.Room
	case chat.Absent:
		room = event.Room
	case chat.Message:
		known := p.rosters[RoomID{network, event.Room.Key}]
		if known == nil || known.members[event.From.Nick] != event.From {
			room = event.Room
		}
	case chat.Renamed:
		for id, known := range p.rosters {
			if _, ok := known.members[event.From.Nick]; ok && id.Network == network {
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
	for id, room := range p.rosters {
		if user, ok := room.members[event.From.Nick]; ok && id.Network == network {
			delete(room.members, user.Nick)
			user.Nick, user.Identity = event.To.Nick, event.To.Identity
			room.members[user.Nick] = user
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
	return Directory{book, identities}
}

// Room returns a room's people for one action. roles are those of its table.
func (p *Presence) Room(id RoomID, book *notes.Book, roles *Roles) Room {
	customs, ok := p.Customs[id.Network]
	if !ok {
		customs = chatServer
	}
	return Room{Directory: p.Directory(id.Network, book), ID: id, Customs: customs, roles: roles, presence: p, roster: p.rosters[id]}
}
