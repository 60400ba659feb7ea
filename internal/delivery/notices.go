package delivery

import (
	"slices"
	"strconv"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/notes"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/storage"
)

// maxNotices is how many are kept for one person at one table: the latest.
const maxNotices = 5

// Notice is news that waits for someone who was not in the room.
type Notice struct {
	Entry uint64      `json:"entry"`
	Time  time.Time   `json:"time"`
	Text  speech.Text `json:"text"`
	// Game is the one whose commands the text names.
	Game string `json:"game,omitempty"`
	// Call is set, in place of a Text, if they are wanted. Sent is set once they have had word of that in private.
	Call bool `json:"call,omitempty"`
	Sent bool `json:"sent,omitempty"`
	// Undone is set while its entry stands undone.
	Undone bool `json:"struck,omitempty"`
}

func noticesNote(table storage.TableID, person rounds.PersonID) notes.Note[[]Notice] {
	return notes.At[[]Notice](table, "notices", "").Numbered(uint64(person))
}

// Keep keeps the news of an entry for a person.
func Keep(book *notes.Book, entry *journal.Entry, person rounds.PersonID, text speech.Text) {
	noticesNote(entry.Table, person).Update(book, func(waiting *[]Notice) {
		*waiting = append(*waiting, Notice{Entry: entry.Number, Time: entry.Time, Text: text, Game: entry.Game})
		*waiting = (*waiting)[max(0, len(*waiting)-maxNotices):]
	})
}

// KeepCall notes that an entry wants a person. It reports whether to tell them at once, which is done
// only once while they are away, so that nobody can have the bot pester them.
func KeepCall(book *notes.Book, entry *journal.Entry, person rounds.PersonID, reachable bool) (send bool) {
	noticesNote(entry.Table, person).Update(book, func(waiting *[]Notice) {
		send = reachable && !slices.ContainsFunc(*waiting, func(n Notice) bool { return n.Sent })
		*waiting = slices.DeleteFunc(*waiting, func(n Notice) bool { return n.Call && !n.Sent })
		*waiting = append(*waiting, Notice{Entry: entry.Number, Time: entry.Time, Game: entry.Game, Call: true, Sent: send})
	})
	return send
}

// Take returns what waits for a person, if anything does, and erases it.
func Take(book *notes.Book, table storage.TableID, person rounds.PersonID) (news []Notice, erased bool) {
	waiting := noticesNote(table, person).Read(book)
	if len(waiting) == 0 {
		return nil, false
	}
	noticesNote(table, person).Erase(book)
	return slices.DeleteFunc(slices.Clone(waiting), func(n Notice) bool { return n.Undone }), true
}

// MarkUndone keeps the news of some entries from being told, or lets it be told again.
func MarkUndone(book *notes.Book, table storage.TableID, entries []uint64, undone bool) {
	for key := range book.Draft.Notes(table, "notices").Scan("") {
		person, err := strconv.ParseUint(key, 10, 64)
		book.Fail(key, err)
		noticesNote(table, rounds.PersonID(person)).Update(book, func(waiting *[]Notice) {
			for i, n := range *waiting {
				if slices.Contains(entries, n.Entry) {
					(*waiting)[i].Undone = undone
				}
			}
		})
	}
}
