package referee

import (
	"slices"

	"rollbot/chat"
	"rollbot/storage"
)

type invitation struct {
	Name string `json:"name"`
	Key  string `json:"key"`
}

func invitationsNote(network string) note[[]invitation] {
	return note[[]invitation]{storage.Everywhere, "invitations", network}
}

func (b *batch) saveInvitation(network string, event chat.Invited) {
	book := b.notebook()
	invitationsNote(network).update(book, func(rooms *[]invitation) {
		*rooms = slices.DeleteFunc(*rooms, func(room invitation) bool { return room.Key == event.Room.Key })
		if !event.Revoked {
			*rooms = append(*rooms, invitation(event.Room))
		}
	})
	b.merge(book)
}

// Invitations returns the rooms on a network to which the bot has been invited.
func (r *Referee) Invitations(network string) ([]string, error) {
	var names []string
	err := r.db.View(func(tx *storage.Tx) error {
		book := &notebook{draft: tx.Draft()}
		for _, room := range invitationsNote(network).read(book) {
			names = append(names, room.Name)
		}
		return book.damage()
	})
	return names, err
}
