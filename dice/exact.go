package dice

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
)

// roundedDown works a node out in fractions, and rounds the result down.
type roundedDown struct {
	Node
}

// exactArithmetic is one of the three ways to work out a sum of fractions: by
// rolling it, by bounding it, or over all its outcomes. V is what it yields.
type exactArithmetic[V any] interface {
	// integer works out a part that is always whole.
	integer(Node) (V, error)
	constant(fraction) V
	combine(op operation, a, b V) (V, error)
	// await holds an edge for the next pool.
	await(Edge) error
}

func evaluateWhole[V any](with exactArithmetic[V], node Node) (V, error) {
	value, err := evaluate(with, node, "/")
	if err != nil {
		return value, err
	}
	return with.combine(operation(Floor), value, with.constant(whole(0)))
}

// evaluate goes from left to right. quotient is what "/" means here.
func evaluate[V any](with exactArithmetic[V], node Node, quotient operation) (V, error) {
	var op operation
	var operands []Node
	switch n := node.(type) {
	case Decimal:
		if n.Places < 0 || n.Places > maxPlaces {
			return *new(V), errors.New("a number has at most 9 decimal places")
		}
		value := n.value()
		return with.constant(fraction{value.Num().Int64(), value.Denom().Int64()}), nil
	case Group:
		return evaluate(with, n.Inner, quotient)
	case Edge:
		if err := with.await(n); err != nil {
			return *new(V), err
		}
		return evaluate(with, n.Inner, quotient)
	case Negation:
		op, operands = "-", []Node{Number{}, n.Of}
	case Binary:
		op, operands = operation(n.Op), []Node{n.Left, n.Right}
		if op == "/" {
			op = quotient
		}
	case Call:
		if err := n.check(); err != nil {
			return *new(V), err
		}
		op, operands = operation(n.Function), n.Args
		if n.Function == Floor || n.Function == Ceil || n.Function == Round {
			quotient = exactQuotient
		}
	default:
		return with.integer(node)
	}
	value, err := evaluate(with, operands[0], quotient)
	if err == nil && len(operands) == 1 {
		return with.combine(op, value, with.constant(whole(0)))
	}
	for i := 1; i < len(operands) && err == nil; i++ {
		var next V
		next, err = evaluate(with, operands[i], quotient)
		if err == nil {
			value, err = with.combine(op, value, next)
		}
	}
	return value, err
}

func (c Call) check() error {
	several := c.Function == Min || c.Function == Max
	switch {
	case several && len(c.Args) < 2:
		return fmt.Errorf("%s takes two values or more, as in %[1]s(1d6, 3)", c.Function)
	case !several && len(c.Args) != 1:
		return fmt.Errorf("%s takes one value, as in %[1]s(1d6/2)", c.Function)
	}
	return nil
}

func (n roundedDown) roll(r *roller) (int64, error) {
	value, err := evaluateWhole(exactRoller{r}, n.Node)
	return value.numerator, err
}

type exactRoller struct{ *roller }

func (r exactRoller) integer(node Node) (fraction, error) {
	value, err := node.roll(r.roller)
	return whole(value), err
}

func (exactRoller) constant(f fraction) fraction { return f }

func (exactRoller) combine(op operation, a, b fraction) (fraction, error) { return op.apply(a, b) }

func (r exactRoller) await(e Edge) error {
	r.edge = &e
	return nil
}

func (n roundedDown) span(c *checker) (span, error) {
	waiting := c.edge
	b, err := evaluateWhole(exactChecker{c}, n.Node)
	if err == nil && c.edge && !waiting {
		err = errEdgeNeedsDice
	}
	const most = 1 << 62
	return span{int64(max(-most, min(b.low, most))), int64(max(-most, min(b.high, most)))}, err
}

// bounds are rough, which is enough to tell how wide a total can be.
type bounds struct {
	low, high float64
}

type exactChecker struct{ *checker }

func (c exactChecker) integer(node Node) (bounds, error) {
	s, err := node.span(c.checker)
	return bounds{float64(s.low), float64(s.high)}, err
}

func (exactChecker) constant(f fraction) bounds {
	value := float64(f.numerator) / float64(f.denominator)
	return bounds{value, value}
}

func (c exactChecker) await(Edge) error {
	return c.awaitPool()
}

func (c exactChecker) combine(op operation, a, b bounds) (bounds, error) {
	c.terms += exactStepCost
	corners := func(values ...float64) bounds {
		const most = math.MaxInt64 // Past it the roll fails, and infinities would breed NaNs.
		return bounds{max(-most, slices.Min(values)), min(most, slices.Max(values))}
	}
	divides := op == "/" || op == "%" || op == exactQuotient
	switch {
	case divides && b == bounds{}:
		return bounds{}, errDivideByZero
	case op == "%":
		return corners(0, b.low, b.high), nil
	case divides && b.low <= 0 && b.high >= 0:
		reach := max(-a.low, a.high) * 100
		return corners(-reach, reach), nil
	case divides:
		quotient := corners(a.low/b.low, a.low/b.high, a.high/b.low, a.high/b.high)
		return bounds{math.Floor(quotient.low), quotient.high}, nil
	case op == "+":
		return corners(a.low+b.low, a.high+b.high), nil
	case op == "-":
		return corners(a.low-b.high, a.high-b.low), nil
	case op == "*":
		return corners(a.low*b.low, a.low*b.high, a.high*b.low, a.high*b.high), nil
	case op == operation(Abs):
		return bounds{max(0, a.low, -a.high), max(-a.low, a.high)}, nil
	case op == operation(Min):
		return bounds{min(a.low, b.low), min(a.high, b.high)}, nil
	case op == operation(Max):
		return bounds{max(a.low, b.low), max(a.high, b.high)}, nil
	}
	return bounds{math.Floor(a.low), math.Ceil(a.high)}, nil
}

func (n roundedDown) odds(c *calculator) (distribution, error) {
	d, err := evaluateWhole(exactCalculator{c}, n.Node)
	w := weights{}
	for value, weight := range d.weights {
		w.add(value.numerator, weight)
	}
	return w.over(d.total), err
}

// exactDistribution is a distribution of fractions.
type exactDistribution struct {
	weights map[fraction]*big.Int
	total   *big.Int
}

type exactCalculator struct{ *calculator }

func (c exactCalculator) integer(node Node) (exactDistribution, error) {
	d, err := node.odds(c.calculator)
	exact := exactDistribution{make(map[fraction]*big.Int, len(d.outcomes)), d.total}
	for _, o := range d.outcomes {
		exact.weights[whole(o.value)] = o.weight
	}
	return exact, err
}

func (exactCalculator) constant(f fraction) exactDistribution {
	return exactDistribution{map[fraction]*big.Int{f: one}, one}
}

func (c exactCalculator) await(e Edge) error {
	c.edge = &e
	return nil
}

func (c exactCalculator) combine(op operation, a, b exactDistribution) (exactDistribution, error) {
	d := exactDistribution{map[fraction]*big.Int{}, new(big.Int).Mul(a.total, b.total)}
	if err := c.spend(2*exactStepCost*len(a.weights)*len(b.weights), d.total); err != nil {
		return d, err
	}
	for x, xWeight := range a.weights {
		for y, yWeight := range b.weights {
			value, err := op.apply(x, y)
			if err != nil {
				return d, err
			}
			weight := new(big.Int).Mul(xWeight, yWeight)
			if before := d.weights[value]; before != nil {
				weight.Add(weight, before)
			}
			d.weights[value] = weight
		}
	}
	return d, nil
}
