package people

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"rollbot/chat"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/internal/transport"
	"rollbot/parser"
	"rollbot/rounds"
)

// Roles are those that a table's CMs have given out.
type Roles struct {
	CMs     []rounds.PersonID `json:"cms,omitempty"`
	Ignored []rounds.PersonID `json:"ignored,omitempty"`
	// Barred are the fingerprints of those who were ignored, and have since been forgotten.
	Barred []string `json:"barred,omitempty"`
}

// Room is the people in a room, and their rights there, for the length of one action.
type Room struct {
	Directory
	ID     RoomID
	Passes Passes

	// User is who acts, and Speaker the person that they are. Both are zero for a deadline.
	User    chat.User
	Speaker rounds.PersonID
	BotNick string
	// Unseen is set if the room did not see the command, and a private answer will show where it was given.
	Unseen bool
	// KnowsAbsent lets a nick name someone who is not in the room, as one in a file must.
	KnowsAbsent bool
	// SeatGranted is set if the speaker is at a seat that is Granted.
	SeatGranted bool

	roles    *Roles
	presence *Presence
	roster   *roster
}

// Online reports whether the bot can speak in the room.
func (r *Room) Online() bool {
	return r.roster != noRoster
}

// Name returns the room's name, or nothing while the bot is out of it.
func (r *Room) Name() string {
	return r.roster.name
}

// Entered returns when the bot came in.
func (r *Room) Entered() time.Time {
	return r.roster.entered
}

// called returns who in the roster has a handle, or else all who have that name in any letter case.
func (r *Room) called(name string) (users []chat.User) {
	if user, ok := r.roster.members[name]; ok {
		return []chat.User{user}
	}
	folded := parser.Fold(name)
	for _, user := range r.roster.members {
		if strings.EqualFold(user.Nick, name) || parser.Fold(user.Nick) == folded {
			users = append(users, user)
		}
	}
	return users
}

// InRoster returns the one member who has a handle or a name.
func (r *Room) InRoster(name string) (chat.User, bool) {
	if user, ok := r.roster.members[name]; ok {
		return user, true
	}
	if users := r.called(name); len(users) == 1 {
		return users[0], true
	}
	return chat.User{}, false
}

// CheckUnshared refuses a name that several people in the room have.
func (r *Room) CheckUnshared(name string) error {
	if count := len(r.called(name)); count > 1 && r.Capabilities.Mention != nil {
		return rounds.Refusef("%d people here are called %s. Mention the one you mean.", count, parser.Quote(name))
	}
	return nil
}

// Handle returns what names a user in a command, and nobody else.
func (r *Room) Handle(user chat.User) string {
	if AtSeat(user) {
		return r.handleOr(r.Known(user), user.Nick)
	}
	return r.Capabilities.Handle(user)
}

// HandleOf is Handle for a person.
func (r *Room) HandleOf(id rounds.PersonID) string {
	return r.handleOr(id, r.Nick(id))
}

func (r *Room) handleOr(id rounds.PersonID, nick string) string {
	if identity := r.account(id); identity != "" {
		return r.Capabilities.Mention(identity)
	}
	return nick
}

// PersonOf returns a person as the network knows them. If it does not, they have no identity.
func (r *Room) PersonOf(id rounds.PersonID) transport.Person {
	if id == 0 {
		return transport.Person{}
	}
	user, ok := r.roster.members[r.HandleOf(id)]
	if !ok || r.Known(user) != id {
		user = chat.User{Nick: r.Nick(id), Identity: r.account(id)}
	}
	return transport.Person{ID: id, User: user}
}

// Same reports whether two users are one, in the room or at a seat.
func (r *Room) Same(a, b chat.User) bool {
	if AtSeat(a) || AtSeat(b) {
		return r.Known(a) == r.Known(b)
	}
	return strings.EqualFold(r.Handle(a), r.Handle(b))
}

// Relayed reports whether a user can be sent no private message, as behind a bridge. A
// bridge that gives each speaker a nick puts a slash in it, as in Ann/discord.
func (r *Room) Relayed(user chat.User) bool {
	bridged := r.Capabilities.Mention == nil && strings.Contains(user.Nick, "/")
	return user.Unprivileged || !AtSeat(user) && (bridged || !r.Capabilities.PrivateReplies)
}

// RoomOnly reports whether the speaker can be answered nowhere but in the room.
func (r *Room) RoomOnly() bool {
	return r.Relayed(r.User) && !r.ID.Private()
}

// CallSpeaker returns the span that calls the speaker.
func (r *Room) CallSpeaker() string {
	return speech.Call(speech.Person(r.Speaker, r.User.Nick))
}

