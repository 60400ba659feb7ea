package parser

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollbot/dice"
)

// A remark holds no notation. What looks like notation is read or refused, and
// never passed over in silence.

const remarkAdvice = `put a remark after " # "`

var (
	ordinal     = regexp.MustCompile(`(?i)^\d+(st|nd|rd|th)$`)
	numberAlone = regexp.MustCompile(`^\d+$`)
	// numberList does not match the thousands of "1,000".
	numberList    = regexp.MustCompile(`\b\d+(,? |,)\d{1,2}\b|\b\d+,? \d+\b`)
	strayOperator = regexp.MustCompile(`^(([-−+*×/÷%^=<>≤≥]+|!=|[xX] ) ?\(?\.?\d+(\P{L}|$)|\+ ?\pL)`)
	fractionAlone = regexp.MustCompile(`^(\d*\.\d+|[¼½¾⅓⅔])$`)
	// letterAlone does not match the start of "a hit", "I swing" or "B-52".
	letterAlone    = regexp.MustCompile(`^[a-zA-Z]( ?$| ?[+*] ?\d| [-/<>=]+ ?\d| ! )`)
	endsInNotation = regexp.MustCompile(`(\b\d+|[-−+*×/÷%^=<>])$`)
	diceAtStart    = regexp.MustCompile(`(?i)^((\d+x)?\d*d( ?\d|%|f(\P{L}|$|[kd][hl]?\d))|(dice|sides)\d)`)
)

// nameRuns yields the runs of letters and digits in text, with their offsets.
func nameRuns(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for s := (scanner{text: text}); ; {
			skipped := strings.IndexFunc(s.rest(), isNameRune)
			if skipped < 0 {
				return
			}
			s.at += skipped
			if !yield(s.at, s.name()) {
				return
			}
			s.at += len(s.name())
		}
	}
}

// isKnown reports whether the word at an offset is a macro or a name, or is
// part of a name such as C3-D2.
func (r *Reader) isKnown(text string, at int, word string) bool {
	if r.isMacro(word) {
		return true
	}
	start := strings.LastIndexByte(text[:at], ' ') + 1
	spaced, _, _ := strings.Cut(text[start:], " ")
	return r.IsName != nil && (r.IsName(word) || r.IsName(strings.TrimFunc(spaced, unicode.IsPunct)))
}

// findDice returns where the first dice in text start, or -1.
func (r *Reader) findDice(text string) int {
	for at, word := range nameRuns(text) {
		isContraction := word == "d" && strings.HasSuffix(text[:at], "'") // As in "I'd 20".
		if !isContraction && diceAtStart.MatchString(text[at:]) && !r.isKnown(text, at, word) {
			return at
		}
	}
	return -1
}

// findShorthand returns where the first word that mixes letters and digits
// starts, or -1. Scripts without letter case are left out, since some of them
// put no space around a number.
func (r *Reader) findShorthand(text string) int {
	isUncased := func(r rune) bool { return unicode.Is(unicode.Lo, r) }
	for at, word := range nameRuns(text) {
		mixed := strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter)
		if mixed && !strings.ContainsFunc(word, isUncased) && !ordinal.MatchString(word) && !r.isKnown(text, at, word) {
			return at
		}
	}
	return -1
}

// beforeHash returns the part of a remark that is not marked as one.
func beforeHash(text string) string {
	if strings.HasPrefix(text, "# ") {
		return ""
	}
	before, _, _ := strings.Cut(text, " # ")
	return before
}

// leadingRemark moves past the words before the dice, if there are both.
func (g *grammar) leadingRemark() string {
	if g.peek() == '+' || g.rest() == "" || g.startsExpression() {
		return ""
	}
	found := g.reader.findDice(beforeHash(g.text))
	if found < 0 {
		return ""
	}
	start := strings.LastIndexByte(g.text[:found], ' ') + 1
	average := *g
	average.at = strings.LastIndexByte(g.text[:max(0, start-1)], ' ') + 1
	if average.startsStatBlock() {
		start = average.at
	}
	lead := strings.TrimSpace(g.text[:start])
	edge, hasEdge := g.takeEdge()
	remark := strings.Trim(g.asTyped(min(g.at, start), start), " ,:")
	g.at = start
	g.refuseShorthand(0, lead)
	unbalanced := strings.Count(lead, "(") != strings.Count(lead, ")")
	switch {
	case slices.Contains(strings.Fields(strings.ToLower(lead)), "p") && !g.reader.isKnown("p", 0, "p"):
		g.failAt(0, "to other bots p means private; here that is !secret")
	case start == 0 || !g.startsExpression() || endsInNotation.MatchString(lead) || unbalanced:
		g.fail("I cannot tell where the dice start; put them first, and " + remarkAdvice)
	case hasEdge:
		g.edges = []dice.Edge{edge}
	}
	if inner, ok := strings.CutPrefix(remark, "("); ok && strings.Index(inner, ")") == len(inner)-1 {
		return strings.TrimSpace(strings.TrimSuffix(inner, ")"))
	}
	return remark
}

