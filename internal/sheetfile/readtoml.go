package sheetfile

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"rollbot/internal/document"
	"rollbot/parser"
)

// ReadTOML parses TOML whatever the file is called, as powers.ReadPack must.
func ReadTOML(file string, r io.Reader) (Pack, error) {
	return strictly(readTOML(file, r))
}

var (
	errOutside = errors.New("stands outside any sheet; only game and about may, " +
		"and a sheet starts with a line such as [[npc]]")
	errEmpty   = errors.New("is empty; give a value, or leave the key out")
	errUnnamed = errors.New(`has no name; under each [[KIND]] line, write name = "…"`)
)

func readTOML(file string, r io.Reader) (Pack, error) {
	root, err := document.Read(file, r)
	if err != nil {
		return Pack{}, err
	}
	var pack Pack
	for _, n := range root.Keys {
		switch {
		case len(pack.Sheets) >= maxSheets:
			return Pack{}, tooManySheets(file)
		case n.IsTable:
			pack.Sheets = append(pack.Sheets, readTable(n))
		case n.Key == "game":
			pack.Game = parser.Fold(text(n))
		case n.Key == "about":
			pack.About = text(n)
		default:
			pack.Faults = append(pack.Faults, faultAt(n, errOutside))
		}
	}
	if pack.Sheets == nil && pack.Faults == nil {
		return Pack{}, fmt.Errorf("%s: holds no sheets; each starts with a line such as [[npc]]", file)
	}
	return pack, nil
}

func readTable(table *document.Node) Sheet {
	sheet := Sheet{Kind: table.Key, place: tablePlace{table}}
	for _, n := range table.Keys {
		switch value := text(n); {
		case n.IsTable:
			sheet.Holds = append(sheet.Holds, readTable(n))
		case value == "":
			sheet.doubt(n.Key, errEmpty)
		case n.Key == "name":
			sheet.Name = value
		default:
			sheet.Values = append(sheet.Values, parser.Assignment{Key: n.Key, Value: value})
		}
	}
	if sheet.Name == "" {
		sheet.doubt("name", errUnnamed)
	}
	return sheet
}

// text gives a value as it would be typed in chat.
func text(n *document.Node) string {
	return parser.Clean(strings.Join(n.Values, ", "))
}

type tablePlace struct {
	table *document.Node
}

func (p tablePlace) fault(key string, err error) Fault {
	for _, n := range p.table.Keys {
		if n.Key == key && !n.IsTable {
			return faultAt(n, err)
		}
	}
	return faultAt(p.table, err)
}

func faultAt(n *document.Node, err error) Fault {
	return Fault{Err: err, file: n.File, line: n.Line, column: parser.Shorten(n.Key, 60)}
}
