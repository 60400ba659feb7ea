package sheetfile

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"rollbot/internal/textfile"
	"rollbot/parser"
)

const (
	maxBytes = 4 << 20
	// maxSheets is well past what a game can hold.
	maxSheets = 20_000
)

var jsonOpening = regexp.MustCompile(`^\x{feff}?\s*(\{\s*"|\[\s*\{|\[\s*\[\s*"[^"\n]*"\s*,)`)

// IsPack tells whether a file in a folder of packs is one.
func IsPack(file string) bool {
	return endsIn(file, ".toml", ".csv")
}

// Read parses CSV if the file's name ends in .csv, .tsv or .txt, and otherwise
// TOML. kind is for the rows of CSV that have none. Any doubt is a fault.
func Read(file string, r io.Reader, kind string) (Pack, error) {
	return strictly(Layout{Kind: kind}.Read(file, r))
}

func strictly(pack Pack, err error) (Pack, error) {
	if err != nil {
		return Pack{}, err
	}
	faults := pack.Faults
	for sheet := range Walk(pack.Sheets) {
		for _, doubt := range sheet.Doubts {
			faults = append(faults, sheet.Fault(doubt.Key, doubt.Err))
		}
	}
	if faults != nil {
		return Pack{}, faults
	}
	return pack, nil
}

// Layout is what someone has said of a spreadsheet's rows and columns.
type Layout struct {
	// Kind is for the rows that have none.
	Kind string
	// Columns are each TITLE=FIELD, where the title may be the column's letter.
	// The field none leaves the column out.
	Columns []string
}

// Read fails only if it can make nothing of a file. The caller must heed the
// pack's Faults, and the Doubts of its sheets.
func (l Layout) Read(file string, r io.Reader) (pack Pack, err error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	switch {
	case err != nil:
		err = fmt.Errorf("%s: %w", file, err)
	case isWorkbook(file, data):
		err = fmt.Errorf("%s: is a workbook; open it in your spreadsheet and save it as CSV", file)
	case endsIn(file, ".json", ".jsonl") || jsonOpening.Match(data):
		err = fmt.Errorf("%s: is JSON, and only CSV and TOML are read; convert it to CSV, with a row for each sheet", file)
	case len(data) > maxBytes:
		err = fmt.Errorf("%s: is larger than %d MiB; split it", file, maxBytes>>20)
	case endsIn(file, ".csv", ".tsv", ".txt"):
		pack, err = l.readCSV(file, bytes.NewReader(data))
	case l.Columns != nil:
		err = fmt.Errorf("%s: is read as TOML, which has no columns to rename", file)
	default:
		pack, err = readTOML(file, bytes.NewReader(data))
	}
	if err == nil && !textfile.IsUnicode(data) {
		pack.Warning = fmt.Sprintf(`%s is not Unicode, so it was read as Windows-1252%s. `+
			`If that is wrong, save it again as UTF-8, which a spreadsheet calls "CSV UTF-8".`, file, sampleOf(pack))
	}
	return pack, err
}

func tooManySheets(file string) error {
	return fmt.Errorf("%s: has more than %d sheets, which no game can hold; split it", file, maxSheets)
}

// sampleOf shows a name that depends on the encoding, or failing that a value.
func sampleOf(pack Pack) string {
	var names, values []string
	for sheet := range Walk(pack.Sheets) {
		names = append(names, sheet.Name)
		for _, value := range sheet.Values {
			values = append(values, value.Value, value.Key)
		}
	}
	for _, text := range slices.Concat(names, values, []string{pack.About}) {
		if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
			return ", which gives " + parser.Quote(text)
		}
	}
	return ""
}

func isWorkbook(file string, data []byte) bool {
	const zip, oldExcel = "PK\x03\x04", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	return endsIn(file, ".xlsx", ".xls", ".ods", ".numbers") ||
		bytes.HasPrefix(data, []byte(zip)) || bytes.HasPrefix(data, []byte(oldExcel))
}

func endsIn(file string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(file)))
}
