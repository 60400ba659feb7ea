// Package formula extends dice expressions with names, charts and tests, for a table's
// own system. parser.ParseFormula reads one. It has no arithmetic and no dice of its
// own: it puts numbers in the place of its additions, and package dice does the rest.
package formula

import (
	"slices"

	"rollbot/dice"
)

// MaxDice is how many one formula may draw, with their explosions.
const MaxDice = 100

// Formula is one that has been read.
type Formula struct {
	Text string
	Root dice.Node
	// Reads are its names, each once.
	Reads []Ref
	// Dice is the first of its dice, or of its names that hold some, as written.
	Dice string
	// Parts measures the work of evaluating it.
	Parts int
}

// Ref is a name: one's own, or the other's.
type Ref struct {
	Name  string
	Their bool
}

// Vocabulary says what a formula may name. Its errors are whole messages.
type Vocabulary interface {
	// Check also reports whether the name holds dice.
	Check(Ref) (isDice bool, err error)
	Chart(name string) (Chart, error)
}

// Span is where a part stands in a formula's Text.
type Span struct{ Start, End int }

// node lets a part stand in a tree of dice. Only this package may evaluate such a tree.
type node struct{ dice.Number }

// Name is a number, or dice, that a Scope has.
type Name struct {
	node
	Span
	Ref
}

// Dice are a pool whose Count or Sides, where not nil, take the place of its own.
type Dice struct {
	node
	Span
	Pool         *dice.Pool
	Count, Sides dice.Node
}

// AnySides are those of a pool whose sides are a formula, and so also the face on which it explodes.
const AnySides = dice.MaxSides + 1

// Lookup is a chart's value for a number, or the sum of its values for Each die.
type Lookup struct {
	node
	Chart Chart
	Of    dice.Node
	Each  bool
}

// Test is worth 1 or 0. Not has only a Right.
type Test struct {
	node
	Op          Op
	Left, Right dice.Node
}

// Op is a dice.Comparison, or one of those below.
type Op string

// The tests that dice lack.
const (
	Unequal Op = "!="
	Not     Op = "not"
	And     Op = "and"
	Or      Op = "or"
)

func (op Op) holds(a, b Number) bool {
	switch op {
	case Op(dice.Equal):
		return a == b
	case Op(dice.Below):
		return a < b
	case Op(dice.AtMost):
		return a <= b
	case Op(dice.Above):
		return a > b
	case Op(dice.AtLeast):
		return a >= b
	case Unequal:
		return a != b
	case Not:
		return b == 0
	case And:
		return a != 0 && b != 0
	default:
		return a != 0 || b != 0
	}
}

// Chart gives values to ranges of whole numbers. Of those that overlap, the later counts.
type Chart []Range

// Range is one entry of a Chart.
type Range struct {
	From, To int
	Value    Number
}

func (c Chart) at(n int) Number {
	for _, r := range slices.Backward(c) {
		if r.From <= n && n <= r.To {
			return r.Value
		}
	}
	return 0
}
