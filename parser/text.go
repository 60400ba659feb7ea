// Package parser turns what people type into values: command lines, words,
// numbers, durations and dice notation. It forgives whatever can be forgiven
// without guessing.
package parser

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// colourCode matches IRC's codes for colours, by number and in hex, and a terminal's.
var colourCode = regexp.MustCompile(`^(\x03\d\d?(,\d\d?)?|\x04[[:xdigit:]]{6}(,[[:xdigit:]]{6})?|\x1b\[[\d;]*m?)`)

// Clean removes what chat clients add to text: colour and style codes, smart
// quotes, odd spaces and invisible characters. The result holds no control
// character, and single spaces only between words.
func Clean(text string) string {
	if isPlainASCII(text) {
		return text
	}
	var out []rune
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r < ' ' {
			size = max(size, len(colourCode.FindString(text)))
		}
		text = text[size:]
		switch {
		case unicode.IsSpace(r):
			out = append(out, ' ')
		case strings.ContainsRune("“”„‟«»", r):
			out = append(out, '"')
		case strings.ContainsRune("‘’‚‛", r):
			out = append(out, '\'')
		case (r == '\u200c' || r == '\u200d') && len(out) > 0 && out[len(out)-1] > unicode.MaxLatin1:
			out = append(out, r) // Joiners shape Persian words and emoji.
		case !unicode.IsControl(r) && !unicode.Is(unicode.Cf, r):
			out = append(out, r)
		}
	}
	return norm.NFC.String(strings.Join(strings.Fields(string(out)), " "))
}

func isPlainASCII(text string) bool {
	for i := range len(text) {
		c := text[i]
		if c < ' ' || c > '~' || c == ' ' && (i == 0 || i == len(text)-1 || text[i-1] == ' ') {
			return false
		}
	}
	return true
}

// Fold returns the form in which two spellings of a name are equal.
func Fold(name string) string {
	if isPlainASCII(name) {
		return strings.ToLower(name)
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, Clean(name))
	return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(visible)))
}

// Shorten cuts text to at most limit bytes, and marks the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := max(0, limit-len("…"))
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// Quote returns typed text as an error message repeats it.
func Quote(text string) string {
	return `"` + Shorten(text, 60) + `"`
}

// Nearest returns the candidate that is the fewest typos from word, and how
// many. A typo adds, drops or changes a letter, or swaps two. The first of
// equals wins.
func Nearest(word string, candidates []string) (nearest string, typos int) {
	word, typos = Shorten(Fold(word), 64), 1<<30
	for _, candidate := range candidates {
		if n := edlib.OSADamerauLevenshteinDistance(word, Fold(candidate)); n < typos {
			nearest, typos = candidate, n
		}
	}
	return nearest, typos
}
