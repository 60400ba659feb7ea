package upkeep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/internal/notes"
	"rollbot/internal/people"
	"rollbot/parser"
	"rollbot/storage"
)

// Table is a room's table, or with no Name a network's private messages.
type Table struct {
	storage.Table
	Name        string
	First, Last uint64
}

// Label names the table among those of all networks.
func (t Table) Label() string {
	return t.Network + "/" + t.Name
}

// entries counts those of its journal.
func (t Table) entries() uint64 {
	return t.Last + 1 - t.First
}

// Tables lists all that a database has, from the oldest.
func Tables(db *storage.DB) (tables []Table, err error) {
	err = read(db, func(tx *storage.Tx, book *notes.Book) error {
		stored, err := tx.Tables()
		for _, t := range stored {
			first, firstErr := tx.FirstEntry(t.ID)
			last, lastErr := tx.LastEntry(t.ID)
			tables = append(tables, Table{t, journal.IndexOf(book.Draft, t.ID).Room(), first, last})
			err = cmp.Or(err, firstErr, lastErr)
		}
		return err
	})
	return tables, err
}

// List writes a line for each room's table.
func List(db *storage.DB, out io.Writer) error {
	tables, err := Tables(db)
	if err != nil {
		return err
	}
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(columns, "TABLE\tENTRIES\tLAST PLAYED") // Flush reports any failure.
	for _, t := range slices.DeleteFunc(tables, func(t Table) bool { return t.Room == "" }) {
		played := "never"
		for entry, err := range journal.Backward(db, t.ID, t.Last, t.Last) {
			if err != nil {
				return err
			}
			played = entry.Time.Format("2006-01-02 15:04 MST")
		}
		_, _ = fmt.Fprintf(columns, "%s\t%d\t%s\n", t.Label(), t.entries(), played)
	}
	return columns.Flush()
}

// cutPlace splits NETWORK/ROOM. A channel's own name may hold a slash.
func cutPlace(typed string) (network, room string) {
	if network, room, cut := strings.Cut(typed, "/"); cut && !strings.HasPrefix(typed, "#") {
		return parser.Fold(network), room
	}
	return "", typed
}

// find returns the table called ROOM or NETWORK/ROOM. It takes no guess, since the table may be deleted.
func find(tables []Table, typed string) (Table, error) {
	network, room := cutPlace(typed)
	found := slices.DeleteFunc(slices.Clone(tables), func(t Table) bool {
		return t.Room == "" || parser.Fold(t.Name) != parser.Fold(room) || network != "" && network != t.Network
	})
	switch len(found) {
	case 0:
		return Table{}, fmt.Errorf("no table is called %s; rollbot tables list shows those there are", parser.Quote(typed))
	case 1:
		return found[0], nil
	}
	return Table{}, fmt.Errorf("%s could be %s or %s; say which", typed, found[0].Label(), found[1].Label())
}

// Delete deletes a table, with its sheets, journal and talk.
func (j Job) Delete(ctx context.Context, typed string) (string, error) {
	tables, err := Tables(j.DB)
	if err != nil {
		return "", err
	}
	t, err := find(tables, typed)
	if err != nil {
		return "", err
	}
	const report = "%s is deleted, with its sheets, its talk and its journal. Entries: %d."
	return fmt.Sprintf(report, t.Label(), t.entries()), j.rewrite(ctx, storage.Edit{Deleted: t.ID})
}

// move is where a table goes.
type move struct {
	from    Table
	network string
	room    chat.Room
}

// Move gives a table to another room. If both places are only "NETWORK/", it gives
// all of a network's tables and people to another. keyOf folds a room's name as its network does.
func (j Job) Move(from, to string, keyOf func(network, name string) string) (string, error) {
	tables, err := Tables(j.DB)
	if err != nil {
		return "", err
	}
	moves, err := planMoves(tables, from, to, keyOf)
	if err != nil {
		return "", err
	}
	var report []string
	for _, m := range moves {
		inTheWay := func(t Table) bool { return t.Network == m.network && t.Room == m.room.Key && t.ID != m.from.ID }
		if taken := slices.IndexFunc(tables, inTheWay); taken >= 0 {
			return "", fmt.Errorf("%s has a table already; move it away, or delete it with rollbot tables delete", tables[taken].Label())
		}
		report = append(report, fmt.Sprintf("%s becomes %s/%s.", m.from.Label(), m.network, m.room.Name))
	}
	oldNetwork, oldRoom := cutPlace(from)
	if oldRoom == "" {
		report = append(report, "The network's people go with its tables.")
	} else if moves[0].network != moves[0].from.Network {
		report = append(report, "Its players are strangers on the other network, until a CM hands their sheets back.")
	}
	if err := j.backUp(); err != nil || j.DryRun {
		return strings.Join(report, "\n"), err
	}
	return strings.Join(report, "\n"), j.Alone(func() error {
		return j.DB.Update(func(tx *storage.Tx) error {
			book := notes.Open(tx, nil)
			if oldRoom == "" {
				people.MoveNetwork(&book, oldNetwork, moves[0].network)
			}
			for _, m := range moves {
				if err := m.apply(tx, &book); err != nil {
					return err
				}
			}
			return book.Save()
		})
	})
}

func (m move) apply(tx *storage.Tx, book *notes.Book) error {
	taken, err := tx.FindTable(m.network, m.room.Key)
	if err == nil && taken != storage.Everywhere && taken != m.from.ID {
		err = fmt.Errorf("%s has just got a table of its own; delete that, and try again", m.room.Name)
	}
	if err != nil {
		return err
	}
	journal.IndexOf(book.Draft, m.from.ID).SetRoom(m.room.Name)
	return tx.MoveTable(m.from.ID, m.network, m.room.Key)
}

func planMoves(tables []Table, from, to string, keyOf func(network, name string) string) (moves []move, err error) {
	oldNetwork, oldRoom := cutPlace(from)
	network, name := cutPlace(parser.Clean(to))
	if oldRoom != "" {
		t, err := find(tables, from)
		network, name = cmp.Or(network, t.Network), cmp.Or(name, t.Name)
		if err == nil && network == t.Network && strings.HasPrefix(t.Name, "#") && !strings.HasPrefix(name, "#") {
			err = fmt.Errorf("%s is no channel; write it as '#%[1]s', in quotes", name)
		}
		return []move{{t, network, chat.Room{Name: name, Key: keyOf(network, name)}}}, err
	}
	if network == "" || name != "" || network == oldNetwork {
		return nil, errors.New("a whole network moves to another, as in: tables move old.example.net/ new.example.net/")
	}
	for _, t := range tables {
		if t.Network == oldNetwork && t.Room != "" {
			moves = append(moves, move{t, network, chat.Room{Name: t.Name, Key: t.Room}})
		}
	}
	if moves == nil {
		return nil, fmt.Errorf("no table is on a network called %s; rollbot tables list shows those there are", parser.Quote(oldNetwork))
	}
	return moves, nil
}
