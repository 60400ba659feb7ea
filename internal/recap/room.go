package recap

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// room is a table that has a journal, as it was at one moment.
type room struct {
	storage.Table
	library Library
	name    string
	zone    *time.Location
	// oldest and newest are the numbers of its first entry that is kept, and of its last.
	oldest, newest uint64
	scenes         []journal.Scene
}

func (r room) label() string {
	if (people.RoomID{Key: r.Room}).Numbered() {
		return r.Network + "/" + r.name + " (" + r.Room + ")"
	}
	return r.Network + "/" + r.name
}

// readRoom leaves the room's zone to its caller.
func (l Library) readRoom(tx *storage.Tx, id storage.TableID) (room, error) {
	draft := tx.Draft()
	index := journal.IndexOf(draft, id)
	table, tableErr := tx.Table(id)
	oldest, oldestErr := tx.FirstEntry(id)
	newest, newestErr := tx.LastEntry(id)
	scenes, scenesErr := index.Scenes()
	scenes = slices.DeleteFunc(scenes, func(s journal.Scene) bool { return s.Deleted })
	r := room{Table: table, library: l, name: printable(index.Room()), oldest: oldest, newest: newest, scenes: scenes}
	return r, errors.Join(tableErr, oldestErr, newestErr, scenesErr, draft.Err())
}

// readRooms lists the database's tables. Private messages are nobody's to export.
func (l Library) readRooms() (rooms []room, err error) {
	err = l.DB.View(func(tx *storage.Tx) error {
		tables, err := tx.Tables()
		for _, table := range slices.DeleteFunc(tables, func(t storage.Table) bool { return t.Room == "" }) {
			r, readErr := l.readRoom(tx, table.ID)
			err = cmp.Or(err, readErr)
			if r.newest > 0 {
				rooms = append(rooms, r)
			}
		}
		return err
	})
	if err == nil && rooms == nil {
		err = errors.New("nothing has been played in this database yet")
	}
	return rooms, err
}

func (r room) fights() ([]journal.Fight, error) {
	fights, err := journal.Read(r.library.DB, r.ID, journal.Index.Fights)
	if err != nil {
		return nil, err
	}
	return withoutUndone(r.library.DB, r.ID, fights)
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

// chooseRooms returns the room that a request names, which it need not do if there is only one.
// A list may be of several.
func (l Library) chooseRooms(request Request) ([]room, error) {
	rooms, err := l.readRooms()
	if err != nil {
		return nil, err
	}
	typed := parser.Fold(request.Room)
	matches := slices.DeleteFunc(slices.Clone(rooms), func(r room) bool {
		spellings := []string{parser.Fold(r.name), parser.Fold(r.Network + "/" + r.name), parser.Fold(strings.TrimLeft(r.name, "#")), r.Room}
		return request.Room != "" && !slices.Contains(spellings, typed)
	})
	switch listsAll := request.List && request.Room == ""; {
	case len(matches) == 0:
		return nil, fmt.Errorf("there is no room %s; there is %s", parser.Quote(request.Room), labels(rooms))
	case len(matches) > 1 && !listsAll:
		return nil, fmt.Errorf("choose a room with --room: %s", labels(matches))
	}
	for i := range matches {
		if request.Zone == "" {
			matches[i].zone, err = l.Zone(matches[i].ID)
		} else if matches[i].zone, err = parser.Zone(request.Zone); err != nil {
			err = fmt.Errorf("--tz: %w", err)
		}
		if err != nil {
			return nil, err
		}
	}
	return matches, nil
}

func labels(rooms []room) string {
	return rounds.List(mapped(rooms, room.label))
}

// listContents writes what there is to export from some rooms.
func listContents(out io.Writer, rooms []room) error {
	w := bufio.NewWriter(out)
	for _, r := range rooms {
		fights, err := r.fights()
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%s: %d in the journal\n", r.label(), r.newest-r.oldest+1)
		for _, scene := range r.scenes {
			fmt.Fprintf(w, "  %s: %s, started %s\n", scene.Name(), scene.Game, r.state(scene.Started, scene.Last))
		}
		for _, fight := range fights {
			fmt.Fprintf(w, "  fight %d: %s, opened %s\n", fight.Number, fight.Game, r.state(fight.Opened, fight.Last))
		}
	}
	return w.Flush()
}

// state says when a scene or a fight began, and whether it has had its last entry.
func (r room) state(began time.Time, last uint64) string {
	date := began.In(r.zone).Format("2006-01-02 15:04 MST")
	if last == 0 {
		return date + ", open"
	}
	return date + ", over"
}
