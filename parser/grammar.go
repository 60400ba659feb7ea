package parser

import (
	"errors"
	"strings"

	"rollbot/dice"
)

// grammar reads dice notation by recursive descent:
//
//	whole   = [repeat] sum ending
//	ending  = [edge] [test] [edge]
//	sum     = product {("+" | "-") product}
//	product = factor {("*" | "/") factor}
//	factor  = ("+" | "-") factor | (number | pool | macro | "(" sum [edge] ")") [label]
type grammar struct {
	scanner
	macros Macros
	// expr collects the repeat and the test, which a macro may bring along.
	expr     dice.Expr
	nesting  int
	expanded int
}

func (g *grammar) whole() dice.Node {
	g.repeat()
	return g.ending(g.sum())
}

// repeat reads the "6x", "6#" or "6 " before an expression.
func (g *grammar) repeat() {
	start := g.at
	n, ok := g.number()
	if !ok {
		return
	}
	if !g.takeSpaced("x", "#") || !g.startsExpression() {
		g.at = start
		g.number()
		if !g.take(" ") || !g.startsDice() && !g.startsMacro() {
			g.at = start
			return
		}
	}
	switch {
	case n == 0:
		g.at = start
		g.fail("repeat it at least once")
	case g.expr.Repeats > 0:
		g.fail("a roll has one repeat at most")
	case n > 1:
		g.expr.Repeats = clampInt(n)
	}
}

func (g *grammar) ending(root dice.Node) dice.Node {
	root = g.edge(root)
	if test, ok := g.test(); ok {
		if g.expr.Test != nil {
			g.fail("a roll has one comparison at most")
		}
		g.expr.Test = &test
		root = g.edge(root)
	}
	return root
}

func (g *grammar) edge(inner dice.Node) dice.Node {
	for {
		switch {
		case g.takeWord("adv"):
			inner = dice.Edge{Inner: inner}
		case g.takeWord("dis"):
			inner = dice.Edge{Inner: inner, Worse: true}
		default:
			return inner
		}
	}
}

func (g *grammar) test() (dice.Condition, bool) {
	start := g.at
	g.skipSpaces()
	is, symbol := g.comparison()
	if !symbol && g.take("vs") {
		is = dice.AtLeast
		g.take(".")
	}
	g.skipSpaces()
	if is != "" {
		if value, ok := g.signedNumber(); ok {
			return dice.Condition{Is: is, Value: value}, true
		}
	}
	if symbol {
		g.fail("a comparison needs a number, as in 2d6>=7")
	} else if g.err == nil {
		g.at = start // "vs the troll" is a remark.
	}
	return dice.Condition{}, false
}

func (g *grammar) comparison() (dice.Comparison, bool) {
	switch {
	case g.take(">="), g.take("≥"):
		return dice.AtLeast, true
	case g.take("<="), g.take("≤"):
		return dice.AtMost, true
	case g.take(">"):
		return dice.Above, true
	case g.take("<"):
		return dice.Below, true
	case g.take("=="), g.take("="):
		return dice.Equal, true
	}
	return "", false
}

func (g *grammar) sum() dice.Node {
	return g.sumFrom(g.product())
}

func (g *grammar) sumFrom(left dice.Node) dice.Node {
	for {
		switch {
		case g.takeSpaced("+"):
			left = dice.Binary{Op: '+', Left: left, Right: g.product()}
		case g.takeSpaced("-", "−"):
			left = dice.Binary{Op: '-', Left: left, Right: g.product()}
		default:
			return left
		}
	}
}

func (g *grammar) product() dice.Node {
	left := g.factor()
	for {
		switch {
		case g.takeSpaced("*", "×"):
			left = dice.Binary{Op: '*', Left: left, Right: g.factor()}
		case g.takeSpaced("/", "÷"):
			left = dice.Binary{Op: '/', Left: left, Right: g.factor()}
		default:
			return left
		}
	}
}

func (g *grammar) factor() dice.Node {
	switch {
	case g.startsDice():
		return g.pool()
	case isDigit(g.peek()):
		value, _ := g.number()
		return dice.Number{Value: value, Label: g.label()}
	case g.takeSpaced("+"):
		return g.factor()
	case g.takeSpaced("-", "−"):
		if g.skipSpaces(); g.peek() == '+' {
			g.fail("give one sign, + or -")
		}
		return dice.Negation{Of: g.factor()}
	case g.takeSpaced("("):
		inner := g.nested(func() dice.Node { return g.edge(g.sum()) })
		if g.skipSpaces(); !g.take(")") {
			g.fail("close the bracket")
		}
		return dice.Group{Inner: inner, Label: g.label()}
	}
	if text, ok := g.macroAhead(); ok {
		return g.macro(text)
	}
	if g.name() != "" && g.macros != nil {
		g.fail("that is neither dice nor a macro of yours; put a remark after \" # \"")
	}
	g.fail("a number or dice belong here, as in 2d6+1")
	return dice.Number{}
}

func (g *grammar) nested(parse func() dice.Node) dice.Node {
	if g.nesting == maxNesting {
		g.err = errors.New("brackets and macros go at most 32 deep; does a macro use itself?")
		return dice.Number{}
	}
	g.nesting++
	defer func() { g.nesting-- }()
	return parse()
}

func (g *grammar) label() string {
	start := g.at
	if g.skipSpaces(); !g.take("[") {
		if g.err == nil {
			g.at = start
		}
		return ""
	}
	label, _, closed := strings.Cut(g.rest(), "]")
	if !closed {
		g.at--
		g.fail("close the label with ]")
		return ""
	}
	g.at += len(label) + 1
	return strings.TrimSpace(label)
}

func (g *grammar) macroAhead() (string, bool) {
	if g.macros == nil || g.name() == "" || isDigit(g.peek()) {
		return "", false
	}
	return g.macros(Fold(g.name()))
}

func (g *grammar) startsMacro() bool {
	_, known := g.macroAhead()
	return known
}

// macro reads a macro's text in the place of its name. A remark saved with it
// is left out.
func (g *grammar) macro(text string) dice.Node {
	atStart := g.at == 0 && g.nesting == 0
	g.at += len(g.name())
	if g.expanded += len(text); g.expanded > maxExpandedBytes {
		g.err = errors.New("those macros expand to more than 8,000 bytes; does one use itself?")
		return dice.Number{}
	}

	outer := g.scanner
	g.scanner = scanner{text: text}
	inner := g.nested(g.whole)
	outer.err = g.err
	g.scanner = outer

	label := g.label()
	switch inner.(type) {
	case dice.Binary, dice.Edge:
		// Brackets would be noise around a macro that is the whole roll.
		if atStart && g.rest() == "" && label == "" {
			return inner
		}
	default:
		if label == "" {
			return inner
		}
	}
	return dice.Group{Inner: inner, Label: label}
}

// clampInt keeps a number that is far past every limit from wrapping round.
func clampInt(n int64) int {
	return int(min(n, 1<<31-1))
}
