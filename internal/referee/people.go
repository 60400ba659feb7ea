package referee

import (
	"slices"
	"strconv"
	"strings"

	"rollbot/chat"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

type person struct {
	Nick string `json:"nick"`
	// Plays is set once they have anything to lose: a sheet, a role, a macro.
	Plays bool `json:"plays,omitempty"`
}

func personNote(id rounds.PersonID) note[person] {
	return note[person]{storage.Everywhere, "people", "person/" + strconv.FormatUint(uint64(id), 10)}
}

// identityNote lists the people who have an identity; the last has it now. The
// others were displaced by a change of nick, and get it back after the next.
func identityNote(network, identity string) note[[]rounds.PersonID] {
	return note[[]rounds.PersonID]{storage.Everywhere, "people", "identity/" + network + "\x00" + identity}
}

var lastPersonNote = note[rounds.PersonID]{storage.Everywhere, "people", "last"}

// known returns the person that a user is, or nobody.
func known(book *notebook, network string, user chat.User) rounds.PersonID {
	if holders := identityNote(network, user.Identity).read(book); len(holders) > 0 {
		return holders[len(holders)-1]
	}
	return 0
}

// identify returns the person that a user is, and makes one if need be.
func identify(book *notebook, network string, user chat.User) rounds.PersonID {
	id := known(book, network, user)
	if id == 0 {
		id = lastPersonNote.read(book) + 1
		lastPersonNote.write(book, id)
		identityNote(network, user.Identity).write(book, []rounds.PersonID{id})
		personNote(id).write(book, person{Nick: user.Nick})
	}
	return id
}

func setNick(book *notebook, id rounds.PersonID, nick string) {
	if p := personNote(id).read(book); p.Nick != nick {
		p.Nick = nick
		personNote(id).write(book, p)
	}
}

func markPlaying(book *notebook, id rounds.PersonID) {
	if p := personNote(id).read(book); !p.Plays {
		p.Plays = true
		personNote(id).write(book, p)
	}
}

type rename struct {
	network string
	chat.Renamed
}

// saveRename moves a person to their new identity, so that whoever takes the
// old nick gets nothing.
func (b *batch) saveRename(r rename) {
	book := b.notebook()
	defer b.merge(book)
	id := known(book, r.network, r.From)
	// One who logs in to an account that is already somebody's becomes them.
	taken := r.Login && known(book, r.network, r.To) != 0
	if id != 0 && r.From.Identity != r.To.Identity && !taken {
		from := identityNote(r.network, r.From.Identity)
		if rest := slices.DeleteFunc(from.read(book), func(p rounds.PersonID) bool { return p == id }); len(rest) > 0 {
			from.write(book, rest)
		} else {
			from.erase(book)
		}
		// One who reconnects as Ann_ and then wins back Ann is Ann again,
		// unless they have begun to play as Ann_.
		if personNote(id).read(book).Plays || known(book, r.network, r.To) == 0 {
			identityNote(r.network, r.To.Identity).update(book, func(holders *[]rounds.PersonID) { *holders = append(*holders, id) })
		}
	}
	if id := known(book, r.network, r.To); id != 0 {
		setNick(book, id, r.To.Nick)
	}
}

// Nick implements rounds.Host.
func (a *action) Nick(id rounds.PersonID) string {
	if id == a.speaker && id != 0 {
		return a.user.Nick
	}
	return personNote(id).read(a.book).Nick
}

// Person implements rounds.Host.
func (a *action) Person(nick string) (rounds.PersonID, error) {
	nick = strings.TrimRight(strings.TrimLeft(nick, "@+"), ":")
	user, ok := a.member(a.room, nick)
	switch {
	case a.botNick != "" && strings.EqualFold(nick, a.botNick):
		return 0, rounds.Refusef("I only referee. Name someone else in the room.")
	case !ok || nick == "" || a.options.Local && strings.Contains(nick, " "):
		return 0, rounds.Refusef("Nobody called %s is in this room. Type their nick in full.", parser.Quote(nick))
	case user.Identity == "":
		return 0, rounds.Refusef("I cannot tell who %s is. Try again once they have spoken, or have logged in.", user.Nick)
	}
	id := identify(a.book, a.room.network, user)
	markPlaying(a.book, id)
	return id, nil
}

// cmNicks returns the CMs who are in the room.
func (a *action) cmNicks() []string {
	var nicks []string
	if room := a.rooms[a.room]; room != nil {
		for _, user := range room.members {
			if a.isCM(user) {
				nicks = append(nicks, user.Nick)
			}
		}
	}
	if a.options.Local {
		for _, id := range a.settings.CMs {
			nicks = append(nicks, a.Nick(id))
		}
	}
	slices.Sort(nicks)
	return slices.CompactFunc(nicks, strings.EqualFold)
}

func (a *action) isCM(user chat.User) bool {
	return !user.Unprivileged && (user.Operator || a.settings.CMs != nil && slices.Contains(a.settings.CMs, known(a.book, a.room.network, user)))
}

// ignores reports whether a CM has had the bot stop hearing a user.
func (a *action) ignores(user chat.User) bool {
	return a.settings.Ignored != nil && !a.isCM(user) && slices.Contains(a.settings.Ignored, known(a.book, a.room.network, user))
}

// findCM says whom to ask, or how the table gets a CM.
func (a *action) findCM() string {
	switch nicks := a.cmNicks(); {
	case nicks != nil:
		return "Ask " + rounds.Some(nicks, "or") + "."
	case a.options.Local:
		return "Here, a line that starts with <@Nick> is a CM's."
	default:
		return "No CM is here. CMs are the room's operators, and the admins that the bot is started with (--admin)."
	}
}
