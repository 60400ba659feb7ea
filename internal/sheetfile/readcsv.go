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
	errOtherHeader = errors.New("starts a header unlike the first; keep one header for all rows, or put ' before the word if it is a value")
	errNoName      = errors.New("has no name; give it one, or delete the row")
	errTotal       = errors.New("looks like a row of totals; delete it, or give it a kind if it is a sheet")
	errNoKind      = errors.New("has no kind; give one, such as npc, in a column headed kind or for the whole file")
)

var totalLabel = regexp.MustCompile(`(?i)^((sub|grand )?totals?|sum|average):?$`)

func (l Layout) readCSV(file string, r io.Reader) (pack Pack, err error) {
	renamings, err := parseRenamings(l.Columns)
	if err != nil {
		return Pack{}, err
	}
	text, err := textfile.Read(r)
	if err != nil {
		return Pack{}, fmt.Errorf("%s: %w", file, err)
	}
	nameTitle := renamings.nameTitle()
	text, separator, err := findSeparator(text, nameTitle)
	if err != nil {
		return Pack{}, fmt.Errorf("%s: %w", file, err)
	}
	h := &header{file: file}
	for r, err := range rows(text, separator, false) {
		switch nameAt := r.find(nameTitle); {
		case len(pack.Sheets)+len(pack.Faults) >= maxSheets:
			return Pack{}, tooManySheets(file)
		case err != nil:
			pack.Faults = append(pack.Faults, h.fault(r.number, len(r.cells), err))
		case h.keys == nil && nameAt < 0:
			// It is a title.
		case h.keys == nil:
			if err := h.read(r, renamings, &pack); err != nil {
				return Pack{}, err
			}
		case nameAt < 0:
			pack.Sheets = append(pack.Sheets, readRow(h, r, l.Kind))
		case !slices.Equal(keysOf(r), h.titled):
			// The rows under it would be read into the wrong fields.
			pack.Faults = append(pack.Faults, h.fault(r.number, nameAt, errOtherHeader))
			return pack, nil
		}
	}
	if pack.Sheets == nil && pack.Faults == nil {
		return Pack{}, fmt.Errorf("%s: has no rows under its header; add one for each sheet", file)
	}
	return pack, nil
}

func readRow(h *header, r row, kind string) Sheet {
	sheet := Sheet{place: rowPlace{h, r.number}}
	for i, cell := range r.cells {
		if cell == "" || i < len(h.keys) && h.skipped[i] {
			continue
		}
		if i >= len(h.keys) {
			sheet.Doubts = append(sheet.Doubts, Doubt{Err: strayCell{i, cell}})
			break
		}
		if h.titled[i] == "" && h.keys[i] == untitledKey(i) {
			sheet.Doubts = append(sheet.Doubts, Doubt{Key: h.keys[i], Text: cell, Err: strayCell{i, cell}})
		} else if err := sheet.set(h.keys[i], cell); errors.Is(err, errTwoWays) {
			sheet.Doubts = append(sheet.Doubts, Doubt{Key: h.keys[i], Text: cell, Err: err})
		} else if err != nil {
			sheet.Doubts = append(sheet.Doubts, Doubt{Key: h.keys[i], Err: err})
		}
	}
	if sheet.Name == "" {
		sheet.doubt("name", errNoName)
	}
	if sheet.Kind == "" && totalLabel.MatchString(sheet.Name) {
		sheet.doubt("name", errTotal)
	}
	sheet.Kind = cmp.Or(sheet.Kind, keyOf(kind))
	if sheet.Kind == "" {
		sheet.doubt("kind", errNoKind)
	}
	return sheet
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
