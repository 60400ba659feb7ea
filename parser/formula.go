package parser

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rollbot/dice"
	"rollbot/internal/formula"
	"rollbot/internal/lists"
)

// formulaReading is what a grammar keeps while it reads a formula. It adds these, and has no labels:
//
//	either  = both {"or" both}
//	both    = negated {"and" negated}
//	negated = "not" negated | sum [comparison sum]
//	factor  = ["their"] name | chart "(" ["each"] either ")" | [number | bracket] "d" bracket
type formulaReading struct {
	formula.Formula
	words formula.Vocabulary
	// diceNames are the names that hold dice, and counted the dice whose number is written out.
	diceNames []string
	counted   int
}

// ParseFormula reads a formula of a table's own system.
func ParseFormula(text string, words formula.Vocabulary) (*formula.Formula, error) {
	text = plainNotation(Clean(text))
	switch {
	case text == "":
		return nil, errors.New("a formula is missing here, such as 1d6 + 2")
	case len(text) > maxNotationBytes:
		return nil, errors.New("a formula takes at most 1,000 bytes; work out a part of it first, with let")
	}
	read := &formulaReading{Formula: formula.Formula{Text: text}, words: words}
	g := grammar{scanner: scanner{text: text}, reader: &Reader{}, formula: read}
	read.Root = g.either()
	if g.skipSpaces(); g.rest() != "" {
		g.fail(g.leftoverHint())
	}
	if g.err == nil && read.counted > formula.MaxDice {
		g.err = fmt.Errorf("%s has %d dice, and a formula may have %d", Quote(text), read.counted, formula.MaxDice)
	}
	return &read.Formula, g.err
}

func (g *grammar) leftoverHint() string {
	switch {
	case g.peek() == ')' || g.peek() == '}':
		return "no bracket is open here"
	case g.peek() == '&' || g.peek() == '|':
		return "write and or or, as in hp > 0 and mana > 0"
	case g.peek() == 'd' && (g.startsDice() || sizedDice.MatchString(g.rest())):
		return "put a number of dice in brackets, as in (might)d6"
	case g.peek() == '%':
		return "write 50% as 0.5"
	case Fold(g.name()) == "x":
		return "multiply with *"
	case Fold(g.name()) == "is":
		return "compare with =, as in hp = 0"
	}
	return "an operator is missing before it, such as + or *"
}

func (g *grammar) either() dice.Node {
	return g.joined(formula.Or, func() dice.Node { return g.joined(formula.And, g.negated) })
}

func (g *grammar) joined(op formula.Op, operand func() dice.Node) dice.Node {
	left := operand()
	for g.takeWord(string(op)) {
		g.skipSpaces()
		left = &formula.Test{Op: op, Left: left, Right: operand()}
	}
	return left
}

func (g *grammar) negated() dice.Node {
	if g.takeWord(string(formula.Not)) {
		g.skipSpaces()
		g.formula.Parts++
		return &formula.Test{Op: formula.Not, Right: g.negated()}
	}
	left := g.compared()
	op := g.formulaComparison()
	if op == "" {
		return left
	}
	test := &formula.Test{Op: op, Left: left, Right: g.compared()}
	if at := g.at; g.formulaComparison() != "" {
		g.failAt(at+len(g.text[at:])-len(strings.TrimLeft(g.text[at:], " ")), "tests do not chain; write 1 < x and x < 5")
	}
	return test
}

func (g *grammar) compared() dice.Node {
	start, diceBefore := g.at, g.formula.Dice
	g.formula.Dice = ""
	sum := g.edge(g.sum())
	if _, hasEdge := sum.(dice.Edge); hasEdge && g.formula.Dice == "" {
		g.failAt(start, "adv and dis need dice, as in 1d20 + 3 adv")
	}
	g.formula.Dice = cmp.Or(diceBefore, g.formula.Dice)
	return sum
}

func (g *grammar) formulaComparison() formula.Op {
	start := g.at
	g.skipSpaces()
	defer g.skipSpaces()
	if g.take("!=") || g.take("≠") || g.take("<>") {
		return formula.Unequal
	}
	if strings.HasPrefix(g.rest(), "=>") || strings.HasPrefix(g.rest(), "=<") {
		g.fail("write >= or <=")
	}
	is, found := g.comparison()
	if !found && g.err == nil {
		g.at = start
	}
	return formula.Op(is)
}

