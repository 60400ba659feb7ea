package journal

import (
	"encoding/json"
	"fmt"
	"time"

	"rollbot/storage"
)

// Fight is where one fight lies in its table's journal.
type Fight struct {
	Number int       `json:"number"`
	Game   string    `json:"game"`
	Opened time.Time `json:"opened"`
	First  uint64    `json:"first"`
	// Last is 0 while the fight is open.
	Last uint64 `json:"last,omitempty"`
}

// Index is the table of contents of one table's journal.
type Index struct {
	space *storage.Space
}

// IndexOf returns a table's index within a draft.
func IndexOf(draft *storage.Draft, table storage.TableID) Index {
	return Index{draft.Notes(table, "journal")}
}

// Room returns the room's name as its network spells it.
func (x Index) Room() string {
	return string(x.space.Get("room"))
}

// SetRoom records the room's name.
func (x Index) SetRoom(name string) {
	x.space.Put("room", []byte(name))
}

const fightPrefix = "fight/"

// MarkFight records that a fight was open, or closed, as of an entry. Undo
// can reopen a fight, so either may happen more than once.
func (x Index) MarkFight(number int, open bool, entry *Entry) error {
	key := fmt.Sprintf("%s%09d", fightPrefix, number)
	fight := Fight{Number: number, Game: entry.Game, Opened: entry.Time, First: entry.Number}
	if data := x.space.Get(key); data != nil {
		if err := json.Unmarshal(data, &fight); err != nil {
			return err
		}
	}
	if fight.Last = entry.Number; open {
		fight.Last = 0
	}
	data, err := json.Marshal(fight)
	x.space.Put(key, data)
	return err
}

// Fights lists the table's fights, from the first.
func (x Index) Fights() ([]Fight, error) {
	var fights []Fight
	for _, data := range x.space.Scan(fightPrefix) {
		var fight Fight
		if err := json.Unmarshal(data, &fight); err != nil {
			return nil, err
		}
		fights = append(fights, fight)
	}
	return fights, nil
}
