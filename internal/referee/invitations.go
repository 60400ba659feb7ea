package referee

import (
	"slices"

	"rollbot/chat"
	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/internal/table"
	"rollbot/storage"
)

type invitation struct {
	Name string `json:"name"`
	Key  string `json:"key"`
}

func invitationsNote(network string) notes.Note[[]invitation] {
	return notes.At[[]invitation](storage.Everywhere, "invitations", network)
}

func (b *batch) saveInvitation(network string, event chat.Invited) {
	book := b.Book()
	invitationsNote(network).Update(&book, func(rooms *[]invitation) {
		*rooms = slices.DeleteFunc(*rooms, func(room invitation) bool { return room.Key == event.Room.Key })
		if !event.Revoked {
			*rooms = append(*rooms, invitation(event.Room))
		}
	})
	b.Save(&book)
}

// Invitations returns the rooms on a network to which the bot has been invited.
func (r *Referee) Invitations(network string) (names []string, err error) {
	err = r.read(func(tx *table.Tx) error {
		book := tx.Book()
		names = lists.Map(invitationsNote(network).Read(&book), func(room invitation) string { return room.Name })
		return book.Damage()
	})
	return names, err
}
