package people

import (
	"rollbot/chat"
	"rollbot/internal/notes"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// AbsentCalled returns who plays on this network, and has a handle or was last called a name. Of
// several it is the newest, since someone whose address has changed is a new person.
func (r *Room) AbsentCalled(name string) (found rounds.PersonID) {
	name = parser.Fold(name)
	for identity, holders := range r.identities.Each(r.book) {
		if len(holders) == 0 || holders[len(holders)-1] < found {
			continue
		}
		id := holders[len(holders)-1]
		person := personNote(id).Read(r.book)
		isMentioned := r.Capabilities.Mention != nil && r.Capabilities.Mention(identity) == name
		if person.Plays && (isMentioned || parser.Fold(person.Nick) == name) {
			found = id
		}
	}
	return found
}

// Reachable returns someone who is out of the room, if a private message would get to them and to
// nobody else, since the bot sees them in another room.
func (r *Room) Reachable(id rounds.PersonID) (chat.User, bool) {
	for place, other := range r.presence.rosters {
		if user, there := other.members[r.HandleOf(id)]; there && place.Network == r.ID.Network && r.Known(user) == id {
			return user, !r.Relayed(user)
		}
	}
	return chat.User{}, false
}

// QuietNote is set for someone who wants no private word of their turns.
func QuietNote(id rounds.PersonID) notes.Note[bool] {
	return notes.At[bool](storage.Everywhere, "people", "quiet/").Numbered(uint64(id))
}
