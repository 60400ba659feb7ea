// Package sheetfile reads and writes files of sheets, as TOML or CSV. It knows
// no game: each kind and field is left to be checked by whoever makes the sheets.
//
// All text is read and written as it would be typed in chat: see [parser.Clean].
package sheetfile

import (
	"errors"
	"iter"
	"slices"

	"rollbot/parser"
)

// Pack is a file of sheets: a list of //new commands in another form.
type Pack struct {
	// Game is empty if the pack does not say which it is for, as CSV cannot.
	Game  string `json:"game,omitempty"`
	About string `json:"about,omitempty"`
	// Sheets are in the order of the file.
	Sheets []Sheet `json:"sheets,omitempty"`

	// Faults are those of the file that are of no one sheet.
	Faults Faults `json:"-"`
	// Warning, if set, is to be shown to whoever gave the file.
	Warning string `json:"-"`
	// Renamed holds the keys that a Layout has given to columns.
	Renamed []string `json:"-"`
}

// Sheet is one sheet to be made.
type Sheet struct {
	Kind   string
	Name   string
	Values []parser.Assignment
	// Holds are the sheets to be made for this one.
	Holds []Sheet
	// Doubts are what could not be read for sure, and so is not among the Values.
	Doubts []Doubt

	place place
}

// Doubt is a fault of a sheet, unless its column is left out.
type Doubt struct {
	// Key is empty for the sheet as a whole.
	Key string
	Err error
	// Text is set if the cell is sound as free text, as 1,100 is.
	Text string
}

// doubt notes a fault of a key that has none yet.
func (s *Sheet) doubt(key string, err error) {
	if !slices.ContainsFunc(s.Doubts, func(d Doubt) bool { return d.Key == key }) {
		s.Doubts = append(s.Doubts, Doubt{Key: key, Err: err})
	}
}

// Walk yields some sheets and all that they hold.
func Walk(sheets []Sheet) iter.Seq[Sheet] {
	return func(yield func(Sheet) bool) {
		for queue := slices.Clone(sheets); len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].Holds...)
		}
	}
}

// place is where in a file a sheet was read.
type place interface {
	fault(key string, err error) Fault
}

// Fault places an error at one of the sheet's keys, or at its first line or its
// row if it has no such key. A sheet that came from no file is named instead.
func (s Sheet) Fault(key string, err error) Fault {
	if s.place == nil {
		return Fault{Err: err, file: s.Kind + " " + parser.Quote(s.Name), column: key}
	}
	f := s.place.fault(key, err)
	f.sheet = s.place
	return f
}

// written returns the values that a file is to hold, or a fault if the sheet
// would not read back as it is. No file holds an empty value.
func (s Sheet) written() ([]parser.Assignment, error) {
	if s.Kind == "" || parser.Clean(s.Name) == "" {
		return nil, s.Fault("", errors.New("needs a kind and a name to be written"))
	}
	var values []parser.Assignment
	taken := map[string]bool{"name": true}
	for _, v := range s.Values {
		v.Value = parser.Clean(v.Value)
		switch {
		case v.Value == "":
			continue
		case v.Key == "" || v.Sign != 0:
			return nil, s.Fault(v.Key, errors.New("cannot be written, since a file holds only key = value"))
		case taken[v.Key]:
			return nil, s.Fault(v.Key, errors.New("is given twice"))
		}
		taken[v.Key] = true
		values = append(values, v)
	}
	return values, nil
}
