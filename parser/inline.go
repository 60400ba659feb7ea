package parser

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Inline is dice in double brackets, within other text.
type Inline struct {
	// Start and End take in the brackets, and Text does not.
	Start, End int
	Text       string
}

var (
	holdsDie = regexp.MustCompile(`(?i)(^|[^\pL\d]|\dx)(\d+d([\d%f])|d ?\d|d%|df\b|dice\d)|-sides\d`)
	// plainlyDice does not match the "D750" of a page's title.
	plainlyDice = regexp.MustCompile(`\b(\d+d\d|d\d+ ?[-+] ?\d)`)
)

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
		if isInlineRoll(plainNotation(inner), macros) {
			from = end + 2
			found = append(found, Inline{start, from, inner})
		}
	}
}

// untilClosed matches up to the first "]]" that is past any label, such as the one in [[1d8[fire]]].
var untilClosed = regexp.MustCompile(`^(?:[^\[]|\[[^\[\]]*\])*?\]\]`)

// closingBrackets returns where that "]]" stands, or -1.
func closingBrackets(text string, from int) int {
	if match := untilClosed.FindString(text[from:]); match != "" {
		return from + len(match) - len("]]")
	}
	return -1
}

func isInlineRoll(text string, macros Macros) bool {
	usesMacro := false
	// What a macro holds makes no difference here, so none is expanded.
	r := &Reader{Macros: func(name string) (string, bool) {
		if macros == nil {
			return "", false
		}
		_, ok := macros(name)
		usesMacro = usesMacro || ok
		return "1", ok
	}}
	g := grammar{scanner: scanner{text: text}, reader: r}
	if !g.startsExpression() {
		return plainlyDice.MatchString(text)
	}
	if holdsDie.MatchString(text) {
		return true
	}
	g.basic = true
	g.whole()
	return usesMacro
}

// withoutInlineBrackets lets a command take dice as they are written in talk.
func (r *Reader) withoutInlineBrackets(text string) string {
	for _, inline := range slices.Backward(InlineDice(text, r.Macros)) {
		before, after := text[:inline.Start], text[inline.End:]
		isOperator := func(c rune) bool { return slices.Contains(operators, string(c)) }
		last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " "))
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " "))
		glued := isNameRune(last) && !strings.HasSuffix(before, " ") ||
			isNameRune(next) && !strings.HasPrefix(after, " ")
		if isOperator(last) || isOperator(next) || glued {
			inline.Text = "(" + inline.Text + ")"
		}
		text = before + inline.Text + after
	}
	return text
}
