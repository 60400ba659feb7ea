package parser

import (
	"regexp"

	"rollbot/dice"
)

var operators = []string{"+", "-", "−", "*", "×", "/", "÷", "%"}

// ending reads what applies to a whole sum, in any order.
func (g *grammar) ending(root dice.Node) dice.Node {
	for {
		root = g.edge(root)
		if test, ok := g.test(); ok {
			g.setTest(&test)
		} else if !g.repeatAfter() {
			return root
		}
	}
}

func (g *grammar) setTest(test *dice.Condition) {
	if g.expr.Test != nil {
		g.fail("a roll has one comparison at most")
	}
	g.expr.Test = test
}

// takeNewWord is takeWord for a word that gives way to a macro of that name.
func (g *grammar) takeNewWord(word string) bool {
	start := g.at
	if g.basic || !g.takeWord(word) {
		return false
	}
	if g.reader.isMacro(word) {
		g.at = start
	}
	return g.at > start
}

func (g *grammar) takeEdge() (dice.Edge, bool) {
	start := g.at
	with := g.takeNewWord("with")
	worse := g.takeNewWord("disadvantage") || !with && g.takeWord("dis")
	found := worse || g.takeNewWord("advantage") || !with && g.takeWord("adv")
	if !found && g.err == nil {
		g.at = start
	}
	return dice.Edge{Worse: worse}, found
}

// edgeWithinSum reads the "adv" of "1d20 adv +5".
func (g *grammar) edgeWithinSum() {
	if g.basic || g.peek() == 0 {
		return
	}
	ahead := *g
	if edge, ok := ahead.takeEdge(); ok && ahead.operandFollows(operators...) {
		g.at, g.edges = ahead.at, append(g.edges, edge)
	}
}

// edge gives a sum the edges that were met within it, and those that follow.
func (g *grammar) edge(inner dice.Node) dice.Node {
	for edge, ok := g.takeEdge(); ok; edge, ok = g.takeEdge() {
		g.edges = append(g.edges, edge)
	}
	for _, edge := range g.edges {
		inner = dice.Edge{Inner: inner, Worse: edge.Worse}
	}
	g.edges = nil
	return inner
}

var timesWord = regexp.MustCompile(`^[xX]\d+$`)

// repeatAfter reads the "x3" of "2d6+5 x3".
func (g *grammar) repeatAfter() bool {
	ahead := *g
	apart := ahead.take(" ") || g.at == 0
	if g.basic || !apart || ahead.peek() != 'x' || !timesWord.MatchString(ahead.name()) || ahead.startsMacro() {
		return false
	}
	g.at = ahead.at + len("x")
	n, _ := g.number()
	g.setRepeats(ahead.at, n)
	return true
}

func (g *grammar) test() (dice.Condition, bool) {
	start := g.at
	g.skipSpaces()
	is, symbol := g.comparison()
	if !symbol && g.takeDifficulty() {
		is = dice.AtLeast
	}
	g.skipSpaces()
	if is != "" {
		if value, ok := g.signedNumber(); ok {
			return dice.Condition{Is: is, Value: value}, true
		}
		if value, ok := g.numberAhead(); ok && !g.startsMacro() {
			g.at += len(g.name())
			return dice.Condition{Is: is, Value: int64(value)}, true
		}
		if g.startsFraction() && !g.basic {
			g.fail("that number must be whole")
		}
	}
	if symbol {
		g.fail("a comparison needs a number, as in 2d6>=7")
	} else if g.err == nil {
		g.at = start // "vs the troll" is a remark.
	}
	return dice.Condition{}, false
}

// takeDifficulty moves past "vs", "dc" or both.
func (g *grammar) takeDifficulty() bool {
	start := g.at
	if g.take("vs") {
		g.take(".")
		g.skipSpaces()
	}
	if !g.basic && g.peek() == 'd' && !g.startsMacro() && g.take("dc") {
		g.take(":")
	}
	return g.at > start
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
