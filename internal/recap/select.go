// Package recap reads the journal back. It prints what was stored, and never
// runs a game's rules.
package recap

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/storage"
)

var errNothingPlayed = errors.New("nothing has been played in this database yet")

// Room is a table that has a journal.
type Room struct {
	storage.Table
	Name    string
	Entries uint64
	Fights  []journal.Fight
}

// Label names the room among those of several networks.
func (r Room) Label() string {
	return r.Network + "/" + r.Name
}

// Rooms lists the database's tables. Private messages are nobody's to export.
func Rooms(db *storage.DB) ([]Room, error) {
	var rooms []Room
	err := db.View(func(tx *storage.Tx) error {
		tables, err := tx.Tables()
		if err != nil {
			return err
		}
		for _, table := range tables {
			if table.Room == "" {
				continue
			}
			draft := tx.Draft()
			index := journal.IndexOf(draft, table.ID)
			room := Room{Table: table, Name: index.Room()}
			if room.Fights, err = index.Fights(); err != nil {
				return err
			}
			if room.Entries, err = tx.LastEntry(table.ID); err != nil {
				return err
			}
			if err := draft.Err(); err != nil {
				return err
			}
			rooms = append(rooms, room)
		}
		return nil
	})
	return rooms, err
}

// FindRoom returns the room that a name or a label stands for. The name may be
// empty if there is only one.
func FindRoom(rooms []Room, name string) (Room, error) {
	typed := parser.Fold(name)
	matches := slices.DeleteFunc(slices.Clone(rooms), func(r Room) bool {
		return name != "" && !slices.Contains([]string{parser.Fold(r.Name), parser.Fold(r.Label()), parser.Fold(strings.TrimLeft(r.Name, "#"))}, typed)
	})
	switch {
	case len(rooms) == 0:
		return Room{}, errNothingPlayed
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) == 0:
		return Room{}, fmt.Errorf("there is no room %s; there is %s", parser.Quote(name), labels(rooms))
	default:
		return Room{}, fmt.Errorf("choose a room with --room: %s", labels(matches))
	}
}

func labels(rooms []Room) string {
	names := make([]string, len(rooms))
	for i, room := range rooms {
		names[i] = room.Label()
	}
	return strings.Join(names, ", ")
}

// Selection is a stretch of one room's journal.
type Selection struct {
	Room        Room
	First, Last uint64
}

// All selects a room's whole journal.
func (r Room) All() Selection {
	return Selection{r, 1, r.Entries}
}

// Fight selects one fight, by its number.
func (r Room) Fight(number int) (Selection, error) {
	i := slices.IndexFunc(r.Fights, func(f journal.Fight) bool { return f.Number == number })
	switch {
	case len(r.Fights) == 0:
		return Selection{}, fmt.Errorf("%s has had no fight", r.Name)
	case i < 0:
		return Selection{}, fmt.Errorf("%s has no fight %d; it has %d to %d", r.Name, number, r.Fights[0].Number, r.Fights[len(r.Fights)-1].Number)
	case r.Fights[i].Last == 0:
		return Selection{r, r.Fights[i].First, r.Entries}, nil
	default:
		return Selection{r, r.Fights[i].First, r.Fights[i].Last}, nil
	}
}

// List writes what there is to export.
func List(out io.Writer, rooms []Room) error {
	var text strings.Builder
	for _, room := range rooms {
		fmt.Fprintf(&text, "%s: %d in the journal\n", room.Label(), room.Entries)
		for _, fight := range room.Fights {
			state := "over"
			if fight.Last == 0 {
				state = "open"
			}
			fmt.Fprintf(&text, "  fight %d: %s, opened %s, %s\n", fight.Number, fight.Game, fight.Opened.Format("2006-01-02 15:04 MST"), state)
		}
	}
	if rooms == nil {
		return errNothingPlayed
	}
	_, err := io.WriteString(out, text.String())
	return err
}
