package powers

import (
	"fmt"
	"io"
	"strings"

	"rollbot/internal/document"
	"rollbot/parser"
)

// Pack is a TOML file of sheets: a list of //new commands in another form. Each
// kind and field is left to be checked by whoever makes the sheets.
type Pack struct {
	// Game is empty if the pack does not say which it is for.
	Game  string
	About string
	// Sheets are in the order of the file.
	Sheets []Sheet
}

// Sheet is one sheet to be made.
type Sheet struct {
	Kind   string
	Name   string
	Values []parser.Assignment
	// Holds are the sheets to be made for this one.
	Holds []Sheet

	table *document.Node
}

// ReadPack parses a pack. A fault names the file, the line and the key.
func ReadPack(file string, r io.Reader) (Pack, error) {
	root, err := document.Read(file, r)
	if err != nil {
		return Pack{}, err
	}
	var pack Pack
	for _, n := range root.Keys {
		switch {
		case n.IsTable:
			pack.Sheets, err = appendSheet(pack.Sheets, n)
		case n.Key == "game":
			pack.Game = parser.Fold(text(n))
		case n.Key == "about":
			pack.About = text(n)
		default:
			err = n.Errorf("stands outside any sheet; only game and about may, and a sheet starts with a line such as [[npc]]")
		}
		if err != nil {
			return Pack{}, err
		}
	}
	if pack.Sheets == nil {
		return Pack{}, fmt.Errorf("%s: holds no sheets; each starts with a line such as [[npc]]", file)
	}
	return pack, nil
}

func appendSheet(sheets []Sheet, table *document.Node) ([]Sheet, error) {
	sheet := Sheet{Kind: table.Key, table: table}
	for _, n := range table.Keys {
		var err error
		switch value := text(n); {
		case n.IsTable:
			sheet.Holds, err = appendSheet(sheet.Holds, n)
		case value == "":
			err = n.Errorf("is empty; give a value, or leave the key out")
		case n.Key == "name":
			sheet.Name = value
		default:
			sheet.Values = append(sheet.Values, parser.Assignment{Key: n.Key, Value: value})
		}
		if err != nil {
			return nil, err
		}
	}
	if sheet.Name == "" {
		return nil, table.Errorf(`has no name; under each [[KIND]] line, write name = "…"`)
	}
	return append(sheets, sheet), nil
}

// text gives a value as it would be typed in chat.
func text(n *document.Node) string {
	return parser.Clean(strings.Join(n.Values, ", "))
}

// Fault places an error at one of the sheet's keys, or at its first line if it
// has no such key.
func (s Sheet) Fault(key string, err error) error {
	for _, n := range s.table.Keys {
		if n.Key == key && !n.IsTable {
			return n.Errorf("%w", err)
		}
	}
	return s.table.Errorf("%w", err)
}
