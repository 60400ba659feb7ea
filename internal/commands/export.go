package commands

import (
	"strconv"

	"rollbot/internal/sheetfile"
	"rollbot/parser"
	"rollbot/rounds"
)

// Export returns all the sheets of a game as a pack, with the table's own kinds
// and fields. It leaves out what lies about with no holder, which no pack can make.
func Export(t *rounds.Table) sheetfile.Pack {
	t.Secrets = true
	pack := sheetfile.Pack{Game: t.Game.Name}
	for _, own := range t.Schema().Kinds {
		row := sheetfile.Sheet{Kind: kindRow, Name: own.Name}
		if own.Cost > 0 {
			row.Values = []parser.Assignment{{Key: "cost", Value: strconv.Itoa(own.Cost)}}
		}
		if !own.Removed {
			pack.Sheets = append(pack.Sheets, row)
		}
	}
	for _, own := range t.Schema().Fields {
		row := sheetfile.Sheet{Kind: fieldRow, Name: own.Name, Values: []parser.Assignment{{Key: "for", Value: own.Kind}}}
		if own.Number {
			row.Values = append(row.Values, parser.Assignment{Key: "number", Value: "yes"})
		}
		if own.CM {
			row.Values = append(row.Values, parser.Assignment{Key: "cm", Value: "yes"})
		}
		pack.Sheets = append(pack.Sheets, row)
	}
	// Characters come last, since their fields may name the others.
	for _, playable := range []bool{false, true} {
		for _, kind := range t.Kinds() {
			if kind.Playable != playable || kind.HeldBy != nil && !kind.Loose {
				continue
			}
			for _, record := range t.All(kind.Name) {
				if record.Head().Holder == 0 {
					pack.Sheets = append(pack.Sheets, capture(t, record))
				}
			}
		}
	}
	return pack
}
