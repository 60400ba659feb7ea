package parser

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"rollbot/dice"
)

const (
	maxNotationBytes = 1000
	// maxExpandedBytes stops macros that each use the next one twice.
	maxExpandedBytes = 8 * maxNotationBytes
	maxNesting       = 32
)

var errTooLong = errors.New("dice take at most 1,000 bytes; shorten them")

// Roll is a request to roll.
type Roll struct {
	Expr dice.Expr
	// Bare is set if no dice were typed, so that Expr is the usual roll.
	Bare   bool
	Remark string
}

// Reader reads the dice of one chat line. All that it reads shares one limit
// on how far macros expand.
type Reader struct {
	// Usual stands for dice that are left out, as in "", "+2", "adv" or "to climb".
	Usual dice.Expr
	// Macros may be nil.
	Macros Macros
	// Numbers, if set, returns the number that a folded word stands for after an operator
	// or a comparison.
	Numbers func(word string) (int, bool)
	// IsName, if set, reports whether a word names someone at the table. Such a
	// word is no shorthand of another bot's, even if it looks like one.
	IsName func(word string) bool

	expanded int
}

// Rolls reads what follows the roll command: one roll, or several.
func (r *Reader) Rolls(text string) ([]Roll, error) {
	if len(text) > maxNotationBytes {
		return nil, errTooLong
	}
	return r.rolls(text, r.Usual.Root, 0)
}

func (r *Reader) rolls(text string, usual dice.Node, nesting int) ([]Roll, error) {
	var rolls []Roll
	for typed := r.withoutInlineBrackets(text); ; {
		g := grammar{scanner: scanner{text: plainNotation(typed), typed: typed}, reader: r, nesting: nesting}
		roll, rest := g.roll(usual)
		if err := g.check(); err != nil {
			return nil, err
		}
		rolls = append(append(rolls, roll), g.more...)
		if rest == "" {
			return rolls, nil
		}
		typed = rest
	}
}

// ParseRoll is Reader.Rolls for text that must hold just one roll.
func ParseRoll(text string, usual dice.Expr, macros Macros) (Roll, error) {
	rolls, err := (&Reader{Usual: usual, Macros: macros}).Rolls(text)
	if err != nil {
		return Roll{}, err
	}
	if len(rolls) > 1 {
		return Roll{}, fmt.Errorf("%s is several rolls; give one", Quote(text))
	}
	return rolls[0], nil
}

// ParseDice reads an expression that gives one number, such as a power's damage.
func ParseDice(text string, macros Macros) (dice.Expr, error) {
	if len(text) > maxNotationBytes {
		return dice.Expr{}, errTooLong
	}
	r := &Reader{Macros: macros}
	g := grammar{scanner: scanner{text: plainNotation(r.withoutInlineBrackets(text))}, reader: r}
	g.expr.Root = g.whole()
	g.skipSpaces()
	// A stat block goes on to say what kind of damage it is.
	if g.rest() != "" && (!g.statBlock || strings.ContainsFunc(g.rest(), unicode.IsDigit)) {
		g.fail("only a number or dice belong here, as in 2d6+1")
	}
	if err := g.check(); err != nil {
		return dice.Expr{}, err
	}
	if g.expr.Test != nil || g.expr.Repeats > 0 || g.more != nil {
		return dice.Expr{}, fmt.Errorf("%s is not one number; leave out the repeat or the comparison", Quote(text))
	}
	// What is stored is the printed form, which has to parse again.
	if len(text)+r.expanded > maxNotationBytes/4 && len(g.expr.String()) > maxNotationBytes {
		return dice.Expr{}, errTooLong
	}
	return g.expr, nil
}

// roll reads one roll with its remarks, and returns the text of any that
// follow. usual is nil if the dice cannot be left out.
func (g *grammar) roll(usual dice.Node) (roll Roll, rest string) {
	lead := g.leadingRemark()
	if g.at > 0 || usual == nil || g.startsExpression() {
		g.expr.Root = g.whole()
	} else {
		g.expr.Root = g.usual(usual)
		roll.Bare = g.at == 0
	}
	remark, rest := g.remark()
	roll.Expr, roll.Remark = g.expr, strings.TrimSpace(lead+" "+remark)
	return roll, rest
}

// nameWithBonus matches "axe+2", which is a macro, known or not, and no remark.
// A dash with a space after it may be punctuation, as in "climb - 2 more to go".
var nameWithBonus = regexp.MustCompile(`^[\pL_][\pL\d_]*` +
	`(( ?[+*×] ?| ?[-−])\d*\.?\d+(d\d+)?([ ,;]|[.!]?$)|( ?[-−] | / )\d+$|:( ?\+ ?| [-−])\d+$)`)

func (g *grammar) startsExpression() bool {
	rest, ahead := g.rest(), *g
	switch {
	case isDigit(g.peek()) || g.startsFraction() || g.startsDice():
		return true
	case g.peek() == '+' || rest == "":
		return false
	case g.peek() == '-' || strings.HasPrefix(rest, "−"):
		return !g.onlyPenalty()
	case g.peek() == '(' || g.peek() == '{':
		ahead.at += len(rest) - len(strings.TrimLeft(rest, "({ "))
		return ahead.rest() == "" || ahead.startsExpression()
	}
	if _, isEdge := ahead.takeEdge(); isEdge {
		return false
	}
	return g.startsOperand() || nameWithBonus.MatchString(rest)
}

// onlyPenalty reports whether a negative number stands alone, and so adjusts the usual roll.
func (g *grammar) onlyPenalty() bool {
	ahead := *g
	ahead.takeSpaced("-", "−")
	if !isDigit(ahead.peek()) && !ahead.startsFraction() || ahead.startsDice() || ahead.startsStatBlock() {
		return false
	}
	ahead.constant()
	return !ahead.takeSpaced("+", "-", "−", "*", "×", "/", "÷") && !ahead.operandFollows("%") && !ahead.takePlus()
}

// usual reads the bonus, edge and test that may follow dice that were left out.
func (g *grammar) usual(root dice.Node) dice.Node {
	start, left := g.at, root
	if _, ok := root.(dice.Edge); ok {
		left = dice.Group{Inner: root}
	}
	g.edgeWithinSum()
	root = g.ending(g.sumFrom(left))
	if g.at == start {
		return left
	}
	return root
}

func (g *grammar) check() error {
	if g.err != nil {
		return g.err
	}
	err := g.expr.Check()
	if err == nil {
		return nil
	}
	place := g.text
	if part := faultyPart(g.expr.Root, maxNesting); part != nil {
		culprit := dice.Expr{Root: part}
		place, err = culprit.String(), culprit.Check()
	}
	return fmt.Errorf("%s: %w", Quote(place), err)
}

// faultyPart returns the smallest part of an expression that fails its check,
// of those within a depth.
func faultyPart(node dice.Node, depth int) dice.Node {
	if depth == 0 || (dice.Expr{Root: node}).Check() == nil {
		return nil
	}
	var parts []dice.Node
	switch n := node.(type) {
	case dice.Binary:
		parts = []dice.Node{n.Left, n.Right}
	case dice.Negation:
		parts = []dice.Node{n.Of}
	case dice.Group:
		parts = []dice.Node{n.Inner}
	case dice.Edge:
		parts = []dice.Node{n.Inner}
	}
	for _, part := range parts {
		if faulty := faultyPart(part, depth-1); faulty != nil {
			return faulty
		}
	}
	return node
}
