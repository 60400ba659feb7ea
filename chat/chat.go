// Package chat is what the referee and the networks have in common: events
// coming in, replies going out, and the pacing of those replies.
package chat

import (
	"context"
	"iter"

	"rollbot/internal/speech"
)

// Transport is the bot's presence on one network.
type Transport interface {
	// Network names the network. Tables and people are stored under it.
	Network() string
	// Run stays connected until ctx ends, and posts what happens, in order.
	// Before it returns it tries to send the replies that still wait.
	Run(ctx context.Context, post func(Event))
	// Send queues a reply, and never blocks.
	Send(Reply)
	// Status may be called from any goroutine.
	Status() Status
}

// Status is how a transport is doing.
type Status struct {
	// Connected is set once the server has let the bot in.
	Connected bool
	// Waiting counts the replies that the pace holds back.
	Waiting int
}

// Room is a chat room. The zero Room is a private conversation with the bot.
type Room struct {
	// Name is how the network shows it.
	Name string
	// Key is the same for every spelling of the name.
	Key string
}

// User is someone on a network.
type User struct {
	Nick string
	// Identity is what the network vouches for, such as an account. Two users
	// with the same identity are the same person. It is empty until known.
	Identity string
	// Operator is set for those who run the room, or the bot.
	Operator bool
	// Unprivileged is set for a relay and for those who speak through it, who
	// can never be CMs.
	Unprivileged bool
}

// Bold is put on both sides of text to be stressed. Transports translate it.
const Bold = "\x02"

// Reply is something that the bot says. The referee fills in Speech, and a
// transport renders that into the Text of as many lines as it needs.
type Reply struct {
	// To is a room's name or, if Private is set, a nick.
	To      string
	Private bool
	Text    string
	Speech  speech.Text
	// Choices is never set.
	//
	// Deprecated: a network with buttons is given questions, which have keys.
	Choices *[]speech.Choice
	// For is the identity of whom the line answers. If it is private, nobody
	// else may get it, whoever has the nick by then.
	For string
	// Aside is set for a line that no fight waits on, such as a free roll. It
	// may be put off if it is for someone who asks too much.
	Aside bool
	// Receipt, if not zero, is posted back once the line is known to be sent.
	Receipt Delivered

	// alerts is set for a line that must not be joined to the one before it.
	alerts bool
}

// Lines renders a reply as lines of Text, with or without IRC's codes for bold and
// colour. Only the last has the Receipt.
func (r Reply) Lines(styled bool) iter.Seq[Reply] {
	return func(yield func(Reply) bool) {
		lines, receipt := []speech.Text{speech.Text(r.Text)}, r.Receipt
		if r.Speech != "" {
			lines = r.Speech.Lines(speech.LineWidth, !r.Private)
		}
		render := speech.Text.Plain
		if styled {
			render = speech.Text.Styled
		}
		r.Speech, r.Receipt = "", Delivered{}
		for i, line := range lines {
			r.Text, r.alerts = render(line), line.Alerts()
			if i == len(lines)-1 {
				r.Receipt = receipt
			}
			if !yield(r) {
				return
			}
		}
	}
}

// Event is something that happened on a network. The types below are all there are.
type Event interface {
	event()
}

// Message is a line that someone said.
type Message struct {
	Room Room
	From User
	Text string
	// Action is set for "/me", whose Text is what follows the nick.
	Action bool
	// BotNick is what the bot was called at the time.
	BotNick string
}

// Rolled says that the network itself rolled dice for someone.
type Rolled struct {
	Room  Room
	From  User
	Sides int
	Faces []int
	// Adoptable is set if the faces may stand for a roll that a game awaits.
	Adoptable bool
}

// Invited says that the bot has taken an invitation, and should come back to
// the room in later runs.
type Invited struct {
	Room Room
	// Revoked takes the invitation back.
	Revoked bool
}

// Entered says that the bot is now in a room, or that a split which cut it off
// from some of the room has healed.
type Entered struct {
	Room Room
}

// Exited says that the bot is no longer in a room, for whatever reason.
type Exited struct {
	Room Room
}

// Present says that a user is in a room, or that something about them changed.
type Present struct {
	Room Room
	User User
}

// Absent says that a user has left a room.
type Absent struct {
	Room Room
	Nick string
}

// Expelled says that some people have been kicked out of a room, or banned from it.
type Expelled struct {
	Room Room
	// Covers reports whether an identity is one of theirs. Any goroutine may call it.
	Covers func(identity string) bool
}

// Renamed says that one person has a new nick or identity.
type Renamed struct {
	From, To User
	// Login is set when To is an account that they have just logged in to. If
	// it is already someone's, they become that person.
	Login bool
}

// Delivered says that a room has had its replies up to a journal entry.
type Delivered struct {
	Room  Room
	Entry uint64
}

func (Message) event()   {}
func (Rolled) event()    {}
func (Invited) event()   {}
func (Entered) event()   {}
func (Exited) event()    {}
func (Present) event()   {}
func (Absent) event()    {}
func (Expelled) event()  {}
func (Renamed) event()   {}
func (Delivered) event() {}
