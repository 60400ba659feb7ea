package delivery

import (
	"cmp"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/internal/lists"
	"rollbot/internal/notes"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/storage"
)

const (
	// MaxResent is the longest backlog that is said again, in lines.
	MaxResent = 10
	// maxBacklogRead bounds the search through entries with no line for the room.
	maxBacklogRead = 500
)

// sentNote is the last entry whose replies the room is known to have had.
func sentNote(table storage.TableID) notes.Note[uint64] {
	return notes.At[uint64](table, "table", "sent")
}

// Receipts holds, for each room, the last entry that it has had, until that is saved.
type Receipts map[people.RoomID]uint64

// Note takes a transport's word that a room has had its replies.
func (r Receipts) Note(network string, receipt chat.Delivered) {
	id := people.RoomID{Network: network, Key: receipt.Room.Key}
	r[id] = max(r[id], receipt.Entry)
}

// Save writes the receipts into a book. The caller clears them once that is committed.
func (r Receipts) Save(book *notes.Book, tableOf func(people.RoomID) storage.TableID) {
	for room, entry := range r {
		if table := tableOf(room); table != storage.Everywhere && entry > sentNote(table).Read(book) {
			sentNote(table).Write(book, entry)
		}
	}
}

// Unsent is what an entry said to a room that has not had it.
type Unsent struct {
	Entry uint64
	// Fight is the one that it played, or 0.
	Fight int
	Lines []string
}

// Backlog returns what a room has not had up to an entry, unless that is too many lines.
func (r Receipts) Backlog(
	entries *journal.Writer, book *notes.Book, room people.RoomID, table storage.TableID, last uint64,
) (backlog []Unsent, tooMany bool) {
	lines := 0
	next := max(sentNote(table).Read(book), r[room]) + 1
	if last >= next+maxBacklogRead {
		return nil, true
	}
	for next <= last && lines <= MaxResent {
		page, err := entries.Page(table, next)
		if err != nil || len(page) == 0 {
			return nil, true
		}
		for _, data := range page {
			entry, err := journal.Decode(data)
			if err != nil {
				return nil, true
			}
			next = entry.Number + 1
			unsent := Unsent{Entry: entry.Number, Fight: cmp.Or(lists.Map(entry.Events, func(e rounds.Event) int { return e.Fight })...)}
			for _, reply := range entry.Replies {
				// A private line is not resent: its nick may be someone else's by now.
				if reply.Audience == rounds.ToRoom {
					unsent.Lines = append(unsent.Lines, speech.NewLine("(Earlier) "+reply.Text))
				}
			}
			if lines += len(unsent.Lines); unsent.Lines != nil {
				backlog = append(backlog, unsent)
			}
		}
	}
	if lines > MaxResent {
		return nil, true
	}
	return backlog, false
}
