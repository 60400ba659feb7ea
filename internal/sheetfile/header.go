package sheetfile

import (
	"fmt"
	"slices"

	"rollbot/parser"
)

// header says what each column of a file holds.
type header struct {
	file string
	// titles are as they were typed. A column with no title has an empty key.
	titles []string
	keys   []string
}

func readHeader(file string, r row) (*header, error) {
	h := &header{file: file, titles: r.cells, keys: keysOf(r)}
	columns := map[string]int{}
	for i, key := range h.keys {
		first, taken := columns[key]
		if taken && key != "" {
			return nil, h.fault(r.number, i, fmt.Errorf("is the same as column %s; rename or delete one of them", columnName(first)))
		}
		columns[key] = i
	}
	return h, nil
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

func (h *header) fault(row, column int, err error) error {
	title := ""
	if column < len(h.titles) && h.titles[column] != "" {
		title = " (" + parser.Shorten(h.titles[column], 60) + ")"
	}
	return fmt.Errorf("%s: row %d, column %s%s: %w", h.file, row, columnName(column), title, err)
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

func (p rowPlace) fault(key string, err error) error {
	column := slices.Index(p.header.keys, key)
	if key == "" || column < 0 {
		return fmt.Errorf("%s: row %d: %w", p.header.file, p.row, err)
	}
	return p.header.fault(p.row, column, err)
}
