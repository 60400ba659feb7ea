package chat

import "rollbot/internal/textfile"

// Decode reads bytes from a network as UTF-8 or, failing that, as Latin-1 in
// the form that Windows gave it, with smart quotes in place of control codes.
func Decode(raw string) string {
	return textfile.Decode(raw)
}
