package recap

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/rounds"
)

// WriteLadder writes a league's standings, and returns a name for them as a file.
func WriteLadder(out io.Writer, format Format, room string, league contract.League) (string, error) {
	rows := append([][]string{contract.RungColumns}, lists.Map(league.Ladder, contract.Rung.Cells)...)
	name, w := "standings"+format.Extensions[0], bufio.NewWriter(out)
	m := markupLayout{markdown, w}
	switch format.Name {
	case "csv":
		return name, csv.NewWriter(out).WriteAll(lists.Map(rows, func(row []string) []string { return lists.Map(row, escapeCell) }))
	case "bbcode":
		m.markup = bbcode
	case "discord":
		m.markup = discord
	case "markdown", "text":
	default:
		return "", fmt.Errorf("standings are written as csv, markdown, bbcode or discord, and not as %s", format.Name)
	}
	m.block(m.mark(m.title, printable(room)+": "+league.Season.Name))
	if m.hasTables {
		rows = lists.Map(rows, func(row []string) []string { return lists.Map(row, m.escape) })
		for _, row := range slices.Insert(rows, 1, strings.Fields("--: --- --: --: --: --: --: ---")) {
			fmt.Fprintf(w, "| %s |\n", strings.Join(row, " | "))
		}
		return name, w.Flush()
	}
	m.list(lists.Map(league.Ladder, func(r contract.Rung) string {
		record := fmt.Sprintf("%s %s, %d: %d won, %d lost, %d drawn", m.escape(fmt.Sprint(r.Place, ".")), m.mark(m.bold, r.Name), r.Rating, r.Wins, r.Losses, r.Draws)
		return strings.TrimSuffix(record+"; "+m.escape(rounds.List(r.Titles)), "; ")
	}))
	return name, w.Flush()
}
