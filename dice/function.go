package dice

import (
	"math"
	"math/big"
)

// Function names a function.
type Function string

// The functions. A division inside the first three is exact, and Round takes a
// half upward. Min and Max take two values or more, and the others one.
const (
	Floor Function = "floor"
	Ceil  Function = "ceil"
	Round Function = "round"
	Abs   Function = "abs"
	Min   Function = "min"
	Max   Function = "max"
)

// Call is a function of some values.
type Call struct {
	Function Function
	Args     []Node
	Label    string
}

// Decimal is the constant Digits / 10^Places. A sum that holds one is worked
// out exactly, and then rounded down.
type Decimal struct {
	Digits int64
	Places int
	Label  string
}

// maxPlaces keeps a Decimal's denominator within an int64.
const maxPlaces = 9

func (c Call) appendTo(text []byte) []byte {
	text = appendList(append(append(text, c.Function...), '('), c.Args)
	return appendLabel(append(text, ')'), c.Label)
}

func appendList(text []byte, nodes []Node) []byte {
	for i, node := range nodes {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = node.appendTo(text)
	}
	return text
}

func (c Call) show(p *presenter) {
	p.add(string(c.Function) + "(")
	p.list(c.Args)
	p.add(")")
	p.label(c.Label)
}

func (d Decimal) value() *big.Rat {
	return big.NewRat(d.Digits, int64(math.Pow10(d.Places)))
}

func (d Decimal) appendTo(text []byte) []byte {
	return appendLabel(append(text, d.value().FloatString(d.Places)...), d.Label)
}

func (d Decimal) show(p *presenter) {
	p.add(d.value().FloatString(d.Places))
	p.label(d.Label)
}

func (c Call) span(k *checker) (span, error)            { return roundedDown{c}.span(k) }
func (c Call) roll(r *roller) (int64, error)            { return roundedDown{c}.roll(r) }
func (c Call) odds(k *calculator) (distribution, error) { return roundedDown{c}.odds(k) }

func (d Decimal) span(k *checker) (span, error)            { return roundedDown{d}.span(k) }
func (d Decimal) roll(r *roller) (int64, error)            { return roundedDown{d}.roll(r) }
func (d Decimal) odds(k *calculator) (distribution, error) { return roundedDown{d}.odds(k) }

// asWhole returns the node by which a value that must be whole is worked out.
// Most hold no fraction, and keep to the quicker arithmetic of integers.
func asWhole(node Node) Node {
	if mayBeFraction(node) {
		return roundedDown{node}
	}
	return node
}

func mayBeFraction(node Node) bool {
	switch n := node.(type) {
	case Decimal, Call:
		return true
	case Binary:
		return mayBeFraction(n.Right) || mayBeFraction(n.Left)
	case Negation:
		return mayBeFraction(n.Of)
	case Group:
		return mayBeFraction(n.Inner)
	case Edge:
		return mayBeFraction(n.Inner)
	}
	return false
}
