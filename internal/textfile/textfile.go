// Package textfile reads text as people's editors and clients write it.
package textfile

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLineBytes is far above any real line, and any file whose lines end in CR alone.
const maxLineBytes = 16 << 20

var errNotText = errors.New("it has zero bytes, so it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8")

// Decode reads a line as UTF-8 or, failing that, as Latin-1 in the form that
// Windows gave it. IRC clients send both, and so the logs that become scripts hold both.
func Decode(raw string) string {
	if utf8.ValidString(raw) {
		return raw
	}
	text, _ := charmap.Windows1252.NewDecoder().String(raw) // Every byte has a meaning.
	return text
}

// IsUnicode reports whether Read takes all of a file for UTF-8 or UTF-16.
func IsUnicode(data []byte) bool {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Neither can fail.
	return utf8.Valid(decoded)
}

// Lines yields the lines of a text, with any kind of line ending. It reads no
// further than it must, so it suits a live pipe.
func Lines(r io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
		scanner.Buffer(nil, maxLineBytes)
		for scanner.Scan() {
			if strings.Contains(scanner.Text(), "\x00") {
				yield("", errNotText)
				return
			}
			for line := range strings.SplitSeq(scanner.Text(), "\r") {
				// Files that were joined together have a byte-order mark inside.
				if !yield(Decode(strings.TrimPrefix(line, "\ufeff")), nil) {
					return
				}
			}
		}
		if err := scanner.Err(); err != nil {
			yield("", err)
		}
	}
}

// Read returns a whole text, as UTF-8 with plain line feeds.
func Read(r io.Reader) (string, error) {
	var text strings.Builder
	for line, err := range Lines(r) {
		if err != nil {
			return "", err
		}
		text.WriteString(line + "\n")
	}
	return text.String(), nil
}
