package parser

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"rollbot/dice"
)

const (
	maxNotationBytes = 1000
	// maxExpandedBytes stops macros that each use the next one twice.
	maxExpandedBytes = 8 * maxNotationBytes
	maxNesting       = 32
)

var errTooLong = errors.New("dice take at most 1,000 bytes; shorten them")

// Macros returns the dice saved under a folded name.
type Macros func(name string) (text string, ok bool)

// Roll is a request to roll.
type Roll struct {
	Expr dice.Expr
	// Bare is set if no dice were typed, so that Expr is the usual roll.
	Bare   bool
	Remark string
}

// ParseRoll reads what follows the roll command. Where the dice are left out,
// as in "", "+2", "adv" or "to climb", they are usual. Macros may be nil.
func ParseRoll(text string, usual dice.Expr, macros Macros) (Roll, error) {
	if len(text) > maxNotationBytes {
		return Roll{}, errTooLong
	}
	g := grammar{scanner: scanner{text: text}, macros: macros}
	var roll Roll
	if g.startsExpression() {
		g.expr.Root = g.whole()
	} else {
		g.expr.Root = g.usual(usual.Root)
		roll.Bare = g.at == 0
	}
	roll.Remark = g.remark()
	roll.Expr = g.expr
	return roll, g.check()
}

// ParseDice reads an expression that gives one number, such as a power's damage.
func ParseDice(text string, macros Macros) (dice.Expr, error) {
	if len(text) > maxNotationBytes {
		return dice.Expr{}, errTooLong
	}
	g := grammar{scanner: scanner{text: text}, macros: macros}
	g.expr.Root = g.whole()
	if g.skipSpaces(); g.rest() != "" {
		g.fail("only a number or dice belong here, as in 2d6+1")
	}
	if err := g.check(); err != nil {
		return dice.Expr{}, err
	}
	if g.expr.Test != nil || g.expr.Repeats > 0 {
		return dice.Expr{}, fmt.Errorf("%s is not one number; leave out the repeat or the comparison", Quote(text))
	}
	// What is stored is the printed form, which has to parse again.
	if len(text)+g.expanded > maxNotationBytes/4 && len(g.expr.String()) > maxNotationBytes {
		return dice.Expr{}, errTooLong
	}
	return g.expr, nil
}

// CheckMacroName refuses a name that a roll would read as something else.
func CheckMacroName(name string) error {
	const longest = 30
	g := grammar{scanner: scanner{text: name}}
	switch {
	case name == "" || g.name() != name || isDigit(g.peek()) || utf8.RuneCountInString(name) > longest:
		return fmt.Errorf("%s cannot name a macro; use one word of at most %d letters and digits, as in axe", Quote(name), longest)
	case g.startsDice() || g.wordIsModifier() || slices.Contains([]string{"adv", "dis", "vs", "none"}, Fold(name)):
		return fmt.Errorf("%s already means something in dice; choose another name", Quote(name))
	}
	return nil
}

var (
	// "axe+2" is a macro, known or not, and no remark.
	nameWithBonus = regexp.MustCompile(`^[\pL_][\pL\d_]*( ?[+*×] ?|-)\d+(d\d+)?( |$)`)
	numberAlone   = regexp.MustCompile(`^\d+$`)
)

func (g *grammar) startsExpression() bool {
	switch rest := g.rest(); {
	case isDigit(g.peek()) || g.startsDice():
		return true
	case g.peek() == '+':
		return false
	case g.peek() == '-' || strings.HasPrefix(rest, "−"):
		return !g.onlyPenalty()
	case g.peek() == '(':
		inner := *g
		inner.at += len(rest) - len(strings.TrimLeft(rest, "( "))
		return inner.rest() == "" || inner.startsExpression()
	default:
		return g.startsMacro() || nameWithBonus.MatchString(rest)
	}
}

// onlyPenalty reports whether a negative number stands alone, and so adjusts the usual roll.
func (g *grammar) onlyPenalty() bool {
	ahead := *g
	ahead.takeSpaced("-", "−")
	if ahead.skipSpaces(); !isDigit(ahead.peek()) || ahead.startsDice() {
		return false
	}
	ahead.number()
	ahead.label()
	return !ahead.takeSpaced("+", "-", "−", "*", "×", "/", "÷")
}

// usual reads the bonus, edge and test that may follow dice that were left out.
func (g *grammar) usual(root dice.Node) dice.Node {
	start, left := g.at, root
	if _, ok := root.(dice.Edge); ok {
		left = dice.Group{Inner: root}
	}
	if root = g.ending(g.sumFrom(left)); g.at == start {
		return left
	}
	return root
}

// remark returns the words after the expression, unless they look like more of it.
func (g *grammar) remark() string {
	if g.err != nil || g.rest() == "" {
		return ""
	}
	if g.at > 0 {
		if g.take(","); g.peek() != ' ' && g.rest() != "" {
			g.fail(g.junkHint())
		}
		g.skipSpaces()
		if g.startsDice() || numberAlone.MatchString(g.rest()) {
			g.fail("an operator is missing; join the parts with +")
		}
		if g.wordIsModifier() {
			g.fail("a modifier goes straight after its dice, as in 4d6k3+2")
		}
	}
	return strings.TrimPrefix(g.rest(), "# ")
}

func (g *grammar) junkHint() string {
	switch g.peek() {
	case ')':
		return "no bracket is open here"
	case 'x':
		return "multiply with *, or repeat as in 3x2d6"
	case '.':
		return "numbers are whole; divide with /"
	default:
		return "write dice like 2d6+1, and put a space before a remark"
	}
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
	if part := faultyPart(g.expr.Root); part != nil {
		culprit := dice.Expr{Root: part}
		place, err = culprit.String(), culprit.Check()
	}
	return fmt.Errorf("%s: %w", Quote(place), err)
}

// faultyPart returns the smallest part of an expression that fails its check.
func faultyPart(node dice.Node) dice.Node {
	if (dice.Expr{Root: node}).Check() == nil {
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
		if faulty := faultyPart(part); faulty != nil {
			return faulty
		}
	}
	return node
}
