// Package parser turns what people type into values: command lines, words,
// numbers, durations and dice notation. It forgives whatever can be forgiven
// without guessing.
package parser

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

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
		text = text[size:]
		switch {
		case r == '\x03':
			text = skipColours(text, "0123456789", 1, 2)
		case r == '\x04':
			text = skipColours(text, "0123456789abcdefABCDEF", 6, 6)
		case r == '\x1b' && strings.HasPrefix(text, "["):
			text = strings.TrimPrefix(strings.TrimLeft(text[1:], "0123456789;"), "m")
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

// skipColours drops the "4" or "4,12" after an IRC colour code.
func skipColours(text, digits string, least, most int) string {
	length := func(s string) int {
		if n := min(most, len(s)-len(strings.TrimLeft(s, digits))); n >= least {
			return n
		}
		return 0
	}
	foreground := length(text)
	text = text[foreground:]
	if background, ok := strings.CutPrefix(text, ","); ok && foreground > 0 && length(background) > 0 {
		return background[length(background):]
	}
	return text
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
