package sheetfile

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"

	"rollbot/parser"
)

// Without it, Excel takes UTF-8 for the computer's own code page.
const byteOrderMark = "\ufeff"

// WriteCSV writes a row for each sheet, and after it those of its Holds. Game
// and About are left out. It writes nothing if a sheet would not read back.
func WriteCSV(w io.Writer, p Pack) error {
	g := grid{keys: []string{"kind", "name", "for"}}
	if err := g.add(p.Sheets, ""); err != nil {
		return err
	}
	header := slices.Clone(g.keys)
	for i := 3; i < len(header); i++ {
		header[i] = guard(header[i])
	}
	records := [][]string{header}
	for _, cells := range g.rows {
		record := make([]string, len(g.keys))
		for i, key := range g.keys {
			record[i] = guard(cells[key])
		}
		records = append(records, record)
	}
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	return csv.NewWriter(w).WriteAll(records)
}

// grid is sheets laid flat, with the keys in order of first use.
type grid struct {
	keys []string
	rows []map[string]string
}

func (g *grid) add(sheets []Sheet, holder string) error {
	for _, sheet := range sheets {
		values, err := sheet.written()
		if err != nil {
			return err
		}
		cells := map[string]string{"kind": sheet.Kind, "name": parser.Clean(sheet.Name), "for": holder}
		for _, v := range values {
			switch {
			case v.Key == "kind":
				return sheet.Fault(v.Key, errors.New("cannot be a field in CSV, where that column is the sheet's kind; use TOML"))
			case v.Key == "for" && holder != "" && v.Value != holder:
				return sheet.Fault(v.Key, errors.New("names another than the sheet's holder, and CSV has one column for both; use TOML"))
			case !slices.Contains(g.keys, v.Key):
				g.keys = append(g.keys, v.Key)
			}
			cells[v.Key] = v.Value
		}
		g.rows = append(g.rows, cells)
		if err := g.add(sheet.Holds, cells["name"]); err != nil {
			return err
		}
	}
	return nil
}
