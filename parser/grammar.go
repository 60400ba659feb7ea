package parser

import (
	"strconv"

	"rollbot/dice"
)

// grammar reads dice notation by recursive descent:
//
//	whole   = [repeat] sum ending
//	ending  = {edge | test | "x" number}
//	sum     = product {("+" | "-") product}
//	product = factor [edge] {("*" | "/" | "%") factor [edge]}
//	factor  = ("+" | "-") factor | (number | pool | macro | call | set | bracket) [label]
type grammar struct {
	scanner
	reader *Reader
	// basic leaves out the forms that a remark could once hold, so that dice
	// which were stored with such a remark still read.
	basic bool
	// formula is set while one is read.
	formula *formulaReading
	nesting int

	// expr collects the repeat and the test, which a macro may bring along.
	expr dice.Expr
	// edges were met within the sum that is being read, and apply to all of it.
	edges []dice.Edge
	// more are the further rolls of a macro that holds several.
	more []Roll
	// hasDice is set by dice or a macro, labelled by a label in plain words,
	// statBlock by an average that was passed over, and modified by a modifier.
	hasDice, labelled, statBlock, modified bool
}

func (g *grammar) whole() dice.Node {
	g.repeat()
	start := g.at
	root := g.ending(g.sum())
	if _, alone := root.(dice.Decimal); alone {
		g.failAt(start, "a total is a whole number; use a fraction as in 2d6*1.5")
	}
	return root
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
		spacedDice := g.startsDice()
		g.number()
		if spacedDice || !g.take(" ") || !g.startsDice() && !g.startsMacro() {
			g.at = start
			return
		}
	}
	g.setRepeats(start, n)
}

func (g *grammar) setRepeats(at int, n int64) {
	switch {
	case n == 0:
		g.failAt(at, "repeat it at least once")
	case g.expr.Repeats > 0:
		g.failAt(at, "a roll has one repeat at most")
	case n > 1:
		g.expr.Repeats = clampInt(n)
	}
}

func (g *grammar) sum() dice.Node {
	return g.sumFrom(g.product())
}

func (g *grammar) sumFrom(left dice.Node) dice.Node {
	for {
		switch {
		case g.takeSpaced("+") || g.takePlus():
			left = dice.Binary{Op: '+', Left: left, Right: g.product()}
		case g.takeSpaced("-", "−"):
			left = dice.Binary{Op: '-', Left: left, Right: g.product()}
		default:
			return left
		}
	}
}

// takePlus moves past the word "plus", as stat blocks have it, if dice follow.
func (g *grammar) takePlus() bool {
	ahead := *g
	if !ahead.takeNewWord("plus") {
		return false
	}
	ahead.skipSpaces()
	if !ahead.startsDice() && !ahead.startsStatBlock() {
		return false
	}
	g.at = ahead.at
	return true
}

func (g *grammar) product() dice.Node {
	left := g.factor()
	for {
		g.edgeWithinSum()
		switch {
		case g.takeSpaced("*", "×"):
			left = dice.Binary{Op: '*', Left: left, Right: g.factor()}
		case g.takeSpaced("/", "÷"):
			left = dice.Binary{Op: '/', Left: left, Right: g.factor()}
		case !g.basic && g.operandFollows("%"):
			g.takeSpaced("%")
			left = dice.Binary{Op: '%', Left: left, Right: g.factor()}
		default:
			return left
		}
	}
}

// operandFollows reports whether one of some operators comes next, and then
// something for it to work on.
func (g *grammar) operandFollows(operators ...string) bool {
	ahead := *g
	if !ahead.takeSpaced(operators...) {
		return false
	}
	ahead.takeSpaced("-", "−")
	return ahead.startsOperand()
}

func (g *grammar) startsOperand() bool {
	ahead := *g
	for ahead.takeSpaced("(", "{") {
		ahead.takeSpaced("-", "−")
	}
	_, isCall := ahead.functionAhead()
	isNumber := isDigit(ahead.peek()) && !ordinal.MatchString(ahead.name())
	return isNumber || ahead.startsDice() || ahead.startsMacro() || isCall || g.formula != nil && ahead.name() != ""
}

func (g *grammar) factor() dice.Node {
	if g.formula != nil {
		if node := g.formulaFactor(); node != nil {
			return node
		}
	}
	switch {
	case g.startsDice():
		return g.pool()
	case g.startsStatBlock():
		return g.printedDice()
	case isDigit(g.peek()) || g.startsFraction():
		return g.constant()
	case g.takeSpaced("+"):
		return g.factor()
	case g.takeSpaced("-", "−"):
		if g.peek() == '+' {
			g.fail("give one sign, + or -")
		}
		return dice.Negation{Of: g.factor()}
	case g.takeSpaced("("):
		return g.bracket()
	case g.takeSpaced("{"):
		return g.set()
	}
	if text, ok := g.macroAhead(); ok {
		return g.macro(text)
	}
	if function, ok := g.functionAhead(); ok {
		g.at += len(function)
		g.takeSpaced("(")
		return dice.Call{Function: function, Args: g.list(")"), Label: g.label()}
	}
	if n, ok := g.numberAhead(); ok {
		g.at += len(g.name())
		if n < 0 {
			return dice.Group{Inner: dice.Negation{Of: dice.Number{Value: -int64(n)}}}
		}
		return dice.Number{Value: int64(n)}
	}
	if g.name() != "" && g.reader.Macros != nil {
		g.fail("that is neither dice nor a macro of yours; " + remarkAdvice)
	}
	g.fail("a number or dice belong here, as in 2d6+1")
	return dice.Number{}
}

func (g *grammar) startsFraction() bool {
	return g.peek() == '.' && len(g.rest()) > 1 && isDigit(g.rest()[1])
}

func (g *grammar) constant() dice.Node {
	start := g.at
	value, _ := g.number()
	if !g.startsFraction() {
		return dice.Number{Value: value, Label: g.label()}
	}
	g.take(".")
	point := g.at
	g.number()
	digits, err := strconv.ParseInt(g.text[start:point-1]+g.text[point:max(point, g.at)], 10, 64)
	if err != nil {
		g.failAt(start, "that number is too long; use a shorter one")
	}
	places := g.at - point
	return dice.Decimal{Digits: digits, Places: places, Label: g.label()}
}

// clampInt keeps a number that is far past every limit from wrapping round.
func clampInt(n int64) int {
	return int(min(n, 1<<31-1))
}
