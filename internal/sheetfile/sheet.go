// Package sheetfile reads and writes files of sheets, as TOML or CSV. It knows
// no game: each kind and field is left to be checked by whoever makes the sheets.
//
// All text is read and written as it would be typed in chat: see [parser.Clean].
package sheetfile

import (
	"errors"
	"fmt"

	"rollbot/parser"
)

// Pack is a file of sheets: a list of //new commands in another form.
type Pack struct {
	// Game is empty if the pack does not say which it is for, as CSV cannot.
	Game  string `json:"game,omitempty"`
	About string `json:"about,omitempty"`
	// Sheets are in the order of the file.
	Sheets []Sheet `json:"sheets,omitempty"`
}

// Sheet is one sheet to be made.
type Sheet struct {
	Kind   string
	Name   string
	Values []parser.Assignment
	// Holds are the sheets to be made for this one.
	Holds []Sheet

	place place
}

// place is where in a file a sheet was read.
type place interface {
	fault(key string, err error) error
}

// Fault places an error at one of the sheet's keys, or at its first line or its
// row if it has no such key. A sheet that came from no file is named instead.
func (s Sheet) Fault(key string, err error) error {
	switch {
	case s.place != nil:
		return s.place.fault(key, err)
	case key == "":
		return fmt.Errorf("%s %s: %w", s.Kind, parser.Quote(s.Name), err)
	default:
		return fmt.Errorf("%s %s: %s: %w", s.Kind, parser.Quote(s.Name), key, err)
	}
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
