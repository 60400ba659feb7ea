package dice

import "math/big"

// fraction is an exact value, in lowest terms and with a positive denominator.
type fraction struct {
	numerator, denominator int64
}

func whole(n int64) fraction {
	return fraction{n, 1}
}

func (f fraction) rat() *big.Rat {
	return big.NewRat(f.numerator, f.denominator)
}

func floorOf(r *big.Rat) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom()))
}

// operation is a step of exact arithmetic: an operator, or a Function. One that
// takes a single value ignores its second.
type operation string

// exactQuotient is "/" within floor, ceil or round.
const exactQuotient operation = "exact /"

func (op operation) apply(first, second fraction) (fraction, error) {
	a, b := first.rat(), second.rat()
	if (op == "/" || op == "%" || op == exactQuotient) && b.Sign() == 0 {
		return fraction{}, errDivideByZero
	}
	switch op {
	case "+":
		a.Add(a, b)
	case "-":
		a.Sub(a, b)
	case "*":
		a.Mul(a, b)
	case exactQuotient:
		a.Quo(a, b)
	case "/":
		a = floorOf(a.Quo(a, b))
	case "%":
		a.Sub(a, b.Mul(b, floorOf(new(big.Rat).Quo(a, b))))
	case operation(Floor):
		a = floorOf(a)
	case operation(Ceil):
		a.Neg(floorOf(a.Neg(a)))
	case operation(Round):
		a = floorOf(a.Add(a, big.NewRat(1, 2)))
	case operation(Abs):
		a.Abs(a)
	default:
		if (a.Cmp(b) < 0) == (op == operation(Max)) {
			a = b
		}
	}
	if !a.Num().IsInt64() || !a.Denom().IsInt64() {
		return fraction{}, errOverflow
	}
	return fraction{a.Num().Int64(), a.Denom().Int64()}, nil
}
