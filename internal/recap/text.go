package recap

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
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
			fmt.Fprintf(w, "--- %s, %s (%s)\n", printable(r.room.name), day, r.room.zone)
		}
		fmt.Fprintf(w, "[%s] %s\n", at.Format(time.TimeOnly), printable(line))
	}
	r.replay("writing", listener{entry: func(rec record) {
		for _, line := range logLines(rec) {
			if rec.undone {
				line = "(undone) " + line
			}
			log(rec.Time, line)
		}
	}, talk: func(talk remark) {
		if talk.Action {
			log(talk.Time, "* "+talk.Nick+" "+talk.Text)
		} else {
			log(talk.Time, "<"+talk.Nick+"> "+talk.Text)
		}
	}})
}

func logLines(entry record) []string {
	var lines []string
	var mark string
	if entry.bendsRules {
		mark = "(override by " + entry.Nick + ") "
	}
	if entry.Line != "" {
		if entry.bendsRules {
			mark = "(override) "
		}
		lines, mark = append(lines, mark+"<"+entry.Nick+"> "+entry.Line), ""
	}
	// Flavour is no command, so it stays when the command is dropped.
	echoes := func(reply journal.Reply) bool { return strings.Contains(reply.Text, entry.Label) }
	if entry.Line == "" && entry.Label != "" && !slices.ContainsFunc(entry.Replies, echoes) {
		lines = append(lines, "<"+entry.Nick+"> "+entry.Label)
	}
	for _, reply := range entry.Replies {
		if reply.Audience != rounds.ToRoom {
			mark += "(private) "
		}
		lines, mark = append(lines, mark+"<rollbot> "+reply.Text), ""
	}
	return lines
}
