package dice

import (
	"cmp"
	"errors"
	"maps"
	"math/big"
	"slices"
)

// distribution gives each value the chance weight/total. Whole weights keep it
// exact without the cost of reducing fractions. They may add up to a little
// less than total, where an endless chain of explosions was cut off.
type distribution struct {
	outcomes []outcome // by rising value
	total    *big.Int
}

type outcome struct {
	value  int64
	weight *big.Int // never changed once it is here, so it may be shared
}

var (
	one          = big.NewInt(1)
	errTooCostly = errors.New("too costly to compute")
)

func certain(value int64) distribution {
	return distribution{[]outcome{{value, one}}, one}
}

// weights collects a distribution's outcomes in any order.
type weights map[int64]*big.Int

func (w weights) add(value int64, weight *big.Int) {
	if sum, ok := w[value]; ok {
		sum.Add(sum, weight)
	} else if weight.Sign() != 0 {
		w[value] = new(big.Int).Set(weight)
	}
}

func (w weights) over(total *big.Int) distribution {
	d := distribution{make([]outcome, 0, len(w)), total}
	for _, value := range slices.Sorted(maps.Keys(w)) {
		d.outcomes = append(d.outcomes, outcome{value, w[value]})
	}
	return d
}

// where keeps the outcomes that pass, with their chances as they were.
func (d distribution) where(pass func(int64) bool) distribution {
	kept := slices.DeleteFunc(slices.Clone(d.outcomes), func(o outcome) bool { return !pass(o.value) })
	return distribution{kept, d.total}
}

func (d distribution) mapped(to func(int64) int64) distribution {
	w := weights{}
	for _, o := range d.outcomes {
		w.add(to(o.value), o.weight)
	}
	return w.over(d.total)
}

func (d distribution) weight() *big.Int {
	sum := new(big.Int)
	for _, o := range d.outcomes {
		sum.Add(sum, o.weight)
	}
	return sum
}

func (d distribution) weightOf(value int64) *big.Int {
	byValue := func(o outcome, v int64) int { return cmp.Compare(o.value, v) }
	i, found := slices.BinarySearchFunc(d.outcomes, value, byValue)
	if !found {
		return new(big.Int)
	}
	return d.outcomes[i].weight
}

// mass is the chance of any outcome at all.
func (d distribution) mass() float64 {
	return ratio(d.weight(), d.total)
}

func ratio(a, b *big.Int) float64 {
	quotient, _ := new(big.Float).Quo(new(big.Float).SetInt(a), new(big.Float).SetInt(b)).Float64()
	return quotient
}

// plus joins two sets of cases that exclude each other.
func (d distribution) plus(other distribution) distribution {
	common := new(big.Int).GCD(nil, nil, d.total, other.total)
	w, product := weights{}, new(big.Int)
	scale, otherScale := new(big.Int).Quo(other.total, common), new(big.Int).Quo(d.total, common)
	for _, o := range d.outcomes {
		w.add(o.value, product.Mul(o.weight, scale))
	}
	for _, o := range other.outcomes {
		w.add(o.value, product.Mul(o.weight, otherScale))
	}
	return w.over(scale.Mul(scale, d.total))
}

// times multiplies every chance by weight/total.
func (d distribution) times(weight, total *big.Int) distribution {
	w, product := weights{}, new(big.Int)
	for _, o := range d.outcomes {
		w.add(o.value, product.Mul(o.weight, weight))
	}
	return w.over(new(big.Int).Mul(d.total, total))
}

// bestOfTwo is the distribution of the higher of two tries, or of the lower.
func (d distribution) bestOfTwo(worse bool) distribution {
	outcomes := slices.Clone(d.outcomes)
	if worse {
		slices.Reverse(outcomes)
	}
	w, beaten, ways := weights{}, new(big.Int), new(big.Int)
	for _, o := range outcomes {
		// Both tries show this value, or either does and the other is beaten.
		w.add(o.value, ways.Mul(o.weight, ways.Add(ways.Lsh(beaten, 1), o.weight)))
		beaten.Add(beaten, o.weight)
	}
	return w.over(new(big.Int).Mul(d.total, d.total))
}
