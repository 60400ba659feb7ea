package formula

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Number is a value in hundredths.
type Number int64

const (
	// One is the whole number 1, and what a test that holds is worth.
	One Number = 100
	// Most bounds every result, either way.
	Most = 1_000_000_000 * One
)

// Whole returns a whole number, within the bounds.
func Whole[N int | int64](n N) Number {
	return Number(max(-int64(Most/One), min(int64(n), int64(Most/One)))) * One
}

// Flag returns 1 or 0.
func Flag(holds bool) Number {
	if holds {
		return One
	}
	return 0
}

// ParseNumber reads one such as 5, -2 or 4.5.
func ParseNumber(text string) (Number, error) {
	text = strings.Replace(text, "−", "-", 1)
	value, err := strconv.ParseFloat(text, 64)
	switch _, decimals, _ := strings.Cut(text, "."); {
	case err != nil && !errors.Is(err, strconv.ErrRange), strings.Trim(text, "+-.0123456789") != "":
		return 0, errors.New("is not a number, such as 5 or 4.5")
	case len(strings.TrimRight(decimals, "0")) > 2:
		return 0, errors.New("has more than two decimals")
	case math.Abs(value) > float64(Most/One):
		return 0, errors.New("is past a billion")
	}
	return Number(math.Round(value * float64(One))), nil
}

// Floor rounds down.
func (n Number) Floor() int {
	return int((n - (n%One+One)%One) / One)
}

// Within returns the nearest number from least to most.
func (n Number) Within(least, most Number) Number {
	return max(least, min(n, most))
}

func (n Number) String() string {
	if n%One == 0 {
		return strconv.Itoa(n.Floor())
	}
	return strconv.FormatFloat(float64(n)/float64(One), 'f', -1, 64)
}