// Member returns who has a handle or a name, in the room or at a seat.
func (r *Room) Member(nick string) (chat.User, bool) {
	user, ok := r.InRoster(nick)
	if ok || r.CheckUnshared(nick) != nil {
		return user, ok
	}
	user, ok = r.seatedAs(nick)
	if !ok && r.Capabilities.Summon != nil {
		return r.Capabilities.Summon(nick)
	}
	if !ok && (r.KnowsAbsent || r.Capabilities.Rehearsal) {
		return r.LastCalled(nick)
	}
	return user, ok
}

// Holds reports whether a person is in the room. One who only has a seat may not be looking. Where
// people are mentioned, nobody is ever out: a mention reaches them, and what was said stays to be read.
func (r *Room) Holds(person rounds.PersonID) bool {
	if r.account(person) != "" {
		return true
	}
	user, ok := r.Member(r.HandleOf(person))
	return ok && r.Known(user) == person && !AtSeat(user)
}

// IsNamedCM reports whether a user is a CM whatever their rights on the network.
func (r *Room) IsNamedCM(user chat.User) bool {
	return len(r.roles.CMs) > 0 && slices.Contains(r.roles.CMs, r.Known(user))
}

// Nick returns what a person is called.
func (r *Room) Nick(id rounds.PersonID) string {
	if id == r.Speaker && id != 0 {
		return r.User.Nick
	}
	return r.LastNick(id)
}

// Person returns who in the room has a typed handle or name, or a refusal.
func (r *Room) Person(nick string) (rounds.PersonID, error) {
	nick = strings.TrimRight(strings.TrimLeft(nick, "@+"), ":")
	user, ok := r.Member(nick)
	switch {
	case r.BotNick != "" && strings.EqualFold(nick, r.BotNick):
		return 0, rounds.Refusef("I only referee. Name someone else in the room.")
	case !ok || nick == "":
		nobody := rounds.Refusef("Nobody called %s is in this room. Type their nick in full.", parser.Quote(nick))
		return 0, cmp.Or(r.CheckUnshared(nick), nobody)
	case user.Identity == "":
		return 0, rounds.Refusef("I cannot tell who %s is. Try again once they have spoken, or have logged in.", user.Nick)
	}
	id := r.Identify(user)
	r.MarkPlaying(id)
	return id, nil
}

// Among finds a person in a list by their handle or name, which works when they are gone too.
func (r *Room) Among(list []rounds.PersonID, nick string) (rounds.PersonID, bool) {
	user, _ := r.Member(nick)
	if id := r.Known(user); slices.Contains(list, id) {
		return id, true
	}
	return lists.Find(list, func(id rounds.PersonID) bool {
		return r.HandleOf(id) == nick || parser.Fold(r.Nick(id)) == parser.Fold(nick)
	})
}

// IsCM reports whether a user is a CM here.
func (r *Room) IsCM(user chat.User) bool {
	return !user.Unprivileged && (user.Operator || r.IsNamedCM(user))
}

// Ignores reports whether a CM has had the bot stop hearing a user.
func (r *Room) Ignores(user chat.User) bool {
	ignored := len(r.roles.Ignored) > 0 && slices.Contains(r.roles.Ignored, r.Known(user))
	barred := len(r.roles.Barred) > 0 && slices.Contains(r.roles.Barred, Fingerprint(user.Identity))
	return (ignored || barred) && !r.IsCM(user)
}

// CMs returns the CMs who are in the room or have a seat.
func (r *Room) CMs() []chat.User {
	cms := lists.Filter(r.Seated(), r.IsCM)
	add := func(user chat.User) {
		if r.IsCM(user) {
			// One who is in the room too is reached there, and at their seat as well.
			cms = append(slices.DeleteFunc(cms, func(other chat.User) bool { return r.Same(other, user) }), user)
		}
	}
	for _, id := range r.roles.CMs {
		if r.account(id) != "" {
			add(r.PersonOf(id).User) // Such a network lists only those who have spoken.
		} else if user, ok := r.Member(r.Nick(id)); ok {
			add(user)
		}
	}
	for _, user := range r.roster.members {
		add(user)
	}
	slices.SortFunc(cms, func(a, b chat.User) int {
		return cmp.Or(cmp.Compare(a.Nick, b.Nick), cmp.Compare(a.Identity, b.Identity))
	})
	return cms
}

// CMNicks returns what the CMs are called.
func (r *Room) CMNicks() []string {
	return Nicks(r.CMs())
}

// Nicks returns what some users are called.
func Nicks(users []chat.User) []string {
	return lists.Map(users, func(user chat.User) string { return user.Nick })
}

// WhomToAsk names the CMs, or says how the table gets one.
func (r *Room) WhomToAsk() string {
	if nicks := r.CMNicks(); nicks != nil {
		return "Ask " + rounds.Some(nicks, "or") + "."
	}
	return r.Capabilities.NoCM
}
