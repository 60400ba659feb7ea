package sheetfile

import (
	"encoding/csv"
	"errors"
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

// find returns the column of the cell that is a title with this key, or -1.
func (r row) find(key string) int {
	return slices.IndexFunc(r.cells, func(cell string) bool {
		// Most cells are too long to be worth folding.
		return len(cell) <= 4*len(key) && keyOf(cell) == key
	})
}

var fence = regexp.MustCompile("^```\\w*$")

// isBlank counts the fence that comes along when a table is copied from Markdown.
func (r row) isBlank() bool {
	text := strings.Join(r.cells, "")
	return text == "" || fence.MatchString(text)
}

var errQuoting = errors.New(`has a quote (") out of place or never closed; ` +
	`put the whole cell in quotes, and double each quote within it`)

// rows yields the rows that hold anything. With an error come the cells before the faulty one.
func rows(text string, separator rune, lazyQuotes bool) iter.Seq2[row, error] {
	all := tabbedRows(text)
	if separator != '\t' {
		all = quotedRows(text, separator, lazyQuotes)
	}
	return func(yield func(row, error) bool) {
		for r, err := range all {
			for i, cell := range r.cells {
				r.cells[i] = parser.Clean(cell)
			}
			if (err != nil || !r.isBlank()) && !yield(r, err) {
				return
			}
		}
	}
}

func quotedRows(text string, separator rune, lazyQuotes bool) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord = separator, -1
		reader.LazyQuotes, reader.TrimLeadingSpace = lazyQuotes, true
		// A spreadsheet counts an empty line as a row, but not a line break in a cell.
		for breaks := 0; ; {
			cells, err := reader.Read()
			r := row{cells: cells}
			if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
				r.number, err = parseErr.StartLine-breaks, errQuoting
				breaks += parseErr.Line - parseErr.StartLine
			} else if err != nil {
				return // A string has no error but its end.
			} else {
				line, _ := reader.FieldPos(0)
				r.number = line - breaks
				breaks += strings.Count(strings.Join(cells, ""), "\n")
			}
			if !yield(r, err) {
				return
			}
		}
	}
}

var quotedCell = regexp.MustCompile(`^"((?:[^"]|"")*)"[\t\n]`)

// tabbedRows reads rows as a spreadsheet copies them. It quotes a cell that has a
// line break, but may leave a quote in any other as it is, which encoding/csv
// either refuses or takes to run on. The text ends with a line feed.
func tabbedRows(whole string) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		for text, number, widthAbove := whole, 1, 0; text != ""; number++ {
			r := row{number: number}
			for ended := false; !ended; {
				end := strings.IndexAny(text, "\t\n")
				cell := text[:end]
				if strings.HasPrefix(cell, `"`) {
					if match := quotedCell.FindStringSubmatch(text); match != nil {
						cell, end = strings.ReplaceAll(match[1], `""`, `"`), len(match[0])-1
					}
				}
				r.cells, ended, text = append(r.cells, cell), text[end] == '\n', text[end+1:]
			}
			// A quote that opens one cell and the inches that end another would join all between.
			var err error
			joined := slices.IndexFunc(r.cells, func(cell string) bool {
				return strings.Contains(cell, "\t") && (strings.Contains(cell, "\n") || len(r.cells) != widthAbove)
			})
			if joined >= 0 {
				r.cells, err = r.cells[:joined], errQuoting
			} else if len(r.cells) > 1 {
				widthAbove = len(r.cells)
			}
			if !yield(r, err) {
				return
			}
		}
	}
}

var (
	separatorLine = regexp.MustCompile(`(?i)^ *"?sep=([,;\t|])"?[,;\t ]*\n`)

	errBars     = errors.New("has bars (|) between its cells; save it with commas or tabs, or put the line sep=| above it")
	errNoHeader = errors.New("has no header; above the sheets, put a row such as kind,name,hp in which one cell is name, " +
		"or rename the column of names, as in Monster=name")
)

// findSeparator returns the text without its sep= line, which a spreadsheet
// does not show. The separator is the one that gives the earliest header, and
// of those the widest. A header is a row with a cell that is nameTitle.
func findSeparator(text, nameTitle string) (rest string, separator rune, err error) {
	candidates := ",;\t|"
	stated := separatorLine.FindStringSubmatch(text)
	if stated != nil {
		text, candidates = text[len(stated[0]):], stated[1]
	}
	var best row
	for _, candidate := range candidates {
		// Bad quoting is reported later, when its column is known.
		for r, err := range rows(text, candidate, true) {
			if separator != 0 && r.number > best.number {
				break
			}
			if err != nil || r.find(nameTitle) < 0 {
				continue
			}
			if separator == 0 || r.number < best.number || len(r.cells) > len(best.cells) {
				best, separator = r, candidate
			}
			break
		}
	}
	switch {
	case separator == 0:
		err = errNoHeader
	case separator == '|' && stated == nil:
		err = errBars
	}
	return text, separator, err
}
