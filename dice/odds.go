package dice

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
)

// Effort bounds the work of Odds, in steps of about a tenth of a microsecond.
type Effort int64

const (
	// Quick is cheap enough for the referee's own goroutine.
	Quick Effort = 30_000
	// Thorough may take a second or two.
	Thorough Effort = 12_000_000
)

// Odds is the distribution of an expression's total.
type Odds struct {
	distribution distribution
	// Samples is how many trial rolls the odds were estimated from; 0 if they
	// were computed.
	Samples int
	// Endless is set when explosions leave the total without bound. Computed
	// chances are then within 1e-9, instead of exact.
	Endless bool
	// Spent is the effort that they took.
	Spent Effort
}

// Odds computes the odds of one roll of the expression, or estimates them if
// that would take more than effort. It fails if a roll could.
func (e Expr) Odds(effort Effort) (Odds, error) {
	return e.OddsContext(context.Background(), effort)
}

// OddsContext is Odds that gives up, with the context's error, when ctx ends.
func (e Expr) OddsContext(ctx context.Context, effort Effort) (Odds, error) {
	c := calculator{stopped: ctx.Err, effort: int64(effort)}
	d, err := asWhole(e.Root).odds(&c)
	if errors.Is(err, errTooCostly) {
		return e.sample(ctx, effort)
	}
	return Odds{distribution: d, Endless: c.cut, Spent: effort - Effort(c.effort)}, err
}

// trialDice is a Source with a fixed seed, so that an estimate is the same
// each time it is asked for.
type trialDice struct {
	*rand.Rand
}

func (t trialDice) Draw(sides int) int {
	return t.IntN(sides) + 1
}

func (e Expr) sample(ctx context.Context, effort Effort) (Odds, error) {
	const mostSamples = 200_000
	source := trialDice{rand.New(rand.NewPCG(1, 2))}
	e.Repeats = 1
	var size checker
	_, _ = asWhole(e.Root).span(&size) // A fault shows in the first roll.
	w, samples := weights{}, 0
	for left := 2 * int(effort); left > 0 && samples < mostSamples; samples++ {
		roll, err := e.Roll(source, MaxDice)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return Odds{Spent: 3 * effort}, err
		}
		w.add(roll.Total(), one)
		left -= roll.drawn + 3*size.terms + 17
	}
	return Odds{distribution: w.over(big.NewInt(int64(samples))), Samples: samples, Spent: 3 * effort}, nil
}

// Chance returns the chance that the total meets a condition.
func (o Odds) Chance(c Condition) *big.Rat {
	return new(big.Rat).SetFrac(o.distribution.where(c.holds).weight(), o.distribution.total)
}

// Range returns the lowest and highest totals that were found.
func (o Odds) Range() (low, high int64) {
	outcomes := o.distribution.outcomes
	return outcomes[0].value, outcomes[len(outcomes)-1].value
}

// Mean returns the mean total.
func (o Odds) Mean() float64 {
	sum, product := new(big.Int), new(big.Int)
	for _, outcome := range o.distribution.outcomes {
		sum.Add(sum, product.Mul(outcome.weight, product.SetInt64(outcome.value)))
	}
	mean, _ := new(big.Rat).SetFrac(sum, o.distribution.total).Float64()
	return mean
}

// Spread returns the standard deviation of the total.
func (o Odds) Spread() float64 {
	mean, variance := o.Mean(), 0.0
	for _, outcome := range o.distribution.outcomes {
		distance := float64(outcome.value) - mean
		variance += ratio(outcome.weight, o.distribution.total) * distance * distance
	}
	return math.Sqrt(variance)
}

// Histogram divides the totals from low to high into at most bars ranges of
// equal width, and returns the chance of each.
func (o Odds) Histogram(low, high int64, bars int) []float64 {
	span := uint64(high - low) // It may not fit an int64.
	width := span/uint64(bars) + 1
	chances := make([]float64, span/width+1)
	for _, outcome := range o.distribution.outcomes {
		if low <= outcome.value && outcome.value <= high {
			chances[uint64(outcome.value-low)/width] += ratio(outcome.weight, o.distribution.total)
		}
	}
	return chances
}

// Quantile returns the lowest total that a share of all rolls do not exceed.
func (o Odds) Quantile(share float64) int64 {
	for _, outcome := range o.distribution.outcomes {
		share -= ratio(outcome.weight, o.distribution.total)
		if share <= 0 {
			return outcome.value
		}
	}
	_, high := o.Range()
	return high
}

// PlainMean returns the mean of a sum of numbers and unmodified dice, which
// takes no effort. It reports false for any other expression.
func (e Expr) PlainMean() (float64, bool) {
	switch n := e.Root.(type) {
	case Number:
		return float64(n.Value), true
	case Group:
		return Expr{Root: n.Inner}.PlainMean()
	case *Pool:
		facesStand := n.Rerolls == nil && n.Explode == nil && n.Min == nil && n.Max == nil
		plain := facesStand && n.Selects == nil && n.Success == nil
		return float64(n.Count) * float64(n.value(1)+n.Top()) / 2, plain
	case Binary:
		left, leftIsPlain := Expr{Root: n.Left}.PlainMean()
		right, rightIsPlain := Expr{Root: n.Right}.PlainMean()
		if n.Op == '-' {
			right = -right
		}
		return left + right, leftIsPlain && rightIsPlain && (n.Op == '+' || n.Op == '-')
	}
	return 0, false
}
