package referee

import (
	"fmt"
	"slices"
	"time"

	"rollbot/chat"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// maxNotices is how many are kept for one person at one table: the latest.
const maxNotices = 5

// notice is news that waits for someone who was not in the room.
type notice struct {
	Entry uint64    `json:"entry"`
	Time  time.Time `json:"time"`
	Text  string    `json:"text"`
	// Struck is set while its entry stands undone.
	Struck bool `json:"struck,omitempty"`
}

func noticesNote(table storage.TableID, person rounds.PersonID) note[[]notice] {
	return note[[]notice]{table, "notices", fmt.Sprint(person)}
}

// Notify implements rounds.Host.
func (a *action) Notify(person rounds.PersonID, text string) {
	if person == 0 || a.present(person) {
		return
	}
	noticesNote(a.tableID, person).update(a.book, func(waiting *[]notice) {
		*waiting = append(*waiting, notice{Entry: a.entry.Number, Time: a.entry.Time, Text: a.respell(text)})
		*waiting = (*waiting)[max(0, len(*waiting)-maxNotices):]
	})
}

func (a *action) present(person rounds.PersonID) bool {
	user, ok := a.member(a.room, a.Nick(person))
	return ok && known(a.book, a.room.network, user) == person
}

func (a *action) deliverNotices() {
	at := noticesNote(a.tableID, a.known)
	waiting := at.read(a.book)
	if waiting == nil {
		return
	}
	at.erase(a.book)
	a.merge(a.book)
	var sentences []string
	for _, n := range waiting {
		if ago := a.now.Sub(n.Time).Truncate(time.Minute); !n.Struck {
			sentences = append(sentences, fmt.Sprintf("In %s, %s ago: %s", a.roomName(), parser.FormatDuration(max(ago, time.Minute)), n.Text))
		}
	}
	for _, line := range pack(sentences) {
		a.tell(line)
	}
}

// strikeNotices keeps the news of undone entries from being told.
func (a *action) strikeNotices(entries []uint64, struck bool) {
	for key := range a.book.draft.Notes(a.tableID, "notices").Scan("") {
		note[[]notice]{a.tableID, "notices", key}.update(a.book, func(waiting *[]notice) {
			for i, n := range *waiting {
				if slices.Contains(entries, n.Entry) {
					(*waiting)[i].Struck = struck
				}
			}
		})
	}
}

// tell says something in private that is no part of the table's journal.
func (a *action) tell(text string) {
	a.outcomes = append(a.outcomes, Outcome{Network: a.room.network, Replies: []chat.Reply{{To: a.user.Nick, Private: true, Text: text, For: a.user.Identity}}})
}
