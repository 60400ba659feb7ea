package chat

import "time"

// Inspector is a Transport that can tell its operator more than its Status. Any
// goroutine may call its methods, and they never wait for the network.
type Inspector interface {
	Inspect() Inspection
	// Whois returns what the network shows of someone whom the bot has lately heard or seen.
	Whois(nick string) (Origin, bool)
}

// Inspection is how a transport and its rooms are doing.
type Inspection struct {
	// Nick is what the bot is called now.
	Nick string
	// LastError is the latest thing that went wrong, in the server's words if it gave any.
	LastError   string
	LastErrorAt time.Time
	// Rooms are all that the bot should be in.
	Rooms []RoomState
	// Notes are whatever else the operator should know.
	Notes []string
}

// RoomState is how the bot stands in one room.
type RoomState struct {
	Name string
	// Trouble says why the bot is not in the room, or cannot speak there. It is empty if all is well.
	Trouble string
	// Muted is set if the bot is in the room, and the server refuses what it says.
	Muted bool
	// Waiting counts the replies that are held back.
	Waiting int
}

// Origin is where someone is on a network.
type Origin struct {
	// AdminEntry, as an entry of admins, would match them.
	AdminEntry string
	// Admin is the entry that does match them, if one does.
	Admin string
}
