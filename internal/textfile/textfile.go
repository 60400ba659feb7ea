// Package textfile reads text files as people's editors save them.
package textfile

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rollbot/chat"
)

// maxLineBytes is far above any real line, and stops a file that is no text.
const maxLineBytes = 1 << 20

// Lines yields the lines of UTF-8, UTF-16 or Latin-1 text, with any kind of
// line ending. It reads no further than it must, so it suits a live pipe.
func Lines(r io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		scanner := bufio.NewScanner(decoded(bufio.NewReader(r)))
		scanner.Buffer(nil, maxLineBytes)
		scanner.Split(splitAtAnyEnding())
		for scanner.Scan() {
			// Files that were joined together have a byte-order mark inside.
			if !yield(chat.Decode(strings.TrimPrefix(scanner.Text(), "\ufeff")), nil) {
				return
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

func decoded(r *bufio.Reader) io.Reader {
	start, _ := r.Peek(2)
	var order unicode.Endianness
	switch {
	case len(start) < 2:
		return r
	case string(start) == "\xff\xfe" || start[0] != 0 && start[1] == 0:
		order = unicode.LittleEndian
	case string(start) == "\xfe\xff" || start[0] == 0 && start[1] != 0:
		order = unicode.BigEndian
	default:
		return r
	}
	return transform.NewReader(r, unicode.UTF16(order, unicode.UseBOM).NewDecoder())
}

// splitAtAnyEnding ends a line at CR without waiting to see if LF follows.
func splitAtAnyEnding() bufio.SplitFunc {
	afterCR := false
	return func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		if afterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		if length := bytes.IndexAny(data[start:], "\r\n"); length >= 0 {
			end := start + length
			afterCR = data[end] == '\r'
			return end + 1, data[start:end], nil
		}
		if atEOF && len(data) > start {
			return len(data), data[start:], nil
		}
		return 0, nil, nil
	}
}
