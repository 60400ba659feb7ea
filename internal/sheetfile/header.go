package sheetfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rollbot/parser"
)

const (
	maxColumns = 500
	// leftOut is the key of a column that is not read.
	leftOut = "none"
)

// renaming has a column read under another key.
type renaming struct{ from, to string }

type renamings []renaming

func parseRenamings(typed []string) (all renamings, err error) {
	if len(typed) > maxColumns {
		return nil, fmt.Errorf("at most %d columns can be renamed", maxColumns)
	}
	for _, text := range typed {
		from, to, _ := strings.Cut(text, "=")
		r := renaming{keyOf(parser.Clean(from)), keyOf(parser.Clean(to))}
		if r.from == "" || r.to == "" {
			return nil, fmt.Errorf("%s does not rename a column; write TITLE=FIELD, or TITLE=none", parser.Quote(text))
		}
		all = append(all, r)
	}
	return all, nil
}

// nameTitle returns the key of the cell by which a header is known.
func (all renamings) nameTitle() string {
	if i := slices.IndexFunc(all, func(r renaming) bool { return r.to == "name" }); i >= 0 {
		return all[i].from
	}
	return "name"
}

// header says what each column of a file holds.
type header struct {
	file string
	// titles are as they were typed, and titled holds their keys before any renaming.
	titles, titled []string
	keys           []string
	// skipped is set for each column that is not read.
	skipped []bool
}

// read fills the header in from its row, and adds the row's faults to a pack.
func (h *header) read(r row, all renamings, pack *Pack) error {
	titled := keysOf(r)
	if len(titled) > maxColumns {
		return fmt.Errorf("%s: has %d columns, and the most is %d; delete some", h.file, len(titled), maxColumns)
	}
	h.titles, h.titled = r.cells, titled
	h.keys, h.skipped = slices.Clone(titled), make([]bool, len(titled))
	letters := make([]string, len(titled))
	for i := range titled {
		letters[i] = strings.ToLower(columnName(i))
		if titled[i] == "" {
			h.keys[i] = untitledKey(i)
		}
	}
	for _, rename := range all {
		i := slices.Index(titled, rename.from)
		if i < 0 {
			i = slices.Index(letters, rename.from)
		}
		if i < 0 {
			return fmt.Errorf("%s: has no column %s to rename", h.file, parser.Quote(rename.from))
		}
		h.keys[i], h.skipped[i] = rename.to, rename.to == leftOut
		pack.Renamed = append(pack.Renamed, rename.to)
	}
	for i, key := range h.keys {
		if first := slices.Index(h.keys, key); first < i && !h.skipped[i] {
			h.skipped[i] = true
			same := fmt.Errorf("is the same as column %s; rename or delete one of them", columnName(first))
			pack.Faults = append(pack.Faults, h.fault(r.number, i, same))
		}
	}
	return nil
}

func untitledKey(column int) string {
	return "column_" + strings.ToLower(columnName(column))
}

func keysOf(r row) []string {
	var keys []string
	for _, cell := range r.cells {
		keys = append(keys, keyOf(unguard(cell)))
	}
	for len(keys) > 0 && keys[len(keys)-1] == "" {
		keys = keys[:len(keys)-1]
	}
	return keys
}

// fault is of the whole row if column is below 0.
func (h *header) fault(row, column int, err error) Fault {
	f := Fault{Err: err, file: h.file, line: row, isRow: true}
	if column >= 0 {
		f.column = "column " + columnName(column)
	}
	if column >= 0 && column < len(h.titles) && h.titles[column] != "" {
		f.column += " (" + parser.Shorten(h.titles[column], 60) + ")"
	}
	return f
}

// columnName gives A for 0, and AA for 26.
func columnName(column int) string {
	letter := string(rune('A' + column%26))
	if column < 26 {
		return letter
	}
	return columnName(column/26-1) + letter
}

type rowPlace struct {
	header *header
	row    int
}

func (p rowPlace) fault(key string, err error) Fault {
	column := slices.Index(p.header.keys, key)
	if stray, ok := errors.AsType[strayCell](err); ok {
		column = stray.column
	}
	return p.header.fault(p.row, column, err)
}

// strayCell is the error of a cell in a column with no title.
type strayCell struct {
	column int
	text   string
}

func (s strayCell) Error() string {
	return parser.Quote(s.text) + " stands under no header; give the column one, or put quotes around a cell that was split"
}
