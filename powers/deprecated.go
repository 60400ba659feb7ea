package powers

import (
	"io"

	"rollbot/internal/sheetfile"
	"rollbot/parser"
)

// The types here are not aliases, since a type that moves to another package
// counts as a break of the released API.

// Pack is a TOML file of sheets.
//
// Deprecated: the bot reads packs itself, and a game needs only to supply the files.
type Pack struct {
	// Game is empty if the pack does not say which it is for.
	Game  string
	About string
	// Sheets are in the order of the file.
	Sheets []Sheet
}

// Sheet is one sheet to be made.
//
// Deprecated: see [Pack].
type Sheet struct {
	Kind   string
	Name   string
	Values []parser.Assignment
	// Holds are the sheets to be made for this one.
	Holds []Sheet

	source sheetfile.Sheet
}

// Fault places an error at one of the sheet's keys, or at its first line if it
// has no such key.
func (s Sheet) Fault(key string, err error) error {
	return s.source.Fault(key, err)
}

// ReadPack parses a pack as TOML, whatever the file is called. A fault names
// the file, the line and the key.
//
// Deprecated: see [Pack].
func ReadPack(file string, r io.Reader) (Pack, error) {
	pack, err := sheetfile.ReadTOML(file, r)
	return Pack{Game: pack.Game, About: pack.About, Sheets: adaptSheets(pack.Sheets)}, err
}

func adaptSheets(sources []sheetfile.Sheet) []Sheet {
	var sheets []Sheet
	for _, s := range sources {
		sheets = append(sheets, Sheet{Kind: s.Kind, Name: s.Name, Values: s.Values, Holds: adaptSheets(s.Holds), source: s})
	}
	return sheets
}
