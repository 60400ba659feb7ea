package sheetfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"rollbot/internal/textfile"
	"rollbot/parser"
)

var (
	errQuoting     = errors.New(`has a quote (") out of place or never closed; put the whole cell in quotes, and double each quote within it`)
	errOtherHeader = errors.New("starts a header unlike the first; keep one header for all rows, or put ' before the word if it is a value")
	errNoName      = errors.New("has no name; give it one, or delete the row")
	errTotal       = errors.New("looks like a row of totals; delete it, or give it a kind if it is a sheet")
	errNoKind      = errors.New("has no kind; give one, such as npc, in a column headed kind")
)

var totalLabel = regexp.MustCompile(`(?i)^((sub|grand )?totals?|sum|average):?$`)

func readCSV(file string, r io.Reader, kind string) (Pack, error) {
	text, err := textfile.Read(r)
	if err != nil {
		return Pack{}, fmt.Errorf("%s: %w", file, err)
	}
	text, separator := findSeparator(text)
	if separator == 0 {
		return Pack{}, fmt.Errorf("%s: has no header; above the sheets, put a row such as kind,name,hp in which one cell is name", file)
	}
	var pack Pack
	h := &header{file: file}
	for r, err := range rows(text, separator, false) {
		switch {
		case err != nil:
			err = h.fault(r.number, len(r.cells), errQuoting)
		case h.keys == nil && !r.isHeader():
			// It is a title.
		case h.keys == nil:
			h, err = readHeader(file, r)
		case !r.isHeader():
			var sheet Sheet
			sheet, err = readRow(h, r, kind)
			pack.Sheets = append(pack.Sheets, sheet)
		case !slices.Equal(keysOf(r), h.keys):
			// The rows under it would be read into the wrong fields.
			err = h.fault(r.number, slices.IndexFunc(r.cells, isNameHeader), errOtherHeader)
		}
		if err != nil {
			return Pack{}, err
		}
	}
	if pack.Sheets == nil {
		return Pack{}, fmt.Errorf("%s: has no rows under its header; add one for each sheet", file)
	}
	return pack, nil
}

func readRow(h *header, r row, kind string) (Sheet, error) {
	sheet := Sheet{place: rowPlace{h, r.number}}
	for i, cell := range r.cells {
		if cell == "" {
			continue
		}
		if i >= len(h.keys) || h.keys[i] == "" {
			return Sheet{}, h.fault(r.number, i, fmt.Errorf("%s stands under no header; give the column one, or put quotes around a cell that was split", parser.Quote(cell)))
		}
		err := sheet.set(h.keys[i], cell)
		if err != nil {
			return Sheet{}, h.fault(r.number, i, err)
		}
	}
	if sheet.Name == "" {
		return Sheet{}, sheet.Fault("name", errNoName)
	}
	if sheet.Kind == "" && totalLabel.MatchString(sheet.Name) {
		return Sheet{}, sheet.Fault("name", errTotal)
	}
	sheet.Kind = cmp.Or(sheet.Kind, keyOf(kind))
	if sheet.Kind == "" {
		return Sheet{}, sheet.Fault("kind", errNoKind)
	}
	return sheet, nil
}

func (s *Sheet) set(key, cell string) error {
	read := cellValue
	if key == "kind" || key == "name" || key == "for" {
		read = cellText
	}
	text, err := read(cell)
	if err != nil {
		return err
	}
	switch key {
	case "kind":
		s.Kind = keyOf(text)
	case "name":
		s.Name = text
	default:
		s.Values = append(s.Values, parser.Assignment{Key: key, Value: text})
	}
	return nil
}
