package parser

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"

	"rollbot/dice"
)

var errTooDeep = errors.New("brackets and macros go at most 32 deep; does a macro use itself?")

// inner reads a sum that stands within brackets.
func (g *grammar) inner() dice.Node {
	if g.nesting == maxNesting {
		g.err = errTooDeep
		return dice.Number{}
	}
	outerEdges := g.edges
	g.nesting, g.edges = g.nesting+1, nil
	var node dice.Node
	if g.formula != nil {
		node = g.either()
	} else {
		node = g.edge(g.sum())
	}
	g.nesting, g.edges = g.nesting-1, outerEdges
	return node
}

func (g *grammar) close(bracket string) {
	g.skipSpaces()
	if !g.take(bracket) {
		g.fail("close the bracket")
	}
}

// bracket reads what follows "(": a sum, or the count of some dice.
func (g *grammar) bracket() dice.Node {
	inner := g.inner()
	g.close(")")
	if g.peek() == 'd' && g.startsDice() {
		return dice.Counted{Count: inner, Pool: g.pool()}
	}
	return dice.Group{Inner: inner, Label: g.label()}
}

func (g *grammar) list(closer string) []dice.Node {
	nodes := []dice.Node{g.inner()}
	for g.takeSpaced(",") {
		nodes = append(nodes, g.inner())
	}
	g.close(closer)
	return nodes
}

var functions = []dice.Function{dice.Floor, dice.Ceil, dice.Round, dice.Abs, dice.Min, dice.Max}

func (g *grammar) functionAhead() (dice.Function, bool) {
	name := g.name()
	if !strings.HasPrefix(g.rest()[len(name):], "(") || g.startsMacro() {
		return "", false
	}
	function := dice.Function(strings.ToLower(name))
	return function, slices.Contains(functions, function)
}

// set reads what follows "{". Where other bots would look at the dice within a
// part, and not at its total, it refuses.
func (g *grammar) set() dice.Node {
	set := dice.Set{Parts: g.list("}")}
	start := g.at
	var modifiers dice.Pool
	g.modifiers(&modifiers)
	set.Selects, modifiers.Selects = modifiers.Selects, nil
	switch {
	case !reflect.ValueOf(modifiers).IsZero():
		g.failAt(start, "a group only keeps or drops, as in {1d8, 1d6}k1")
	case set.Selects != nil && len(set.Parts) == 1:
		g.failAt(start, "a group keeps or drops whole parts; to choose among dice, write 4d6k3")
	case g.formula == nil && set.Selects == nil && (g.peek() == '<' || g.peek() == '>' || g.peek() == '='):
		g.fail("other bots count a group's successes here; to test its total, put a space before the comparison")
	}
	set.Label = g.label()
	return set
}

// startsStatBlock reports whether an average comes next, with its dice in
// brackets, as in "7 (1d8 + 3)".
func (g *grammar) startsStatBlock() bool {
	if g.basic || g.formula != nil || !isDigit(g.peek()) {
		return false
	}
	ahead := *g
	ahead.number()
	return ahead.take(" (") && ahead.startsDice()
}

func (g *grammar) printedDice() dice.Node {
	start := g.at
	average, _ := g.number()
	g.take(" (")
	inner := g.inner()
	g.close(")")
	// "2 (1d8+3)" is more likely twice the dice.
	if mean, ok := (dice.Expr{Root: inner}).PlainMean(); !ok || math.Abs(mean-float64(average)) > 1 {
		g.failAt(start, "that is not the average of the dice after it; multiply with *, or repeat as in 3x2d6")
	}
	g.statBlock = true
	return g.enclosed(inner, start)
}

// enclosed brackets what was read from start on as one term, unless brackets
// would be noise.
func (g *grammar) enclosed(inner dice.Node, start int) dice.Node {
	label, inSum := g.label(), false
	switch inner.(type) {
	case dice.Binary, dice.Edge:
		ahead := *g
		ahead.takeEdge()
		inSum = start > 0 || g.nesting > 0 || ahead.at > g.at || ahead.takeSpaced(operators...) || ahead.takePlus()
	}
	if label == "" && !inSum {
		return inner
	}
	return dice.Group{Inner: inner, Label: label}
}
