package recap

import (
	"bufio"
	"fmt"
	"time"

	"rollbot/internal/journal"
	"rollbot/rounds"
)

// writeText writes an IRC-style log.
func writeText(w *bufio.Writer, r *reader) {
	var day string
	log := func(at time.Time, line string) {
		if today := at.Format("Monday 2 January 2006"); today != day {
			day = today
			fmt.Fprintf(w, "--- %s, %s (%s)\n", printable(r.room.name), day, r.zone)
		}
		fmt.Fprintf(w, "[%s] %s\n", at.Format(time.TimeOnly), printable(line))
	}
	r.replay(func(entry *journal.Entry) {
		for _, line := range logLines(entry) {
			if r.undone.has(entry.Number) {
				line = "(undone) " + line
			}
			log(entry.Time, line)
		}
	}, func(talk journal.Talk) {
		if talk.Action {
			log(talk.Time, "* "+talk.Nick+" "+talk.Text)
		} else {
			log(talk.Time, "<"+talk.Nick+"> "+talk.Text)
		}
	})
}

func logLines(entry *journal.Entry) []string {
	var lines []string
	var mark string
	if entry.Override {
		mark = "(override by " + entry.Nick + ") "
	}
	if entry.Line != "" {
		if entry.Override {
			mark = "(override) "
		}
		lines, mark = append(lines, mark+"<"+entry.Nick+"> "+entry.Line), ""
	}
	for _, reply := range entry.Replies {
		if reply.Audience != rounds.ToRoom {
			mark += "(private) "
		}
		lines, mark = append(lines, mark+"<rollbot> "+reply.Text), ""
	}
	return lines
}
