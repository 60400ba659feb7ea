package sheetfile

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

const maxBytes = 4 << 20

// IsPack tells whether a file in a folder of packs is one.
func IsPack(file string) bool {
	return endsIn(file, ".toml", ".csv")
}

// Read parses CSV if the file's name ends in .csv, .tsv or .txt, and otherwise
// TOML. kind is for the rows of CSV that have none.
func Read(file string, r io.Reader, kind string) (Pack, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	switch {
	case err != nil:
		return Pack{}, fmt.Errorf("%s: %w", file, err)
	case isWorkbook(file, data):
		return Pack{}, fmt.Errorf("%s: is a workbook; open it in your spreadsheet and save it as CSV", file)
	case len(data) > maxBytes:
		return Pack{}, fmt.Errorf("%s: is larger than %d MiB; split it", file, maxBytes>>20)
	case endsIn(file, ".csv", ".tsv", ".txt"):
		return readCSV(file, bytes.NewReader(data), kind)
	default:
		return ReadTOML(file, bytes.NewReader(data))
	}
}

func isWorkbook(file string, data []byte) bool {
	const zip, oldExcel = "PK\x03\x04", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	return endsIn(file, ".xlsx", ".xls", ".ods", ".numbers") ||
		bytes.HasPrefix(data, []byte(zip)) || bytes.HasPrefix(data, []byte(oldExcel))
}

func endsIn(file string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(file)))
}
