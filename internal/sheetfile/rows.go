package sheetfile

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"rollbot/parser"
)

// row is a row of a spreadsheet, with clean cells.
type row struct {
	number int
	cells  []string
}

func (r row) isHeader() bool {
	return slices.ContainsFunc(r.cells, isNameHeader)
}

var fence = regexp.MustCompile("^```\\w*$")

// isBlank counts the fence that comes along when a table is copied from Markdown.
func (r row) isBlank() bool {
	text := strings.Join(r.cells, "")
	return text == "" || fence.MatchString(text)
}

// rows yields the rows that hold anything. With an error, which ends them, come
// the cells before the faulty one.
func rows(text string, separator rune, lazyQuotes bool) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma = separator
		reader.FieldsPerRecord = -1
		reader.LazyQuotes = lazyQuotes
		// Trimming tabs would swallow empty cells.
		reader.TrimLeadingSpace = separator != '\t'
		// A spreadsheet counts an empty line as a row, but not a line break in a cell.
		breaks := 0
		for {
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				parseErr, ok := errors.AsType[*csv.ParseError](err)
				faulty := row{cells: cells}
				if ok {
					faulty.number = parseErr.StartLine - breaks
				}
				yield(faulty, err)
				return
			}
			line, _ := reader.FieldPos(0)
			r := row{number: line - breaks, cells: cells}
			for i, cell := range cells {
				breaks += strings.Count(cell, "\n")
				cells[i] = parser.Clean(cell)
			}
			if !r.isBlank() && !yield(r, nil) {
				return
			}
		}
	}
}

var separatorLine = regexp.MustCompile(`(?i)^ *"?sep=([,;\t|])"?[,;\t ]*\n`)

// findSeparator returns the text without its sep= line, which a spreadsheet
// does not show. The separator is the one that gives the earliest header, and
// of those the widest; it is 0 if none gives a header.
func findSeparator(text string) (rest string, separator rune) {
	candidates := ",;\t"
	stated := separatorLine.FindStringSubmatch(text)
	if stated != nil {
		text, candidates = text[len(stated[0]):], stated[1]
	}
	var best row
	for _, candidate := range candidates {
		// Bad quoting is reported later, when its column is known.
		for r, err := range rows(text, candidate, true) {
			if err != nil || !r.isHeader() {
				continue
			}
			if separator == 0 || r.number < best.number || r.number == best.number && len(r.cells) > len(best.cells) {
				best, separator = r, candidate
			}
			break
		}
	}
	return text, separator
}
