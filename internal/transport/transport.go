// Package transport is the contract between the referee and a network. It builds on
// the events and replies of package chat, and adds ids, threads, mentions and buttons.
package transport

import (
	"context"

	"rollbot/chat"
	"rollbot/internal/speech"
)

// Transport is the bot's presence on one network.
type Transport interface {
	// Network names the network. Tables and people are stored under it.
	Network() string
	// Capabilities returns the same value every time.
	Capabilities() Capabilities
	// Run stays connected until ctx ends, and posts what happens, in order. A line is
	// a Message or a chat.Message. Before it returns it tries to send the replies that wait.
	Run(ctx context.Context, post func(chat.Event))
	// Send queues a reply, and never blocks.
	Send(Reply)
	// Status may be called from any goroutine.
	Status() chat.Status
	chat.Inspector
}

// Capabilities are what a network can do, and how it differs from others.
type Capabilities struct {
	// PrivateReplies is set if one person can be told what the room is not.
	PrivateReplies bool
	// Buttons is set if the room's replies should carry their Questions.
	Buttons bool
	// Threads is set if a message may be in a thread of its room.
	Threads bool
	// Length is how many bytes of speech fit in one message.
	Length int
	// FileBytes is the size of the largest file that a reply can carry, or 0.
	FileBytes int
	// Mention, if set, returns the one word that names an identity in a command, such as
	// <@123>. Identities must then be permanent, and names may be shared. The transport spells
	// each mention in a line this way, and first posts chat.Present for whom it names.
	Mention func(identity string) string

	// Summon, if set, returns who a nick is, although they are not in the room's roster.
	Summon func(nick string) (chat.User, bool)
	// Rehearsal is set if nobody is really there, and a nick is whoever last had it.
	Rehearsal bool
	// NoCM says how a table gets a CM, and NoBoard how it gets a board.
	NoCM, NoBoard string
}

// Handle returns what names a user and nobody else: their mention, or else their nick, which
// a network without mentions keeps unique. It is also the nick of chat.Absent and of Whois.
func (c *Capabilities) Handle(user chat.User) string {
	if c.Mention == nil {
		return user.Nick
	}
	return c.Mention(user.Identity)
}

// ChatServer has the capabilities of IRC and AIM, and of any network that has declared none.
var ChatServer = Capabilities{
	PrivateReplies: true,
	Length:         speech.LineWidth,
	NoCM:           "No CM is here. CMs are the room's operators, and the admins that the bot is started with (--admin).",
	NoBoard:        "The board is off, until whoever runs the bot turns its web server on. !status says where things stand.",
}

// Adapter makes a Transport of a chat.Transport, which knows only lines and nicks.
type Adapter struct {
	chat.Transport
}

// Capabilities implements Transport.
func (Adapter) Capabilities() Capabilities {
	return ChatServer
}

// Send implements Transport.
func (a Adapter) Send(reply Reply) {
	a.Transport.Send(reply.Reply)
}

// Inspect implements chat.Inspector.
func (a Adapter) Inspect() chat.Inspection {
	if inspector, ok := a.Transport.(chat.Inspector); ok {
		return inspector.Inspect()
	}
	return chat.Inspection{}
}

// Whois implements chat.Inspector.
func (a Adapter) Whois(nick string) (chat.Origin, bool) {
	if inspector, ok := a.Transport.(chat.Inspector); ok {
		return inspector.Whois(nick)
	}
	return chat.Origin{}, false
}
