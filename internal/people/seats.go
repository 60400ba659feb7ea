package people

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollbot/chat"
	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

const (
	// HostedNetwork is the name under which the tables with no chat network are stored.
	HostedNetwork = "@web"
	// GuestSuffix sets a guest apart from the people of a chat room. No nick on IRC has an @.
	GuestSuffix = "@web"
	// seatIdentity is followed by a person's number. No transport gives such an identity.
	seatIdentity = "seat:"

	// MaxNameLength is for a guest's name, in characters.
	MaxNameLength = 20
)

// SeatsRule is the house rule that allows play from a browser.
var SeatsRule = rounds.FlagSetting(rounds.Rule{
	Name: "seats", Default: "on",
	Summary: "Whether people may play from a browser. Turning it off ends every seat and invitation.",
})

var hostNote = notes.At[rounds.PersonID](storage.Everywhere, "people", "host")

// AtSeat reports whether a user is in a browser, where no chat network reaches them.
func AtSeat(user chat.User) bool {
	return strings.HasPrefix(user.Identity, seatIdentity)
}

// Hosted reports whether the room is a table with no chat network.
func (id RoomID) Hosted() bool {
	return id.Network == HostedNetwork
}

// Host returns who hosts the tables with no chat network, or nobody yet.
func (d Directory) Host() rounds.PersonID {
	return hostNote.Read(d.book)
}

// SetHost records who the host is.
func (d Directory) SetHost(id rounds.PersonID) {
	hostNote.Write(d.book, id)
}

// SeatUser returns a person as they are in their browser, with the rights that they have now.
func (r *Room) SeatUser(id rounds.PersonID) chat.User {
	user := chat.User{Nick: r.LastNick(id), Identity: seatIdentity + strconv.FormatUint(uint64(id), 10)}
	if r.ID.Hosted() {
		user.Operator = id == r.Host()
	} else if member, ok := r.InRoster(r.handleOr(id, user.Nick)); ok && r.Known(member) == id {
		user.Operator = member.Operator
	} else if r.called(user.Nick) != nil {
		user.Nick += GuestSuffix // Someone else has their nick now.
	}
	return user
}

// Seats returns the first seat of each person who has one at this table.
func (r *Room) Seats() []Pass {
	if r.ID.Hosted() {
		return append(r.Passes.Host().Seated(), r.Passes.Seated()...)
	}
	return r.Passes.Seated()
}

// Seated returns the people who have a seat, whether their page is open or not.
func (r *Room) Seated() []chat.User {
	return lists.Map(r.Seats(), func(seat Pass) chat.User { return r.SeatUser(seat.Person) })
}

// seatedAs finds someone with a seat by their handle or nick, which may lack a guest's suffix.
func (r *Room) seatedAs(nick string) (chat.User, bool) {
	seated := r.Seated()
	for _, wanted := range []string{nick, nick + GuestSuffix} {
		isThem := func(u chat.User) bool { return r.Handle(u) == wanted || parser.Fold(u.Nick) == parser.Fold(wanted) }
		if i := slices.IndexFunc(seated, isThem); i >= 0 {
			return seated[i], true
		}
	}
	return chat.User{}, false
}

// Everyone returns the people in the room and those with a seat, each once, by nick.
func (r *Room) Everyone() []chat.User {
	users := slices.Collect(maps.Values(r.roster.members))
	for _, seated := range r.Seated() {
		if _, inRoom := r.roster.members[r.Handle(seated)]; !inRoom {
			users = append(users, seated)
		}
	}
	slices.SortFunc(users, func(a, b chat.User) int {
		return cmp.Or(cmp.Compare(parser.Fold(a.Nick), parser.Fold(b.Nick)), cmp.Compare(a.Identity, b.Identity))
	})
	return users
}

// CheckName returns the name that a newcomer has typed, cleaned, or a refusal.
func CheckName(typed string) (string, error) {
	name := parser.Clean(typed)
	odd := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) && r != '_' && r != '-' }
	first, _ := utf8.DecodeRuneInString(name)
	switch {
	case name == "":
		return "", rounds.Refusef("Choose a name.")
	case utf8.RuneCountInString(name) > MaxNameLength:
		return "", rounds.Refusef("A name has at most %d letters. Choose a shorter one.", MaxNameLength)
	case !unicode.IsLetter(first) || strings.ContainsFunc(name, odd):
		return "", rounds.Refusef("A name is one word that starts with a letter, such as Kim or Old_Tom.")
	case slices.Contains([]string{"cm", "gm", "rollbot", "all", "me", "fight", "off", rounds.None}, parser.Look(name)):
		return "", rounds.Refusef("%s has a meaning of its own here. Choose another name.", name)
	}
	return name, rounds.CheckSpelling(name)
}

// Expel ends the passes of those whom a kick or a ban covers, and reports whether there were any.
func (r *Room) Expel(covers func(identity string) bool) bool {
	var present []rounds.PersonID
	for _, member := range r.roster.members {
		if member.Identity != "" && covers(member.Identity) {
			present = append(present, r.Known(member))
		}
	}
	return r.Passes.End(func(pass Pass) bool {
		return pass.Identity != "" && covers(pass.Identity) || slices.Contains(present, pass.Person)
	}) != nil
}
