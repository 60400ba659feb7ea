package chat

import (
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Decode reads bytes from a network as UTF-8 or, failing that, as Latin-1 in
// the form that Windows gave it, with smart quotes in place of control codes.
func Decode(raw string) string {
	if utf8.ValidString(raw) {
		return raw
	}
	text, _ := charmap.Windows1252.NewDecoder().String(raw) // Every byte has a meaning.
	return text
}
