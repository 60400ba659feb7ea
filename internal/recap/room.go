package recap

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/storage"
)

var errNothingPlayed = errors.New("nothing has been played in this database yet")

// room is a table that has a journal, as it was at one moment.
type room struct {
	storage.Table
	name string
	// first and entries are the numbers of its oldest entry and of its last.
	first, entries uint64
	scenes         []journal.Scene
}

// label names the room among those of several networks.
func (r room) label() string {
	return r.Network + "/" + r.name
}

func readRoom(db *storage.DB, id storage.TableID) (r room, err error) {
	err = db.View(func(tx *storage.Tx) error {
		draft := tx.Draft()
		index := journal.IndexOf(draft, id)
		var errs [4]error
		r.name = printable(index.Room())
		r.Table, errs[0] = tx.Table(id)
		r.entries, errs[1] = tx.LastEntry(id)
		r.first, errs[3] = tx.FirstEntry(id)
		r.scenes, errs[2] = index.Scenes()
		return errors.Join(append(errs[:], draft.Err())...)
	})
	r.scenes = slices.DeleteFunc(r.scenes, func(s journal.Scene) bool { return s.Deleted })
	return r, err
}

// readRooms lists the database's tables. Private messages are nobody's to export.
func readRooms(db *storage.DB) ([]room, error) {
	var tables []storage.Table
	err := db.View(func(tx *storage.Tx) (err error) {
		tables, err = tx.Tables()
		return err
	})
	if err != nil {
		return nil, err
	}
	var rooms []room
	for _, table := range tables {
		if table.Room == "" {
			continue
		}
		r, err := readRoom(db, table.ID)
		if err != nil {
			return nil, err
		}
		if r.entries > 0 {
			rooms = append(rooms, r)
		}
	}
	if rooms == nil {
		return nil, errNothingPlayed
	}
	return rooms, nil
}

func (r room) fights(db *storage.DB) (fights []journal.Fight, err error) {
	err = journal.Read(db, r.ID, func(index journal.Index) error {
		fights, err = index.Fights()
		return err
	})
	if err != nil {
		return nil, err
	}
	return withoutUndone(db, r.ID, fights)
}

// withoutUndone drops the fights whose opening was undone. In an old index those
// are not marked, but an undo is what closed them.
func withoutUndone(db *storage.DB, table storage.TableID, fights []journal.Fight) (_ []journal.Fight, err error) {
	fights = slices.DeleteFunc(fights, func(fight journal.Fight) bool {
		if fight.Undone || fight.Last == 0 {
			return fight.Undone
		}
		for closing, readErr := range journal.Backward(db, table, fight.Last, fight.Last) {
			err = cmp.Or(err, readErr)
			return readErr == nil && closing.Struck != nil
		}
		return false
	})
	return fights, err
}

// findRoom returns the room that a name or a label stands for. The name may be
// empty if there is only one.
func findRoom(rooms []room, name string) (room, error) {
	typed := parser.Fold(name)
	matches := slices.DeleteFunc(slices.Clone(rooms), func(r room) bool {
		spellings := []string{parser.Fold(r.name), parser.Fold(r.label()), parser.Fold(strings.TrimLeft(r.name, "#"))}
		return name != "" && !slices.Contains(spellings, typed)
	})
	switch len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		return room{}, fmt.Errorf("there is no room %s; there is %s", parser.Quote(name), labels(rooms))
	default:
		return room{}, fmt.Errorf("choose a room with --room: %s", labels(matches))
	}
}

func labels(rooms []room) string {
	names := make([]string, len(rooms))
	for i, room := range rooms {
		names[i] = room.label()
	}
	return strings.Join(names, ", ")
}

// contents lists what there is to export from the room.
func (r room) contents(db *storage.DB, zone *time.Location) (string, error) {
	const stamp = "2006-01-02 15:04 MST"
	state := func(since time.Time, last uint64) string {
		if last == 0 {
			return since.In(zone).Format(stamp) + ", open"
		}
		return since.In(zone).Format(stamp) + ", over"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %d in the journal\n", r.label(), r.entries-r.first+1)
	for _, scene := range r.scenes {
		fmt.Fprintf(&text, "  %s: %s, started %s\n", scene.Name(), scene.Game, state(scene.Started, scene.Last))
	}
	fights, err := r.fights(db)
	for _, fight := range fights {
		fmt.Fprintf(&text, "  fight %d: %s, opened %s\n", fight.Number, fight.Game, state(fight.Opened, fight.Last))
	}
	return text.String(), err
}
