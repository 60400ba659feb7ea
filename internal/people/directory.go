package people

import (
	"strconv"
	"strings"

	"rollbot/chat"
	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/internal/transport"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

type person struct {
	Nick string `json:"nick"`
	// Plays is set once they have anything to lose: a sheet, a role, a macro.
	Plays bool `json:"plays,omitempty"`
}

func personNote(id rounds.PersonID) notes.Note[person] {
	return notes.At[person](storage.Everywhere, "people", "person/").Numbered(uint64(id))
}

// accountNote is a person's identity on a network with mentions, where it never changes.
func accountNote(id rounds.PersonID) notes.Note[string] {
	return notes.At[string](storage.Everywhere, "people", "account/").Numbered(uint64(id))
}

var lastPersonNote = notes.At[rounds.PersonID](storage.Everywhere, "people", "last")

// Directory is the people of one network, as the database knows them.
type Directory struct {
	book *notes.Book
	// identities lists the people who have an identity; the last has it now. The
	// others were displaced by a change of nick, and get it back after the next.
	identities notes.Note[[]rounds.PersonID]
	// Capabilities are the network's.
	Capabilities *transport.Capabilities
}

// Known returns the person that a user is, or nobody.
func (d Directory) Known(user chat.User) rounds.PersonID {
	if number, ok := strings.CutPrefix(user.Identity, seatIdentity); ok {
		id, _ := strconv.ParseUint(number, 10, 64) // SeatUser wrote it.
		return rounds.PersonID(id)
	}
	if holders := d.identities.Of(user.Identity).Read(d.book); len(holders) > 0 {
		return holders[len(holders)-1]
	}
	return 0
}

// Identify returns the person that a user is, and makes one if need be.
func (d Directory) Identify(user chat.User) rounds.PersonID {
	id := d.Known(user)
	if id == 0 {
		id = d.Add(user.Nick)
		d.identities.Of(user.Identity).Write(d.book, []rounds.PersonID{id})
		if d.Capabilities.Mention != nil {
			accountNote(id).Write(d.book, user.Identity)
		}
	}
	return id
}

// Add makes a person who has no identity on the network.
func (d Directory) Add(nick string) rounds.PersonID {
	id := lastPersonNote.Read(d.book) + 1
	lastPersonNote.Write(d.book, id)
	personNote(id).Write(d.book, person{Nick: nick})
	return id
}

// account returns the identity by which a person can be mentioned, if they can.
func (d Directory) account(id rounds.PersonID) string {
	if d.Capabilities.Mention == nil || id == 0 {
		return ""
	}
	return accountNote(id).Read(d.book)
}

// LastNick returns what a person was last called.
func (d Directory) LastNick(id rounds.PersonID) string {
	return personNote(id).Read(d.book).Nick
}

// SetNick records what a person is called.
func (d Directory) SetNick(id rounds.PersonID, nick string) {
	if d.LastNick(id) != nick {
		personNote(id).Update(d.book, func(p *person) { p.Nick = nick })
	}
}

// MarkPlaying records that a person has something to lose.
func (d Directory) MarkPlaying(id rounds.PersonID) {
	if !personNote(id).Read(d.book).Plays {
		personNote(id).Update(d.book, func(p *person) { p.Plays = true })
	}
}

// Rename moves a person to their new identity, so that whoever takes the old
// nick gets nothing.
func (d Directory) Rename(r chat.Renamed) {
	id := d.Known(r.From)
	// One who logs in to an account that is already somebody's becomes them.
	taken := r.Login && d.Known(r.To) != 0
	if id != 0 && r.From.Identity != r.To.Identity && !taken {
		from := d.identities.Of(r.From.Identity)
		rest := lists.Filter(from.Read(d.book), func(p rounds.PersonID) bool { return p != id })
		if len(rest) > 0 {
			from.Write(d.book, rest)
		} else {
			from.Erase(d.book)
		}
		// One who reconnects as Ann_ and then wins back Ann is Ann again,
		// unless they have begun to play as Ann_.
		if personNote(id).Read(d.book).Plays || d.Known(r.To) == 0 {
			d.identities.Of(r.To.Identity).Update(d.book, func(holders *[]rounds.PersonID) { *holders = append(*holders, id) })
		}
	}
	if id := d.Known(r.To); id != 0 {
		d.SetNick(id, r.To.Nick)
	}
}

// LastCalled returns who last had a nick, if just one person did. It reads the whole directory.
func (d Directory) LastCalled(nick string) (user chat.User, found bool) {
	var person rounds.PersonID
	for identity, holders := range d.identities.Each(d.book) {
		if len(holders) == 0 || parser.Fold(d.LastNick(holders[len(holders)-1])) != parser.Fold(nick) {
			continue
		}
		id := holders[len(holders)-1]
		if found && id != person {
			return chat.User{}, false
		}
		user, person, found = chat.User{Nick: d.LastNick(id), Identity: identity}, id, true
	}
	return user, found
}
