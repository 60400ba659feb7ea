package commands

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rollbot/dice"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

const maxScoreRanges = 40

var scoreRule = rounds.NewSetting(rounds.Rule{
	Name: "score", Default: "off",
	Summary: "Points for ranges of faces, such as 15-19=1 20-24=2 25+=3. A free roll then shows each die's points, and their sum.",
}, parseScoreTable, scoreTable.String)

// scoreTable is empty if rolls are not scored.
type scoreTable []scoreRange

type scoreRange struct {
	low, high, points int
}

var scoreEntry = regexp.MustCompile(`^(\d+) ?(?:[-–−] ?(\d+)|(\+))? ?= ?([-+−]?\d+)(?:[ ,;]+|$)`)

func parseScoreTable(text string) (scoreTable, error) {
	if on, err := parser.Flag(text); err == nil && !on || parser.Fold(text) == rounds.None {
		return nil, nil
	}
	var table scoreTable
	for text != "" {
		match := scoreEntry.FindStringSubmatch(text)
		if match == nil {
			return nil, fmt.Errorf("%s is not a range of faces with its points, such as 15-19=1", parser.Quote(text))
		}
		next, err := parseScoreRange(match)
		switch {
		case err != nil:
			return nil, err
		case slices.ContainsFunc(table, func(r scoreRange) bool { return r.low <= next.high && next.low <= r.high }):
			return nil, fmt.Errorf("%s overlaps an earlier range", next)
		case len(table) == maxScoreRanges:
			return nil, fmt.Errorf("it has at most %d ranges", maxScoreRanges)
		}
		table, text = append(table, next), text[len(match[0]):]
	}
	return table, nil
}

func parseScoreRange(match []string) (scoreRange, error) {
	last := cmp.Or(match[2], match[1])
	if match[3] != "" {
		last = strconv.Itoa(dice.MaxSides)
	}
	low, badLow := parser.Int(match[1], 0, dice.MaxSides)
	high, badHigh := parser.Int(last, low, dice.MaxSides)
	points, badPoints := parser.Int(match[4], -1000, 1000)
	return scoreRange{low, high, points}, cmp.Or(badLow, badHigh, badPoints)
}

func (table scoreTable) String() string {
	if table == nil {
		return "off"
	}
	return strings.Join(lists.Map(table, scoreRange.String), " ")
}

func (r scoreRange) String() string {
	switch r.high {
	case r.low:
		return fmt.Sprintf("%d=%d", r.low, r.points)
	case dice.MaxSides:
		return fmt.Sprintf("%d+=%d", r.low, r.points)
	}
	return fmt.Sprintf("%d-%d=%d", r.low, r.high, r.points)
}

func (table scoreTable) points(face int64) int {
	for _, r := range table {
		if int64(r.low) <= face && face <= int64(r.high) {
			return r.points
		}
	}
	return 0
}

// totalsWidth is the most that show takes with no room for single dice.
func (table scoreTable) totalsWidth(expr dice.Expr) int {
	if table == nil {
		return 0
	}
	return len("; points ") + max(1, expr.Repeats)*len("-10000000, ")
}

// show gives each die's points and their sum, or only the sums if that would
// take more than width bytes.
func (table scoreTable) show(roll dice.Roll, width int) string {
	if table == nil {
		return ""
	}
	var workings, sums []string
	for _, kept := range roll.Kept() {
		sum, each := 0, make([]string, len(kept))
		for i, face := range kept {
			sum += table.points(face)
			each[i] = strconv.Itoa(table.points(face))
		}
		working := strconv.Itoa(sum)
		sums = append(sums, working)
		if len(kept) > 1 {
			working = strings.ReplaceAll(strings.Join(each, "+"), "+-", "-") + " = " + working
		}
		workings = append(workings, working)
	}
	if full := "; points " + strings.Join(workings, ", "); len(full) <= width {
		return full
	}
	return "; points " + strings.Join(sums, ", ")
}
