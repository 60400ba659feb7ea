package dice

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

var (
	errTooManyDice   = errors.New("that needs more than 10,000 dice; roll fewer")
	errTooManyTerms  = errors.New("with its macros and repeats, that is too much arithmetic for one line; shorten it")
	errEdgeNeedsDice = errors.New("adv and dis need dice, as in 1d20+3 adv")
)

// span bounds the values that a node can take.
type span struct {
	low, high int64
}

type checker struct {
	// chain is how long to suppose that an explosion can go on.
	chain int64
	dice  int
	terms int
	// edge is set while an adv or a dis waits for its pool.
	edge bool
}

func (c *checker) awaitPool() error {
	if c.edge {
		return errors.New("those dice already have adv or dis; give it once")
	}
	c.edge = true
	return nil
}

// Check finds the faults that do not depend on the faces, so that they can be
// refused before any die is drawn.
func (e Expr) Check() error {
	return CheckTogether(e)
}

// CheckTogether is Check for expressions that share one budget of dice.
func CheckTogether(exprs ...Expr) error {
	dice, terms := 0, 0
	for _, e := range exprs {
		if e.Repeats > maxRepeats {
			return fmt.Errorf("%d repeats are too many; the most is %d", e.Repeats, maxRepeats)
		}
		c := checker{chain: MaxDice}
		if _, err := asWhole(e.Root).span(&c); err != nil {
			return err
		}
		dice += c.dice * max(e.Repeats, 1)
		if dice > MaxDice {
			return errTooManyDice
		}
		terms += c.terms * max(e.Repeats, 1)
		if terms > maxTerms {
			return errTooManyTerms
		}
	}
	return nil
}

// Dice returns how many dice a roll takes, before any reroll or explosion.
func (e Expr) Dice() int {
	var c checker
	_, _ = asWhole(e.Root).span(&c) // Check has reported any fault.
	return c.dice * max(e.Repeats, 1)
}

// TotalsWidth returns the most bytes that the totals of a roll could take,
// short of a freak run of explosions.
func (e Expr) TotalsWidth() int {
	s, _ := asWhole(e.Root).span(&checker{chain: 64})
	width := max(len(strconv.FormatInt(s.low, 10)), len(strconv.FormatInt(s.high, 10)))
	return max(e.Repeats, 1) * (width + len(", "))
}

func (n Number) span(*checker) (span, error) {
	return span{n.Value, n.Value}, nil
}

func (g Group) span(c *checker) (span, error) {
	c.terms++
	return g.Inner.span(c)
}

func (n Negation) span(c *checker) (span, error) {
	return Binary{'-', Number{}, n.Of}.span(c)
}

func (e Edge) span(c *checker) (span, error) {
	if err := c.awaitPool(); err != nil {
		return span{}, err
	}
	s, err := e.Inner.span(c)
	if err == nil && c.edge {
		err = errEdgeNeedsDice
	}
	return s, err
}

func (b Binary) span(c *checker) (span, error) {
	left, err := b.Left.span(c)
	if err != nil {
		return span{}, err
	}
	right, err := b.Right.span(c)
	if err != nil {
		return span{}, err
	}

	c.terms++
	if b.Op == '%' && right != (span{}) {
		return span{min(0, right.low), max(0, right.high)}, nil
	}
	// The extremes of a result lie at the extremes of the operands, or for a
	// quotient at the divisors nearest zero.
	nearOne, nearMinusOne := max(right.low, min(1, right.high)), min(right.high, max(-1, right.low))
	operands := [...]int64{right.low, right.high, nearOne, nearMinusOne}
	result, possible := span{math.MaxInt64, math.MinInt64}, false
	for _, x := range [...]int64{left.low, left.high} {
		for _, y := range operands {
			var value int64
			value, err = apply(b.Op, x, y)
			if errors.Is(err, errDivideByZero) {
				continue
			}
			possible = possible || err == nil
			result = span{min(result.low, value), max(result.high, value)}
		}
	}
	if !possible && result.low >= result.high {
		return span{}, err
	}
	return result, nil
}

func (p *Pool) span(c *checker) (span, error) {
	if err := p.check(); err != nil {
		return span{}, err
	}
	// Each die is held against each reroll.
	c.terms += 1 + len(p.Selects) + len(p.Rerolls)*(1+p.Count/20)
	c.dice += p.Count
	if c.edge {
		c.dice += p.Count
		c.edge = false
	}

	die, most := span{p.value(1), p.Top()}, p.Count
	switch {
	case p.Explode != nil && p.Explode.Compound:
		die = span{min(die.low, die.low*c.chain), die.high * c.chain}
	case p.Explode != nil:
		most = min(MaxDice, p.Count*int(c.chain))
	}
	die = span{p.clamp(die.low), p.clamp(die.high)}
	if p.Success != nil {
		die = span{-1, 1}
	}
	from, to := kept(p.Selects, p.Count)
	fewestKept := int64(to - from)
	from, to = kept(p.Selects, most)
	mostKept := int64(to - from)
	return span{min(die.low*fewestKept, die.low*mostKept), max(die.high*fewestKept, die.high*mostKept)}, nil
}

func (p *Pool) check() error {
	switch {
	case p.Count < 1:
		return errors.New("that is no dice at all; roll at least one, as in 1d6")
	case p.Count > MaxDice:
		return errTooManyDice
	case p.Sides < 1:
		return errors.New("a die needs at least one side, as in d6 or d100")
	case p.Sides > MaxSides:
		return errors.New("a die has at most 1,000,000 sides")
	case p.Min != nil && *p.Min > MaxSides:
		return errors.New("min is at most 1,000,000")
	case p.Min != nil && p.Max != nil && *p.Min > *p.Max:
		return errors.New("min is above max; swap them")
	case p.Failure != nil && p.Success == nil:
		return errors.New("f takes failures off a count; add a target, as in 5d10t7f1")
	case !p.canSettle():
		return fmt.Errorf("every face of %s rerolls or explodes; leave one that does neither", p.appendTo(nil))
	}
	return nil
}

// canSettle reports whether some face neither rerolls for ever nor explodes.
// Each condition covers one run of faces, so if there is such a face, there is
// one at an end of the die or beside the end of a run.
func (p *Pool) canSettle() bool {
	if p.Rerolls == nil && p.Explode == nil {
		return true
	}
	candidates := []int64{p.value(1), p.Top()}
	around := func(c Condition) { candidates = append(candidates, c.Value-1, c.Value, c.Value+1) }
	for _, reroll := range p.Rerolls {
		around(reroll.When)
	}
	if p.Explode != nil {
		around(p.Explode.When)
	}
	return slices.ContainsFunc(candidates, func(value int64) bool {
		return value >= p.value(1) && value <= p.Top() && !p.rerolls(value, false) && !p.explodes(value)
	})
}
