package people

import (
	"cmp"
	"strings"

	"rollbot/chat"
	"rollbot/internal/notes"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// tables says which room a person's private messages reach. Both are keys of rooms.
type tables struct {
	Chosen string `json:"chosen,omitempty"`
	Last   string `json:"last,omitempty"`
}

func tablesNote(id rounds.PersonID) notes.Note[tables] {
	return notes.At[tables](storage.Everywhere, "people", "tables/").Numbered(uint64(id))
}

// NoteCommand records that the speaker has given a command in this room.
func (r *Room) NoteCommand() {
	if !r.ID.Private() && tablesNote(r.Speaker).Read(r.book).Last != r.ID.Key {
		tablesNote(r.Speaker).Update(r.book, func(t *tables) { t.Last = r.ID.Key })
	}
}

// ChooseTable records the room that a person has chosen, or with no key that they have none.
func (d Directory) ChooseTable(id rounds.PersonID, key string) {
	tablesNote(id).Update(d.book, func(t *tables) { t.Chosen = key })
}

// TableKey returns the key of the room that a person has chosen, or else of the last in which they gave a command.
func (d Directory) TableKey(id rounds.PersonID) string {
	known := tablesNote(id).Read(d.book)
	return cmp.Or(known.Chosen, known.Last)
}

// PrivateTable returns the room that the speaker's private messages reach. It
// reports false if there is none, or if they or the bot are not in it.
func (r *Room) PrivateTable() (room chat.Room, found bool) {
	key := r.TableKey(r.Speaker)
	roster := r.presence.rosterOf(RoomID{r.ID.Network, key})
	return chat.Room{Name: roster.name, Key: key}, r.Speaker != 0 && roster != noRoster && r.sharesRoom(roster)
}

// SharedRoom returns the key of a room that both the speaker and the bot are in.
func (r *Room) SharedRoom(name string) (key string, found bool) {
	bare := func(name string) string { return strings.TrimLeft(parser.Fold(name), "#") }
	for id, room := range r.presence.rosters {
		isMentioned := id.Numbered() && strings.Contains(name, id.Key)
		if id.Network == r.ID.Network && (isMentioned || bare(room.name) == bare(name)) && r.sharesRoom(room) {
			if parser.Fold(room.name) == parser.Fold(name) {
				return id.Key, true
			}
			key, found = id.Key, true
		}
	}
	return key, found
}

func (r *Room) sharesRoom(room *roster) bool {
	// A roster may not know who a member is until they speak there. The handle is enough,
	// since the server has just said whose it is.
	_, listed := room.members[r.Handle(r.User)]
	return listed || r.Capabilities.Summon != nil || r.Capabilities.Rehearsal
}
