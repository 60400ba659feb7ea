// Package dice rolls expressions, shows their working and computes their odds.
// It has no randomness of its own: every face comes from a Source.
package dice

import "strconv"

// Limits on one expression.
const (
	// MaxDice covers rerolls, explosions and repeats together.
	MaxDice    = 10_000
	MaxSides   = 1_000_000
	maxRepeats = 100
	// maxTerms covers repeats too. A step in fractions counts as exactStepCost.
	maxTerms      = 30_000
	exactStepCost = 10
)

// Expr is a whole dice expression. Check must accept it before it is rolled.
type Expr struct {
	Root Node
	// Test, if set, judges the total.
	Test *Condition
	// Repeats is the number of separate rolls; 0 means one.
	Repeats int
}

// Node is a part of an expression: Number, Decimal, *Pool, Counted, Set,
// Call, Binary, Negation, Group or Edge.
type Node interface {
	appendTo(text []byte) []byte
	span(*checker) (span, error)
	roll(*roller) (int64, error)
	show(*presenter)
	odds(*calculator) (distribution, error)
}

// Number is a constant.
type Number struct {
	Value int64
	Label string
}

// Binary is Left Op Right, where Op is one of + - * / %.
type Binary struct {
	Op          byte
	Left, Right Node
}

// Negation is -Of.
type Negation struct {
	Of Node
}

// Group is a bracketed expression.
type Group struct {
	Inner Node
	Label string
}

// Edge rolls the first pool of Inner twice, and counts the better total or
// the worse.
type Edge struct {
	Inner Node
	Worse bool
}

// Comparison is one of = < <= > >=.
type Comparison string

// The comparisons.
const (
	Equal   Comparison = "="
	Below   Comparison = "<"
	AtMost  Comparison = "<="
	Above   Comparison = ">"
	AtLeast Comparison = ">="
)

// Condition compares a die or a total with a number.
type Condition struct {
	Is    Comparison
	Value int64
}

// holds reports whether n meets the condition.
func (c Condition) holds(n int64) bool {
	switch c.Is {
	case Below:
		return n < c.Value
	case AtMost:
		return n <= c.Value
	case Above:
		return n > c.Value
	case AtLeast:
		return n >= c.Value
	default:
		return n == c.Value
	}
}

// appendTo leaves out the comparison if it is the implied one.
func (c Condition) appendTo(text []byte, implied Comparison) []byte {
	if c.Is != implied || c.Value < 0 {
		text = append(text, c.Is...)
	}
	return strconv.AppendInt(text, c.Value, 10)
}

// String returns the expression in a form that parses back to it.
func (e Expr) String() string {
	// The usual case is apart, since a buffer that goes through an interface must be allocated.
	if pool, ok := e.Root.(*Pool); ok && e.Repeats <= 1 && e.Test == nil {
		return string(pool.appendTo(make([]byte, 0, 32)))
	}
	text := make([]byte, 0, 32)
	if e.Repeats > 1 {
		text = append(strconv.AppendInt(text, int64(e.Repeats), 10), 'x')
	}
	text = e.Root.appendTo(text)
	if e.Test != nil {
		// The space keeps "1d6! >= 5" from reading as an explosion on 5 or more.
		text = append(append(append(text, ' '), e.Test.Is...), ' ')
		text = strconv.AppendInt(text, e.Test.Value, 10)
	}
	return string(text)
}

func (n Number) appendTo(text []byte) []byte {
	return appendLabel(strconv.AppendInt(text, n.Value, 10), n.Label)
}

func (b Binary) appendTo(text []byte) []byte {
	if b.Op == '%' {
		return b.Right.appendTo(append(b.Left.appendTo(text), " % "...)) // Without the spaces, "4d6d%2" could come of it.
	}
	return b.Right.appendTo(append(b.Left.appendTo(text), b.Op))
}

func (n Negation) appendTo(text []byte) []byte {
	return n.Of.appendTo(append(text, '-'))
}

func (g Group) appendTo(text []byte) []byte {
	return appendLabel(append(g.Inner.appendTo(append(text, '(')), ')'), g.Label)
}

func (e Edge) appendTo(text []byte) []byte {
	if e.Worse {
		return append(e.Inner.appendTo(text), " dis"...)
	}
	return append(e.Inner.appendTo(text), " adv"...)
}

func appendLabel(text []byte, label string) []byte {
	if label == "" {
		return text
	}
	return append(append(append(text, '['), label...), ']')
}