// refuseShorthand is for text that starts at an offset, and follows no dice.
func (g *grammar) refuseShorthand(offset int, text string) {
	if at := g.reader.findShorthand(text); at >= 0 {
		g.failAt(offset+at, shorthandHint)
	}
}

const shorthandHint = "that is no dice, macro or name that I know; write dice like 2d6+1, and " + remarkAdvice

// remark returns the words after the expression, and the text of the rolls that follow them.
func (g *grammar) remark() (remark, rest string) {
	if g.err != nil || g.rest() == "" {
		return "", ""
	}
	glued := g.at > 0 && g.peek() != ' '
	end, next := g.nextRoll()
	if glued && end > g.at && !g.take(", ") && !g.take("; ") && g.rest() != "," {
		g.fail(g.junkHint())
	}
	g.take(",")
	g.skipSpaces()
	start := min(g.at, end)
	g.refuseNotation(beforeHash(g.text[start:end]))
	remark = strings.TrimPrefix(strings.TrimSpace(g.asTyped(start, end)), "# ")
	return remark, strings.TrimSpace(g.asTyped(next, len(g.text)))
}

// separators stand between rolls. Of several before some dice, an earlier kind wins.
var separators = []string{";", "&", ",", " and "}

// nextRoll returns where the separator before another roll starts and ends, or
// twice the end of the text.
func (g *grammar) nextRoll() (start, end int) {
	text := beforeHash(g.rest())
	found := g.reader.findDice(text)
	if macro := g.findMacroRoll(text); macro >= 0 && (found < 0 || macro < found) {
		found = macro
	}
	for _, separator := range separators {
		at := lastIndexFold(text[:max(0, found)], separator)
		if at >= 0 && strings.Count(text[:at], "(") <= strings.Count(text[:at], ")") {
			return g.at + at, g.at + at + len(separator)
		}
	}
	return len(g.text), len(g.text)
}

// findMacroRoll returns where a macro stands as a roll of its own, after a
// separator and not as the start of a sentence, or -1.
func (g *grammar) findMacroRoll(text string) int {
	for at, word := range nameRuns(text) {
		before, after := strings.TrimRight(text[:at], " "), strings.TrimLeft(text[at+len(word):], " ")
		strong := strings.HasSuffix(before, ";") || strings.HasSuffix(before, "&")
		weak := strings.HasSuffix(before, ",") || strings.HasSuffix(before, " and")
		first, _ := utf8.DecodeRuneInString(after)
		startsSentence := unicode.IsLetter(first) && !strings.HasPrefix(after, "and ")
		if (strong || weak && !startsSentence) && g.reader.isMacro(word) {
			return at
		}
	}
	return -1
}

func lastIndexFold(text, ascii string) int {
	for at := len(text) - len(ascii); at >= 0; at-- {
		if strings.EqualFold(text[at:at+len(ascii)], ascii) {
			return at
		}
	}
	return -1
}

