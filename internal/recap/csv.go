package recap

import (
	"bufio"
	"encoding/csv"
	"strconv"
	"strings"
	"time"

	"rollbot/internal/journal"
	"rollbot/rounds"
)

var csvColumns = []string{
	"entry", "time", "game", "nick", "character", "kind", "what", "targets", "with",
	"dice", "working", "total", "needed", "outcome", "sources", "override", "undone", "secret",
}

// writeCSV writes a row for each roll.
func writeCSV(w *bufio.Writer, r *reader) {
	out := csv.NewWriter(w)
	r.fail(out.Write(csvColumns))
	r.replay("writing", listener{entry: func(rec record) {
		for _, e := range rollsOf(rec) {
			r.fail(out.Write(csvRow(rec, e)))
		}
	}})
	out.Flush()
}

// rollsOf returns an entry's events that have dice. If it drew dice that no
// event tells of, as a refused command may, it makes an event of each run of them.
func rollsOf(entry record) (rolls []rounds.Event) {
	for _, e := range entry.events {
		if e.Roll != nil && strings.Contains(e.Roll.Dice, "d") {
			rolls = append(rolls, e.Event)
		}
	}
	if len(rolls) > 0 {
		return rolls
	}
	for rest := entry.Draws; len(rest) > 0; {
		first, roll := rest[0], &rounds.Roll{}
		var faces []string
		alike := func(d journal.Draw) bool {
			return d.Purpose == first.Purpose && d.Sides == first.Sides && d.Person == first.Person
		}
		for ; len(rest) > 0 && alike(rest[0]); rest = rest[1:] {
			faces, roll.Total = append(faces, strconv.Itoa(rest[0].Face)), roll.Total+int64(rest[0].Face)
		}
		roll.Dice, roll.Working = rounds.Pool(len(faces), first.Sides).String(), strings.Join(faces, ", ")
		e := rounds.Event{Kind: "drawn", Audience: rounds.ToRoom, What: first.Purpose, Roll: roll}
		if first.Person == entry.Person {
			e.Actor = entry.Character
		}
		if first.Private {
			e.Audience = rounds.ToCMs
		}
		rolls = append(rolls, e)
	}
	return rolls
}

func csvRow(entry record, e rounds.Event) []string {
	targets := mapped(e.Targets, nameOf)
	var drawnFrom []string
	for _, draw := range entry.Draws {
		drawnFrom = appendFewUnique(drawnFrom, string(draw.Source))
	}
	var needed string
	if e.Needed != 0 {
		needed = strconv.Itoa(e.Needed)
	}
	return []string{
		strconv.FormatUint(entry.Number, 10), entry.Time.Format(time.RFC3339), entry.Game, escapeCell(entry.Nick),
		escapeCell(e.Actor.Name), string(e.Kind), escapeCell(e.What), escapeCell(strings.Join(targets, ", ")),
		escapeCell(e.With.Name), escapeCell(e.Roll.Dice), escapeCell(e.Roll.Working),
		strconv.FormatInt(e.Roll.Total, 10), needed, escapeCell(e.Outcome), strings.Join(drawnFrom, " "),
		strconv.FormatBool(entry.Override), strconv.FormatBool(entry.undone), strconv.FormatBool(isSecret(e)),
	}
}
