package journal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"rollbot/dice"
	"rollbot/internal/contract"
	"rollbot/rounds"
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
	// Undone is set while its opening stands undone.
	Undone bool `json:"undone,omitempty"`
	// Result stands only while Last is set and Undone is not: it is kept through
	// an undo for the sake of a redo. A fight that ended in format 1 or 2 has none.
	Result *Result `json:"result,omitempty"`
}

// Result is how a fight came out. It holds no names, which can change or be forgotten.
type Result struct {
	Outcome rounds.Outcome `json:"outcome"`
	// Fighters is empty unless the fight was won or drawn.
	Fighters []Fighter `json:"fighters,omitempty"`
}

// Fighter is a sheet's part in a Result.
type Fighter struct {
	ID rounds.ID `json:"id"`
	// Side counts from 1.
	Side int `json:"side"`
	// Outcome is rounds.Won, rounds.Draw or contract.Lost.
	Outcome rounds.Outcome `json:"outcome"`
}

// resultOf returns nil if the fight does not end among the events.
func resultOf(fight int, events []rounds.Event) *Result {
	var fighters []Fighter
	for _, e := range events {
		switch {
		case e.Fight != fight:
		case e.Kind == contract.Side:
			for _, ref := range e.Targets {
				fighters = append(fighters, Fighter{ref.ID, e.Amount, e.Result()})
			}
		case e.Kind == rounds.FightEnded:
			return &Result{e.Result(), fighters}
		}
	}
	return nil
}

// Index is the table of contents of one table's journal.
type Index struct {
	space, talk *storage.Space
}

// IndexOf returns a table's index within a draft.
func IndexOf(draft *storage.Draft, table storage.TableID) Index {
	return Index{draft.Notes(table, "journal"), draft.Notes(table, "talk")}
}

// Read returns what read finds in a table's index, in a transaction of its own.
func Read[T any](db *storage.DB, table storage.TableID, read func(Index) (T, error)) (found T, err error) {
	err = db.View(func(tx *storage.Tx) error {
		draft := tx.Draft()
		found, err = read(IndexOf(draft, table))
		return cmp.Or(err, draft.Err())
	})
	return found, err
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
	fight, err := x.Fight(number)
	if err != nil {
		return err
	}
	fight = cmp.Or(fight, Fight{Number: number, Game: entry.Game, Opened: entry.Time, First: entry.Number})
	fight.Last, fight.Result = entry.Number, cmp.Or(resultOf(number, entry.Events), fight.Result)
	if open {
		fight.Last = 0
	}
	return put(x.space, numbered(fightPrefix, number), fight)
}

// MarkUndoneFights follows an undo or a redo that reaches the openings of fights.
// latest is the number of the table's last fight.
func (x Index) MarkUndoneFights(latest int, entry *Entry) error {
	reached := slices.Concat(entry.Struck, entry.Restored)
	for number := latest; number > 0 && len(reached) > 0; number-- {
		fight, err := x.Fight(number)
		if err != nil || fight.Number != 0 && fight.First < slices.Min(reached) {
			return err
		}
		if !slices.Contains(reached, fight.First) {
			continue
		}
		fight.Undone = entry.Struck != nil
		if !fight.Undone && fight.Last > slices.Max(reached) {
			fight.Last = entry.Number // It was an undo that closed it.
		}
		if err := put(x.space, numbered(fightPrefix, number), fight); err != nil {
			return err
		}
	}
	return nil
}

// Fight returns a fight, or the zero one if there is none of that number.
func (x Index) Fight(number int) (Fight, error) {
	return get[Fight](x.space, numbered(fightPrefix, number))
}

// Fights lists the table's fights, from the first.
func (x Index) Fights() ([]Fight, error) {
	return list[Fight](x.space, fightPrefix)
}

// Seed is one that a table no longer draws from, and has published.
type Seed struct {
	// Number counts the table's seeds from 1.
	Number int       `json:"number"`
	Seed   dice.Seed `json:"seed"`
	// Draws is how many were made from it.
	Draws uint64 `json:"draws"`
	// Revealed is the entry that published it.
	Revealed uint64 `json:"revealed"`
}

const seedPrefix = "seed/"

// AddSeed records a seed that has been published.
func (x Index) AddSeed(seed Seed) error {
	return put(x.space, numbered(seedPrefix, seed.Number), seed)
}

// Seed returns a published seed, or the zero one if it is still in use.
func (x Index) Seed(number int) (Seed, error) {
	return get[Seed](x.space, numbered(seedPrefix, number))
}

func numbered(prefix string, number int) string {
	return fmt.Sprintf("%s%09d", prefix, number)
}

// get returns the zero record if there is none under key.
func get[T any](space *storage.Space, key string) (record T, err error) {
	if data := space.Get(key); data != nil {
		err = json.Unmarshal(data, &record)
	}
	return record, err
}

func put[T any](space *storage.Space, key string, record T) error {
	data, err := json.Marshal(record)
	space.Put(key, data)
	return err
}

func list[T any](space *storage.Space, prefix string) ([]T, error) {
	var records []T
	for _, data := range space.Scan(prefix) {
		var record T
		if err := json.Unmarshal(data, &record); err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}
