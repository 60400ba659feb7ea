package sheetfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// MaxFaultLines is how many lines a refusal gives to its faults.
const MaxFaultLines = 50

// Fault is an error at a place in a file.
type Fault struct {
	Err error

	file string
	// line is a row's number if isRow, and 0 for the file as a whole.
	line  int
	isRow bool
	// column is that of a spreadsheet, or a key. It is empty for a whole row.
	column string
	// sheet is the place of the one at fault, if any.
	sheet place
}

func (f Fault) Error() string {
	return f.where([]int{f.line}) + ": " + f.Err.Error()
}

func (f Fault) Unwrap() error {
	return f.Err
}

// where words the place of a fault that is the same on some lines.
func (f Fault) where(lines []int) string {
	if f.line == 0 {
		return strings.TrimSuffix(f.file+": "+f.column, ": ")
	}
	if !f.isRow {
		return fmt.Sprintf("%s:%s: %s", f.file, ranges(lines), f.column)
	}
	noun := "row"
	if len(lines) > 1 {
		noun = "rows"
	}
	return strings.TrimSuffix(fmt.Sprintf("%s: %s %s, %s", f.file, noun, ranges(lines), f.column), ", ")
}

// ranges gives "2–4, 9" for 2, 3, 4 and 9.
func ranges(lines []int) string {
	var parts []string
	for len(lines) > 0 {
		part, last := strconv.Itoa(lines[0]), 0
		for last+1 < len(lines) && lines[last+1] <= lines[last]+1 {
			last++
		}
		if lines[last] > lines[0] {
			part += "–" + strconv.Itoa(lines[last])
		}
		parts, lines = append(parts, part), lines[last+1:]
	}
	return strings.Join(parts, ", ")
}

// Faults is all that is wrong with a file.
type Faults []Fault

func (faults Faults) Error() string {
	return strings.Join(faults.Lines(error.Error, MaxFaultLines), "\n")
}

// Lines words the faults, column by column, with one line for all the rows that
// have the same. Each column gets its share of the most lines, so that one which is
// wrong throughout hides no other.
func (faults Faults) Lines(word func(error) string, most int) []string {
	columns := faults.grouped(word)
	shown, left := make([]int, len(columns)), most
	for before := -1; left != before; {
		before = left
		for i, column := range columns {
			if shown[i] < len(column) && left > 0 {
				shown[i]++
				left--
			}
		}
	}
	var lines []string
	more := len(faults)
	for i, column := range columns {
		for _, same := range column[:shown[i]] {
			lines = append(lines, same.first.where(same.lines)+": "+same.cause)
			more -= len(same.lines)
		}
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf("The list ends here, with %d more to come.", more))
	}
	return lines
}

// sameFault is one cause in one column.
type sameFault struct {
	first Fault
	cause string
	lines []int
}

func (faults Faults) grouped(word func(error) string) (columns [][]*sameFault) {
	type key struct{ column, cause string }
	columnAt, known := map[string]int{}, map[key]*sameFault{}
	byLine := func(a, b Fault) int { return cmp.Compare(a.line, b.line) }
	for _, f := range slices.SortedStableFunc(slices.Values(faults), byLine) {
		if _, met := columnAt[f.column]; !met {
			columnAt[f.column], columns = len(columns), append(columns, nil)
		}
		k := key{f.column, word(f.Err)}
		if known[k] == nil {
			known[k] = &sameFault{first: f, cause: k.cause}
			columns[columnAt[f.column]] = append(columns[columnAt[f.column]], known[k])
		}
		known[k].lines = append(known[k].lines, f.line)
	}
	return columns
}

// Without returns the sheets that have none of the faults, at every depth. What
// a faulty sheet holds goes with it, and dropped counts them all.
func (faults Faults) Without(sheets []Sheet) (sound []Sheet, dropped int) {
	faulty := map[place]bool{}
	for _, f := range faults {
		faulty[f.sheet] = f.sheet != nil
	}
	var filter func(sheets []Sheet, drop bool) []Sheet
	filter = func(sheets []Sheet, drop bool) (kept []Sheet) {
		for _, sheet := range sheets {
			goes := drop || faulty[sheet.place]
			sheet.Holds = filter(sheet.Holds, goes)
			if goes {
				dropped++
			} else {
				kept = append(kept, sheet)
			}
		}
		return kept
	}
	sound = filter(sheets, false)
	return sound, dropped
}
