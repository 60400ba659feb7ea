package dice

import "math/big"

// negligible is the chance below which a chain of explosions is not followed.
// Even MaxDice such chains stay far within an error of 1e-9.
const negligible = 1e-15

// calculator works out distributions, and gives up when its effort is spent.
type calculator struct {
	// stopped returns an error once nobody waits for the result.
	stopped func() error
	effort  int64
	edge    *Edge // waiting for its pool
	// cut is set once a chain of explosions has been cut off.
	cut bool
}

// spend pays for steps of arithmetic on numbers as long as size.
func (c *calculator) spend(steps int, size *big.Int) error {
	c.effort -= int64(steps) * int64(1+size.BitLen()/512)
	if c.effort < 0 {
		return errTooCostly
	}
	return c.stopped()
}

func (n Number) odds(*calculator) (distribution, error) {
	return certain(n.Value), nil
}

func (g Group) odds(c *calculator) (distribution, error) {
	return g.Inner.odds(c)
}

func (n Negation) odds(c *calculator) (distribution, error) {
	return Binary{'-', Number{}, n.Of}.odds(c)
}

func (e Edge) odds(c *calculator) (distribution, error) {
	c.edge = &e
	return e.Inner.odds(c)
}

func (b Binary) odds(c *calculator) (distribution, error) {
	left, err := b.Left.odds(c)
	if err != nil {
		return left, err
	}
	right, err := b.Right.odds(c)
	if err != nil {
		return right, err
	}
	return c.combine(b.Op, left, right)
}

func (c *calculator) combine(op byte, left, right distribution) (distribution, error) {
	total := new(big.Int).Mul(left.total, right.total)
	if err := c.spend(len(left.outcomes)*len(right.outcomes), total); err != nil {
		return distribution{}, err
	}
	w, product := weights{}, new(big.Int)
	for _, l := range left.outcomes {
		for _, r := range right.outcomes {
			value, err := apply(op, l.value, r.value)
			if err != nil {
				return distribution{}, err
			}
			w.add(value, product.Mul(l.weight, r.weight))
		}
	}
	// New outcomes cost memory and sorting as well.
	return w.over(total), c.spend(4*len(w), one)
}

func (p *Pool) odds(c *calculator) (distribution, error) {
	edge := c.edge
	c.edge = nil
	d, err := c.pool(p)
	if err == nil && edge != nil {
		d = d.bestOfTwo(edge.Worse)
	}
	return d, err
}

func (c *calculator) pool(p *Pool) (distribution, error) {
	if err := c.spend((16+len(p.Rerolls)/8)*p.Sides, one); err != nil {
		return distribution{}, err
	}
	plain := distribution{make([]outcome, p.Sides), big.NewInt(int64(p.Sides))}
	for i := range plain.outcomes {
		plain.outcomes[i] = outcome{p.value(i + 1), one}
	}
	die := rerolled(p, plain)
	score := func(value int64) int64 { return p.worth(p.clamp(value)) }

	var err error
	switch {
	case p.Explode == nil:
	case p.Explode.Compound:
		die, err = c.chain(p, die, plain, func(value int64) int64 { return value })
	case p.Selects != nil:
		return c.selectExploded(p, die, plain)
	default:
		die, err = c.chain(p, die, plain, score)
		score = func(scored int64) int64 { return scored }
	}
	if err != nil {
		return distribution{}, err
	}
	if p.Selects != nil {
		return c.selected(p, batch{p.Count, die})
	}

	die = die.mapped(score)
	sum := die
	for i := 1; i < p.Count && err == nil; i++ {
		sum, err = c.combine('+', sum, die)
	}
	return sum, err
}

// rerolled is the distribution of one die after its rerolls.
func rerolled(p *Pool, plain distribution) distribution {
	if p.Rerolls == nil {
		return plain
	}
	settled := plain.where(func(value int64) bool { return !p.rerolls(value, false) })
	settled.total = settled.weight()
	again := func(value int64) bool { return p.rerolls(value, true) }
	stays := settled.where(func(value int64) bool { return !again(value) })
	return stays.plus(settled.times(settled.where(again).weight(), settled.total))
}

// chain is the distribution of the summed scores of a die and its explosions.
func (c *calculator) chain(p *Pool, first, later distribution, score func(int64) int64) (distribution, error) {
	ends := func(value int64) bool { return !p.explodes(value) }
	done, open := first.where(ends).mapped(score), first.where(p.explodes).mapped(score)
	stops, goesOn := later.where(ends).mapped(score), later.where(p.explodes).mapped(score)
	for open.mass() > negligible {
		c.cut = true
		ended, err := c.combine('+', open, stops)
		if err != nil {
			return ended, err
		}
		done = done.plus(ended)
		if err := c.spend(8*len(done.outcomes), done.total); err != nil {
			return done, err
		}
		if open, err = c.combine('+', open, goesOn); err != nil {
			return open, err
		}
	}
	return done, nil
}

// selectExploded handles keep and drop over a pool whose size varies. It sums
// over how many of the first dice explode, and how many of the added ones;
// given those, the dice fall into four batches of independent like dice.
func (c *calculator) selectExploded(p *Pool, first, later distribution) (distribution, error) {
	stops := func(value int64) bool { return !p.explodes(value) }
	firstStops, firstGoes := first.where(stops), first.where(p.explodes)
	laterStops, laterGoes := later.where(stops), later.where(p.explodes)

	sum := distribution{total: one}
	for chains := 0; chains <= p.Count && (chains == 0 || firstGoes.outcomes != nil); chains++ {
		for extra, previous := 0, 0.0; ; extra++ {
			d, err := c.selected(p, batch{p.Count - chains, firstStops}, batch{chains, firstGoes},
				batch{chains, laterStops}, batch{extra, laterGoes})
			if err != nil {
				return d, err
			}
			// The ways to pick the dice that explode, and to share the extra ones among them.
			ways := binomial(p.Count, chains)
			if chains > 0 {
				ways.Mul(ways, binomial(extra+chains-1, extra))
			}
			d = d.times(ways, one)
			sum = sum.plus(d)
			if err := c.spend(8*(len(sum.outcomes)+len(d.outcomes)+p.Sides), sum.total); err != nil {
				return sum, err
			}
			mass := d.mass()
			if chains == 0 || mass <= previous && mass < 1000*negligible {
				break
			}
			previous, c.cut = mass, true
		}
	}
	return sum, nil
}

func binomial(n, k int) *big.Int {
	return new(big.Int).Binomial(int64(n), int64(k))
}
