package recap

import (
	"bufio"
	"fmt"
	"io"
	"time"

	"rollbot/internal/journal"
	"rollbot/rounds"
	"rollbot/storage"
)

// Options say how an export is filtered.
type Options struct {
	Zone *time.Location
	// Secrets includes what only the CMs were told.
	Secrets bool
}

// Text writes a selection as an IRC-style log.
func Text(out io.Writer, db *storage.DB, selection Selection, options Options) error {
	struck, err := struckEntries(db, selection)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(out)
	var day string
	for entry, err := range journal.Entries(db, selection.Room.ID, selection.First) {
		if err != nil {
			return err
		}
		if entry.Number > selection.Last {
			break
		}
		at := entry.Time.In(options.Zone)
		if today := at.Format("Monday 2 January 2006"); today != day {
			day = today
			fmt.Fprintf(w, "--- %s, %s (%s)\n", selection.Room.Name, day, options.Zone)
		}
		margin := at.Format("[15:04:05] ")
		if struck[entry.Number] {
			margin += "(undone) "
		}
		for _, line := range logLines(entry, options.Secrets) {
			if _, err := w.WriteString(margin + line + "\n"); err != nil {
				return err
			}
		}
	}
	return w.Flush()
}

// struckEntries returns the entries that stand undone. An undo can come long
// after the selection ends.
func struckEntries(db *storage.DB, selection Selection) (map[uint64]bool, error) {
	struck := map[uint64]bool{}
	for entry, err := range journal.Entries(db, selection.Room.ID, selection.First) {
		if err != nil {
			return nil, err
		}
		for _, number := range entry.Struck {
			struck[number] = true
		}
		for _, number := range entry.Restored {
			delete(struck, number)
		}
	}
	return struck, nil
}

func logLines(entry *journal.Entry, secrets bool) []string {
	var lines []string
	if entry.Line != "" {
		line := entry.Line
		if entry.Secret && !secrets {
			line = "(withheld)"
		}
		if line = "<" + entry.Nick + "> " + line; entry.Override {
			line = "(override) " + line
		}
		lines = append(lines, line)
	}
	for _, reply := range entry.Replies {
		if reply.Audience == rounds.ToRoom {
			lines = append(lines, "<rollbot> "+reply.Text)
		} else if secrets {
			lines = append(lines, "(private) <rollbot> "+reply.Text)
		}
	}
	return lines
}