// refuseNotation fails unless the text that comes next is just a remark.
func (g *grammar) refuseNotation(text string) {
	if text == "" {
		return
	}
	start := g.at
	if found := g.reader.findDice(text); found > 0 {
		g.failAt(start+found, "these dice stand in a remark; join them to the others with + or ;, or "+remarkAdvice)
	} else if found == 0 || start > 0 && numberAlone.MatchString(text) {
		g.fail("an operator is missing; join the parts with +, or " + remarkAdvice)
	}
	ahead := *g
	ahead.takeSpaced(";", "&")
	text = text[min(len(text), ahead.at-start):]
	_, isEdge := new(ahead).takeEdge()
	switch {
	case isEdge || ahead.wordIsModifier() && !g.reader.isKnown(text, 0, ahead.name()):
		g.failAt(ahead.at, "a modifier goes straight after its dice, as in 4d6k3+2; or "+remarkAdvice)
	case ahead.startsStrayLetter(text):
		g.failAt(ahead.at, "that letter is no modifier that I know; leave it out, or "+remarkAdvice)
	case fractionAlone.MatchString(text):
		g.failAt(ahead.at, "a fraction needs an operator, as in 2d6*0.5; or "+remarkAdvice)
	case strayOperator.MatchString(text):
		g.failAt(ahead.at, "I cannot join that to the dice; write them as in 1d20+5 vs 15, or "+remarkAdvice)
	case g.reader.findShorthand(text) == 0:
		g.failAt(ahead.at, shorthandHint)
	case g.hasDice:
	case numberList.MatchString(g.text[:ahead.at] + text):
		g.failAt(ahead.at, "a list of numbers is no roll; write dice like 2d6+1, and "+remarkAdvice)
	default:
		g.refuseShorthand(ahead.at, text)
	}
}

// startsStrayLetter reports whether a remark starts with what is most likely a
// modifier of another bot's, as in "5d10 t8 c" and "5d10 c t8".
func (g *grammar) startsStrayLetter(remark string) bool {
	letter := g.name()
	if !g.hasDice || len(letter) != 1 || isDigit(g.peek()) || g.reader.isKnown(remark, 0, letter) {
		return false
	}
	if g.modified && letterAlone.MatchString(remark) {
		return true
	}
	ahead := *g
	ahead.at += len(letter)
	isArticle := Fold(letter) == "a" // As in "a K9 bites".
	return !isArticle && ahead.take(" ") && ahead.wordIsModifier() && !g.reader.isKnown(ahead.rest(), 0, ahead.name())
}

func (g *grammar) junkHint() string {
	switch g.peek() {
	case ')', '}':
		return "no bracket is open here"
	case 'x':
		return "multiply with *, or repeat as in 3x2d6"
	case '.':
		return "that number must be whole"
	default:
		return "write dice like 2d6+1, and " + remarkAdvice
	}
}

var (
	bracketed = regexp.MustCompile(`\([^()]*\)`)
	// onlyNotation is in brackets, with no word that would make it a gloss, as "(+20 lens)" has.
	onlyNotation = regexp.MustCompile(`(?i)\(([-+−] ?\d+|adv|dis|(?:dis)?advantage|(?:dc|vs|ac) ?\d+)\)`)
	nearNotation = regexp.MustCompile(`(?i)(?:^| )([-+−] ?\d+$|\+ ?\d+\b|(?:adv|dis|(?:dis)?advantage)$|(?:dc|vs|vs\.? ac) ?\d+\b|(?:plus|minus|➕|➖) ?\d+\b|(?:keep|drop) (?:the )?(?:\d+|highest|lowest))`)
	// sumOfWords only names the dice in "5d10 dex + brawl", but alone it asks for some.
	sumOfWords = regexp.MustCompile(`^\pL+( ?\+ ?\pL+)+$`)
	// alsoNotation has a word with its bonus, a test, a reroll in words, and other bots' modifiers.
	alsoNotation = regexp.MustCompile(`(?i)\pL+\+\d+\b|(?:[<>]=|>|< ) ?\d+$|` +
		`\bre-?roll (?:\d+s?|ones)\b|^(?:!p|s[ad]|ds|km)$`)
)

// Unread returns a part of the remark that its writer may have taken for
// notation, such as the "+5" of "1d20 stealth +5", or nothing.
func (r Roll) Unread() string {
	if r.Remark == "" {
		return ""
	}
	unbracketed := strings.TrimSpace(bracketed.ReplaceAllString(r.Remark, ""))
	if match := nearNotation.FindStringSubmatch(unbracketed); match != nil {
		return match[1]
	}
	if match := onlyNotation.FindStringSubmatch(r.Remark); match != nil {
		return match[1]
	}
	if r.Bare && sumOfWords.MatchString(unbracketed) {
		return unbracketed
	}
	return alsoNotation.FindString(unbracketed)
}
