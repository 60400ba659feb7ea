package people

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"rollbot/internal/notes"
	"rollbot/rounds"
	"rollbot/storage"
)

// Record is all that the directory holds of a person.
type Record struct {
	ID   rounds.PersonID
	Nick string
	// Network is empty, and Identities nil, for a guest.
	Network    string
	Identities []string
}

var allIdentities = notes.At[[]rounds.PersonID](storage.Everywhere, "people", "identity/")

// Everybody reads the whole directory, of all networks, in the order in which people came.
func Everybody(book *notes.Book) []Record {
	all := make([]Record, lastPersonNote.Read(book))
	for i := range all {
		id := rounds.PersonID(i + 1)
		all[i] = Record{ID: id, Nick: personNote(id).Read(book).Nick}
	}
	for key, holders := range allIdentities.Each(book) {
		network, identity, _ := strings.Cut(key, "\x00")
		for _, id := range holders {
			all[id-1].Network, all[id-1].Identities = network, append(all[id-1].Identities, identity)
		}
	}
	return all
}

// MoveNetwork has the people of one network be known on another. Whoever has
// begun to play there meanwhile keeps their identity. It returns how many moved.
func MoveNetwork(book *notes.Book, from, to string) (moved int) {
	plays := func(id rounds.PersonID) bool { return personNote(id).Read(book).Plays }
	for identity, holders := range allIdentities.Of(from + "\x00").Each(book) {
		target := allIdentities.Of(to + "\x00" + identity)
		if !slices.ContainsFunc(target.Read(book), plays) {
			target.Write(book, holders)
			moved++
		}
		allIdentities.Of(from + "\x00" + identity).Erase(book)
	}
	return moved
}

// Fingerprint stands for a text, such as an identity or a token, that must be known again but not stored.
func Fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
