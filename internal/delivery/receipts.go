package delivery

import (
	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/internal/notes"
	"rollbot/internal/people"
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

// Backlog returns a room's unsent lines up to an entry, unless they are too many.
func (r Receipts) Backlog(
	entries *journal.Writer, book *notes.Book, room people.RoomID, table storage.TableID, last uint64,
) (lines []string, tooMany bool) {
	next := max(sentNote(table).Read(book), r[room]) + 1
	if last >= next+maxBacklogRead {
		return nil, true
	}
	for next <= last && len(lines) <= MaxResent {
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
			for _, reply := range entry.Replies {
				// A private line is not resent: its nick may be someone else's by now.
				if reply.Audience == rounds.ToRoom {
					lines = append(lines, "(Earlier) "+reply.Text)
				}
			}
		}
	}
	if len(lines) > MaxResent {
		return nil, true
	}
	return lines, false
}
