package dice

import (
	"errors"
	"math"
)

var (
	errOverflow     = errors.New("the result is too big; use smaller numbers")
	errDivideByZero = errors.New("that divides by zero; divide by something that cannot be 0")
)

// apply computes a op b. On overflow it also returns the bound that was passed.
func apply(op byte, a, b int64) (int64, error) {
	switch op {
	case '+':
		if sum := a + b; (sum > a) == (b > 0) {
			return sum, nil
		}
		return overflow(b > 0)
	case '-':
		if difference := a - b; (difference < a) == (b > 0) {
			return difference, nil
		}
		return overflow(b < 0)
	case '*':
		if product := a * b; a == 0 || product/a == b && (a != -1 || b != math.MinInt64) {
			return product, nil
		}
		return overflow((a < 0) == (b < 0))
	case '%':
		return remainder(a, b)
	default:
		return divide(a, b)
	}
}

// remainder is what divide leaves over, so it has the sign of b.
func remainder(a, b int64) (int64, error) {
	if b == 0 {
		return 0, errDivideByZero
	}
	left := a % b
	if left != 0 && (left < 0) != (b < 0) {
		left += b
	}
	return left, nil
}

// divide rounds down, where Go rounds toward zero.
func divide(a, b int64) (int64, error) {
	switch {
	case b == 0:
		return 0, errDivideByZero
	case a == math.MinInt64 && b == -1:
		return overflow(true)
	case a%b != 0 && (a < 0) != (b < 0):
		return a/b - 1, nil
	default:
		return a / b, nil
	}
}

func overflow(upward bool) (int64, error) {
	if upward {
		return math.MaxInt64, errOverflow
	}
	return math.MinInt64, errOverflow
}
