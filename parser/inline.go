package parser

import (
	"regexp"
	"strings"
)

// Inline is dice in double brackets, within other text.
type Inline struct {
	// Start and End take in the brackets, and Text does not.
	Start, End int
	Text       string
}

var holdsDie = regexp.MustCompile(`(?i)(^|[^\pL\d]|\dx)(\d+d([\d%f])|d[\d%]|df\b)|-dice\d|-sides\d`)

// InlineDice finds the dice in cleaned text. Other uses of double brackets,
// such as [[Main Page]] and [[1]], are passed over.
func InlineDice(text string, macros Macros) []Inline {
	var found []Inline
	for from := 0; ; {
		start := strings.Index(text[from:], "[[")
		if start < 0 {
			return found
		}
		start += from
		from = start + 1
		end := closingBrackets(text, start+2)
		if end < 0 {
			continue
		}
		inner := strings.TrimSpace(text[start+2 : end])
		g := grammar{scanner: scanner{text: inner}, macros: macros}
		if inner != "" && g.startsExpression() && (holdsDie.MatchString(inner) || usesMacro(inner, macros)) {
			from = end + 2
			found = append(found, Inline{start, from, inner})
		}
	}
}

// closingBrackets returns where "]]" stands, past any label such as the one in
// [[1d8[fire]]], or -1.
func closingBrackets(text string, from int) int {
	inLabel := false
	for i := from; i < len(text)-1; i++ {
		switch {
		case text[i] == '[' && inLabel:
			return -1
		case text[i] == '[':
			inLabel = true
		case text[i] == ']' && inLabel:
			inLabel = false
		case text[i] == ']' && text[i+1] == ']':
			return i
		}
	}
	return -1
}

func usesMacro(text string, macros Macros) bool {
	if macros == nil {
		return false
	}
	used := false
	g := grammar{scanner: scanner{text: text}, macros: func(name string) (string, bool) {
		dice, ok := macros(name)
		used = used || ok
		return dice, ok
	}}
	g.whole()
	return used
}
