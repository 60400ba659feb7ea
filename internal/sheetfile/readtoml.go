package sheetfile

import (
	"fmt"
	"io"
	"strings"

	"rollbot/internal/document"
	"rollbot/parser"
)

// ReadTOML parses TOML whatever the file is called, as powers.ReadPack must.
func ReadTOML(file string, r io.Reader) (Pack, error) {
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
	sheet := Sheet{Kind: table.Key, place: tablePlace{table}}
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

type tablePlace struct {
	table *document.Node
}

func (p tablePlace) fault(key string, err error) error {
	for _, n := range p.table.Keys {
		if n.Key == key && !n.IsTable {
			return n.Errorf("%w", err)
		}
	}
	return p.table.Errorf("%w", err)
}
