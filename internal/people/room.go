package people

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"rollbot/chat"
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
	ID      RoomID
	Customs Customs
	Passes  Passes

	// User is who acts, and Speaker the person that they are. Both are zero for a deadline.
	User    chat.User
	Speaker rounds.PersonID
	BotNick string
	// KnowsAbsent lets a nick name someone who is not in the room, as one in a file must.
	KnowsAbsent bool

	roles    *Roles
	presence *Presence
	// roster is nil while the bot is out of the room.
	roster *roster
}

// Online reports whether the bot can speak in the room.
func (r *Room) Online() bool {
	return r.roster != nil
}

// Name returns the room's name, or nothing while the bot is out of it.
func (r *Room) Name() string {
	if r.roster == nil {
		return ""
	}
	return r.roster.name
}

// Entered returns when the bot came in.
func (r *Room) Entered() time.Time {
	if r.roster == nil {
		return time.Time{}
	}
	return r.roster.entered
}

func (r *Room) members() map[string]chat.User {
	if r.roster == nil {
		return nil
	}
	return r.roster.members
}

// InRoster returns who in the roster has a nick, in any letter case.
func (r *Room) InRoster(nick string) (chat.User, bool) {
	if user, ok := r.members()[nick]; ok {
		return user, true
	}
	var found chat.User
	matches, folded := 0, parser.Fold(nick)
	for _, user := range r.members() {
		if strings.EqualFold(user.Nick, nick) || parser.Fold(user.Nick) == folded {
			found, matches = user, matches+1
		}
	}
	if matches != 1 {
		return chat.User{}, false
	}
	return found, true
}

// Member returns who has a nick, in the room or at a seat.
func (r *Room) Member(nick string) (chat.User, bool) {
	user, ok := r.InRoster(nick)
	if !ok {
		user, ok = r.seatedAs(nick)
	}
	if !ok && r.Customs.Summon != nil {
		return r.Customs.Summon(nick)
	}
	if !ok && (r.KnowsAbsent || r.Customs.Rehearsal) {
		return r.LastCalled(nick)
	}
	return user, ok
}

// Holds reports whether a person is in the room. One who only has a seat may not be looking.
func (r *Room) Holds(person rounds.PersonID) bool {
	user, ok := r.Member(r.Nick(person))
	return ok && r.Known(user) == person && !AtSeat(user)
}

// Nick returns what a person is called.
func (r *Room) Nick(id rounds.PersonID) string {
	if id == r.Speaker && id != 0 {
		return r.User.Nick
	}
	return r.LastNick(id)
}

// Person returns who in the room has a typed nick, or a refusal.
func (r *Room) Person(nick string) (rounds.PersonID, error) {
	nick = strings.TrimRight(strings.TrimLeft(nick, "@+"), ":")
	user, ok := r.Member(nick)
	switch {
	case r.BotNick != "" && strings.EqualFold(nick, r.BotNick):
		return 0, rounds.Refusef("I only referee. Name someone else in the room.")
	case !ok || nick == "":
		return 0, rounds.Refusef("Nobody called %s is in this room. Type their nick in full.", parser.Quote(nick))
	case user.Identity == "":
		return 0, rounds.Refusef("I cannot tell who %s is. Try again once they have spoken, or have logged in.", user.Nick)
	}
	id := r.Identify(user)
	r.MarkPlaying(id)
	return id, nil
}

// Among finds a person in a list by their nick, which works when they are gone too.
func (r *Room) Among(list []rounds.PersonID, nick string) (rounds.PersonID, bool) {
	user, _ := r.Member(nick)
	i := slices.Index(list, r.Known(user))
	if i < 0 {
		i = slices.IndexFunc(list, func(id rounds.PersonID) bool { return parser.Fold(r.Nick(id)) == parser.Fold(nick) })
	}
	if i < 0 {
		return 0, false
	}
	return list[i], true
}

// IsCM reports whether a user is a CM here.
func (r *Room) IsCM(user chat.User) bool {
	return !user.Unprivileged && (user.Operator || len(r.roles.CMs) > 0 && slices.Contains(r.roles.CMs, r.Known(user)))
}

// Ignores reports whether a CM has had the bot stop hearing a user.
func (r *Room) Ignores(user chat.User) bool {
	ignored := len(r.roles.Ignored) > 0 && slices.Contains(r.roles.Ignored, r.Known(user))
	barred := len(r.roles.Barred) > 0 && slices.Contains(r.roles.Barred, Fingerprint(user.Identity))
	return (ignored || barred) && !r.IsCM(user)
}

// CMs returns the CMs who are in the room or have a seat.
func (r *Room) CMs() []chat.User {
	cms := slices.DeleteFunc(r.Seated(), func(user chat.User) bool { return !r.IsCM(user) })
	add := func(user chat.User) {
		if r.IsCM(user) {
			// One who is in the room too is reached there, and at their seat as well.
			cms = append(slices.DeleteFunc(cms, func(other chat.User) bool { return strings.EqualFold(other.Nick, user.Nick) }), user)
		}
	}
	for _, id := range r.roles.CMs {
		if user, ok := r.Member(r.Nick(id)); ok {
			add(user)
		}
	}
	for _, user := range r.members() {
		add(user)
	}
	slices.SortFunc(cms, func(a, b chat.User) int { return cmp.Compare(a.Nick, b.Nick) })
	return cms
}

// CMNicks returns what the CMs are called.
func (r *Room) CMNicks() (nicks []string) {
	for _, cm := range r.CMs() {
		nicks = append(nicks, cm.Nick)
	}
	return nicks
}

// WhomToAsk names the CMs, or says how the table gets one.
func (r *Room) WhomToAsk() string {
	if nicks := r.CMNicks(); nicks != nil {
		return "Ask " + rounds.Some(nicks, "or") + "."
	}
	return r.Customs.NoCM
}
