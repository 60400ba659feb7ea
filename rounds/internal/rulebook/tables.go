package rulebook

import (
	"cmp"
	"encoding/csv"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/document"
	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/parser"
)

var (
	chartRange = regexp.MustCompile(`^(-?\d{1,10}) ?(?:(\+)|- ?(-?\d{1,10}))? ?= ?([-+]?\d*\.?\d+)(?:$|[ ,;]+)`)
	dashes     = strings.NewReplacer("–", "-", "—", "-", "−", "-")
)

func (r *reader) readCharts() {
	const mostRanges = 1000
	for _, n := range r.section("charts") {
		if !r.claim(n, n.Key, "chart") {
			continue
		}
		r.charts[n.Key] = r.chart(n)
		if len(r.charts[n.Key]) > mostRanges {
			r.faultf(n, "has over %d ranges; join those that have one value", mostRanges)
		}
	}
}

func (r *reader) chart(n *document.Node) formula.Chart {
	chart := formula.Chart{}
	for rest := dashes.Replace(parser.Clean(strings.Join(n.Values, " "))); rest != "" || len(chart) == 0; {
		match := chartRange.FindStringSubmatch(rest)
		if match == nil {
			word, _, _ := strings.Cut(rest, " ")
			r.faultf(n, `cannot read %s; write ranges of whole numbers with their values, as in "15-19=1 20=2 21+=3"`, parser.Quote(word))
			break
		}
		// The pattern has only what reads as a number.
		from, _ := strconv.Atoi(match[1])
		to, _ := strconv.Atoi(cmp.Or(match[3], match[1]))
		if match[2] != "" {
			to = math.MaxInt
		}
		value, err := formula.ParseNumber(match[4])
		if err != nil {
			r.faultf(n, "%s %v", match[4], err)
		} else if from > to {
			r.faultf(n, "%d-%d runs backward; write %[2]d-%[1]d", from, to)
		}
		chart, rest = append(chart, formula.Range{From: from, To: to, Value: value}), rest[len(match[0]):]
	}
	return chart
}

// gridRow is a row's cells, and where it stands.
type gridRow struct {
	at    *document.Node
	cells []string
}

func (r *reader) readGrid() {
	n := child(r.root, "grid")
	if !r.onlyTogether(n) {
		return
	}
	rows := r.gridRows(n)
	if len(rows) == 0 || len(rows[0].cells) < 2 && len(r.Moves) > 1 {
		r.faultf(n, `takes a table with commas or tabs between """ and """, whose first row is such as ,Rock,Paper`)
		return
	}
	// The corner may hold anything, or have been trimmed away with its tab.
	head := rows[0].cells
	if r.baseCalled(head[0]) == "" || len(head) > len(r.bases()) {
		head = head[1:]
	}
	columns := r.gridMoves(lists.Map(head, func(cell string) gridRow { return gridRow{rows[0].at, []string{cell}} }), n, "column")
	owns := r.gridMoves(rows[1:], n, "row")
	r.Grid = map[[2]string]formula.Number{}
	for i, row := range rows[1:] {
		if len(row.cells)-1 > len(columns) {
			r.faultf(row.at, "this row has %d cells after its name, and there are %d columns", len(row.cells)-1, len(columns))
			continue
		}
		for j, cell := range row.cells[1:] {
			value, err := formula.ParseNumber(cmp.Or(dashes.Replace(cell), "0"))
			if r.Grid[[2]string{owns[i], columns[j]}] = value; err != nil {
				r.faultf(row.at, "the cell %s %v; leave it empty for 0", parser.Quote(cell), err)
			}
		}
	}
	if r.Blocks[OnClash] == nil {
		r.Notes = append(r.Notes, `Nothing reads the grid. Under [when], a line such as clash = "points += result" would.`)
	}
}

// gridRows returns the rows that are not empty, each without the empty cells at its end.
func (r *reader) gridRows(n *document.Node) (rows []gridRow) {
	text, at := strings.Join(n.Values, "\n"), n
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	for line := range strings.Lines(text) {
		cells := csv.NewReader(strings.NewReader(line))
		cells.LazyQuotes = true
		if strings.Contains(text, "\t") && !strings.Contains(first, ",") {
			cells.Comma = '\t'
		}
		row, _ := cells.Read() // With lazy quotes, only an empty line fails.
		row = lists.Map(row, parser.Clean)
		for len(row) > 0 && row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		if len(row) > 0 && !strings.HasPrefix(row[0], "#") {
			at = r.lineWithin(at, line)
			rows = append(rows, gridRow{at, row})
		}
	}
	return rows
}

// gridMoves returns the move that each row or column is for.
func (r *reader) gridMoves(named []gridRow, grid *document.Node, what string) (bases []string) {
	for _, row := range named {
		base := r.baseCalled(row.cells[0])
		if base == "" {
			r.faultf(row.at, "a %s is for %s, which is no move. %s", what, parser.Quote(row.cells[0]), suggestion(row.cells[0], r.bases()))
		} else if slices.Contains(bases, base) {
			r.faultf(row.at, "%s has a %s already", base, what)
		}
		bases = append(bases, base)
	}
	for _, base := range r.bases() {
		if !slices.Contains(bases, base) && !slices.Contains(bases, "") {
			r.faultf(grid, "has no %s for %s; add one, even if it is empty", what, base)
		}
	}
	return bases
}
