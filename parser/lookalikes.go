package parser

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// plainNotation respells dice that were typed in full-width characters, or with
// a long dash for a minus. It maps one character to one.
func plainNotation(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return text
	}
	runes := []rune(text)
	for i, r := range slices.Backward(runes) {
		plain := asciiFor(r)
		if plain == r {
			continue
		}
		// Before words these are punctuation, and belong to a remark.
		after := string(runes[i+1 : min(len(runes), i+12)])
		if !strings.ContainsRune("-+*/<>=", plain) || operandAtStart.MatchString(after) {
			runes[i] = plain
		}
	}
	return string(runes)
}

// asciiFor returns the character of notation that r stands for, or r.
func asciiFor(r rune) rune {
	if unicode.Is(unicode.Pd, r) {
		return '-'
	}
	narrow := width.LookupRune(r).Narrow()
	if narrow != 0 && narrow <= unicode.MaxASCII && !strings.ContainsRune("[]#", narrow) {
		return narrow
	}
	return r
}

var operandAtStart = regexp.MustCompile(`(?i)^=? ?\(?(d\d|\d+($|d|[^\pL\d]))`)

// Look returns the form in which two names that look alike are equal. It is
// empty for a name that shows as nothing. For plain ASCII it is Fold, so that
// Orc1 and Orcl stay apart.
func Look(name string) string {
	if isPlainASCII(name) {
		return Fold(name)
	}
	const brailleBlank = '\u2800'
	var look strings.Builder
	for _, r := range norm.NFKD.String(name) {
		switch {
		case r <= unicode.MaxASCII:
			look.WriteRune(r)
		case r == brailleBlank:
			look.WriteByte(' ')
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		case unicode.IsUpper(r) && confusables.Skeleton(string(r)) == "l":
			look.WriteByte('I') // Unicode's table has one form for I and l.
		default:
			look.WriteString(confusables.Skeleton(string(r)))
		}
	}
	return Fold(look.String())
}