var (
	sizedDice     = regexp.MustCompile(`^\d* ?[dD] ?\(`)
	afterBrackets = regexp.MustCompile(`^ ?[dD]( ?\(|\d|%|[fF]\b)`)
)

// formulaFactor returns nil for what a formula reads as any dice do.
func (g *grammar) formulaFactor() dice.Node {
	g.formula.Parts++
	start := g.at
	switch word := Fold(g.name()); {
	case g.takeSpaced("("):
		inner := g.inner()
		if g.close(")"); !afterBrackets.MatchString(g.rest()) {
			return dice.Group{Inner: inner}
		}
		g.skipSpaces()
		return g.formulaDice(start, inner)
	case g.peek() != '-' && g.startsDice() || sizedDice.MatchString(g.rest()):
		return g.formulaDice(start, nil)
	case g.peek() == '-' && g.takeSpaced("-"):
		return dice.Negation{Of: g.factor()}
	case word == "" || isDigit(g.peek()) || g.err != nil:
		return nil
	}
	return g.named()
}

func (g *grammar) formulaDice(start int, count dice.Node) dice.Node {
	node := &formula.Dice{Count: count}
	if sizedDice.MatchString(g.rest()) {
		node.Pool = &dice.Pool{Count: 1, Sides: formula.AnySides}
		if n, ok := g.number(); ok {
			node.Pool.Count = clampInt(n)
		}
		g.takeSpaced("d")
		g.takeSpaced("(")
		node.Sides = g.inner()
		g.close(")")
		g.modifiers(node.Pool)
	} else {
		node.Pool = g.pool()
	}
	node.Span = formula.Span{Start: start, End: g.at}
	g.formula.Dice = cmp.Or(g.formula.Dice, g.text[start:max(start, g.at)])
	g.formula.Parts += len(node.Pool.Rerolls) + len(node.Pool.Selects)
	if count == nil {
		g.formula.counted += node.Pool.Count
	}
	return node
}

// named reads a name, a function or a chart.
func (g *grammar) named() dice.Node {
	start := g.at
	ref := formula.Ref{Their: g.takeWord("their")}
	g.skipSpaces()
	ref.Name = Fold(g.name())
	if ref.Name == "" {
		g.fail("a name belongs here, as in their hp")
	}
	g.at += len(g.name())
	if g.err != nil {
		return dice.Number{}
	}
	if !ref.Their && g.takeSpaced("(") {
		return g.called(ref.Name, start)
	}
	isDice, err := g.formula.words.Check(ref)
	g.err = err
	if g.formula.Reads = lists.AppendNew(g.formula.Reads, ref); isDice {
		g.formula.Dice, g.formula.diceNames = cmp.Or(g.formula.Dice, ref.Name), append(g.formula.diceNames, ref.Name)
	}
	return &formula.Name{Ref: ref, Span: formula.Span{Start: start, End: g.at}}
}

func (g *grammar) called(name string, start int) dice.Node {
	if function := dice.Function(name); slices.Contains(functions, function) {
		call := dice.Call{Function: function, Args: g.list(")")}
		numbers := lists.Map(call.Args, func(dice.Node) dice.Node { return dice.Number{} })
		if err := (dice.Expr{Root: dice.Call{Function: function, Args: numbers}}).Check(); err != nil {
			g.failAt(start, err.Error())
		}
		return call
	}
	chart, err := g.formula.words.Chart(name)
	g.err = err
	lookup := &formula.Lookup{Chart: chart, Each: g.takeWord("each")}
	g.skipSpaces()
	lookup.Of = g.inner()
	g.close(")")
	g.formula.Parts += len(chart) / 100
	if lookup.Each && !g.formula.isOnlyDice(lookup.Of) {
		g.failAt(start, "each takes only dice, as in points(each 2d20); add anything else after the bracket")
	}
	return lookup
}

func (r *formulaReading) isOnlyDice(node dice.Node) bool {
	switch n := node.(type) {
	case *formula.Dice:
		return true
	case *formula.Name:
		return slices.Contains(r.diceNames, n.Name)
	case dice.Group:
		return r.isOnlyDice(n.Inner)
	case dice.Edge:
		return r.isOnlyDice(n.Inner)
	case dice.Binary:
		return n.Op == '+' && r.isOnlyDice(n.Left) && r.isOnlyDice(n.Right)
	}
	return false
}
