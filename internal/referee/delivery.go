package referee

import (
	"cmp"
	"time"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/rounds"
	"rollbot/storage"
)

const (
	// A longer backlog than maxResent lines becomes a notice and the status.
	maxResent = 10
	// maxBacklogRead bounds the search through entries with no line for the room.
	maxBacklogRead = 500
)

// sentNote is the last entry whose replies the room is known to have had.
func sentNote(table storage.TableID) note[uint64] {
	return note[uint64]{table, "table", "sent"}
}

func (b *batch) saveDelivered() {
	book := b.notebook()
	for room, entry := range b.delivered {
		table, err := b.tx.FindTable(room.network, room.key)
		if b.fail(err); table != storage.Everywhere && entry > sentNote(table).read(book) {
			sentNote(table).write(book, entry)
		}
	}
	b.merge(book)
}

// comeBack follows the bot's entering a room. It starts the turn clocks afresh,
// says what was stored but never sent, and says where the fight stands.
func (b *batch) comeBack(room roomID) {
	table, err := b.tx.FindTable(room.network, room.key)
	if b.fail(err); table == storage.Everywhere {
		return
	}
	outcome := Outcome{Network: room.network}
	for _, game := range b.options.Games {
		a := b.begin(room, table, b.now)
		a.allot(true)
		a.budget.Finalize()
		a.open(game)
		a.effect = arranges
		err := a.play(func() error {
			game.RestartClocks(a.table)
			if game == a.current() {
				outcome.Replies = a.greeting()
			}
			return nil
		})
		if err != nil {
			b.options.Log.Error("could not resume", "network", room.network, "room", room.key, "game", game.Name, "error", err)
			continue
		}
		b.merge(a.book)
	}
	if outcome.Replies != nil {
		b.outcomes = append(b.outcomes, outcome)
	}
}

// greeting is not journaled: it only repeats what is.
func (a *action) greeting() []chat.Reply {
	last := a.entry.Number - 1
	lines, overflowed := a.backlog(last)
	var sentences []string
	if overflowed {
		lines, sentences = nil, []string{"More happened than I could say before I lost touch; it is all in the journal."}
	}
	if a.fights != nil {
		sentences = append(sentences, "I am back.")
	}
	if a.settings.Recording && !a.options.Local {
		sentences = append(sentences, a.respell(a.recordingNotice()))
	}
	if a.fights != nil || overflowed {
		for _, sentence := range status(a.table) {
			sentences = append(sentences, a.respell(sentence))
		}
	}

	var replies []chat.Reply
	for _, line := range append(lines, pack(sentences)...) {
		replies = append(replies, a.address(rounds.ToRoom, harmless(line))...)
	}
	if replies != nil {
		replies[len(replies)-1].Receipt = a.receipt(last)
	}
	return replies
}

// backlog returns the room's unsent lines, unless they are too many.
func (a *action) backlog(last uint64) (lines []string, overflowed bool) {
	if a.options.Local {
		return nil, false
	}
	next := max(sentNote(a.tableID).read(a.book), a.delivered[a.room]) + 1
	if last >= next+maxBacklogRead {
		return nil, true
	}
	for next <= last && len(lines) <= maxResent {
		page, err := a.tx.Page(a.tableID, next)
		if err != nil {
			return nil, true
		}
		for _, data := range page {
			entry, err := journal.Decode(data)
			if err != nil {
				return nil, true
			}
			for _, reply := range entry.Replies {
				// A private line is not resent: its nick may be someone else's by now.
				if reply.Audience == rounds.ToRoom {
					lines = append(lines, "(Earlier) "+reply.Text)
				}
			}
		}
		next += uint64(len(page))
	}
	return lines, len(lines) > maxResent
}

// Resume is for a Local referee on a database that has lain closed, which is
// an outage in each room of the network. Turn clocks start afresh before any
// deadline fires, so that nobody is skipped for it.
func (r *Referee) Resume(now time.Time, network string) ([]Outcome, error) {
	b := &batch{Referee: r, now: now.UTC()}
	err := r.db.Update(func(tx *storage.Tx) error {
		b.tx = tx
		tables, err := tx.Tables()
		for _, table := range tables {
			if table.Network == network {
				b.comeBack(roomID{network, table.Room})
			}
		}
		return cmp.Or(err, b.err)
	})
	return b.outcomes, err
}
