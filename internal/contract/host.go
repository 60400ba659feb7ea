package contract

import (
	"rollbot/rounds"
)

// Host is what the referee lends a game beyond rounds.Host.
type Host interface {
	// Handle returns what names a person in a command, and nobody else. Their name may be shared.
	Handle(rounds.PersonID) string
	// Known returns who has a handle or a name, if they have been heard before: in the room, or else away from it.
	Known(name string) (present, absent rounds.PersonID)
	// Call has someone who is out of the room told that they are wanted, with what they have missed.
	Call(rounds.PersonID)
	// LastFight returns the highest number that a fight has had at the table.
	LastFight() int
	// ForcedFaces counts the dice so far whose faces a CM chose.
	ForcedFaces() int
}

// HostOf returns a table's host. That of a simulation knows nobody.
func HostOf(t *rounds.Table) Host {
	if host, ok := t.Host.(Host); ok {
		return host
	}
	return plainHost{t}
}

// Handle returns what names a person in a command.
func Handle(t *rounds.Table, person rounds.PersonID) string {
	return HostOf(t).Handle(person)
}

type plainHost struct{ t *rounds.Table }

func (h plainHost) Handle(person rounds.PersonID) string         { return h.t.Nick(person) }
func (plainHost) Known(string) (present, absent rounds.PersonID) { return 0, 0 }
func (plainHost) Call(rounds.PersonID)                           {}
func (plainHost) LastFight() int                                 { return 0 }
func (plainHost) ForcedFaces() int                               { return 0 }

// Idle is the refusal of a command that other bots have too, where it has nothing to do. It
// gets silence after a prefix that they share.
type Idle struct{ error }

// Idlef is rounds.Refusef for an Idle.
func Idlef(format string, args ...any) error {
	return Idle{rounds.Refusef(format, args...)}
}

// IdleForStrangers makes a refusal an Idle, unless the speaker plays here.
func IdleForStrangers(c *rounds.Call, refusal error) error {
	if refusal == nil || c.CM || c.Character() != nil {
		return refusal
	}
	return Idle{refusal}
}

func (i Idle) Unwrap() error { return i.error }
