package referee

import (
	"slices"

	"rollbot/chat"
	"rollbot/internal/notes"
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
func (r *Referee) Invitations(network string) ([]string, error) {
	var names []string
	err := r.site.DB.View(func(tx *storage.Tx) error {
		book := notes.Open(tx, nil)
		for _, room := range invitationsNote(network).Read(&book) {
			names = append(names, room.Name)
		}
		return book.Damage()
	})
	return names, err
}
