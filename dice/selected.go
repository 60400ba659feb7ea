package dice

import (
	"math/big"
	"slices"
)

// batch is a number of dice with the same distribution.
type batch struct {
	count int
	die   distribution
}

// placement is a point in handing out values to dice, from the lowest up.
type placement struct {
	placed [4]int // of each batch
	sum    int64  // of the kept dice among them
}

func (p placement) rank() int {
	return p.placed[0] + p.placed[1] + p.placed[2] + p.placed[3]
}

// selection counts the ways to reach each placement.
type selection struct {
	pool *Pool
	ways map[placement]*big.Int
	// The dice that are kept have the ranks from up to to.
	from, to int
}

// selected is the distribution of a pool's total under keep and drop. Going
// through the values in order, it decides how many dice show each; their ranks
// are then known, and so is which of them are kept.
func (c *calculator) selected(p *Pool, batches ...batch) (distribution, error) {
	var values []int64
	count, total := 0, big.NewInt(1)
	for _, b := range batches {
		count += b.count
		total.Mul(total, new(big.Int).Exp(b.die.total, big.NewInt(int64(b.count)), nil))
		for _, o := range b.die.outcomes {
			values = append(values, o.value)
		}
	}
	slices.Sort(values)

	s := selection{pool: p, ways: map[placement]*big.Int{{}: one}}
	s.from, s.to = kept(p.Selects, count)
	for _, value := range slices.Compact(values) {
		for i, b := range batches {
			if b.count == 0 || b.die.weightOf(value).Sign() == 0 {
				continue
			}
			if err := c.spend(len(s.ways)*(b.count+2)*2, total); err != nil {
				return distribution{}, err
			}
			s.place(value, i, b)
		}
	}

	w := weights{}
	for at, ways := range s.ways {
		if at.rank() == count {
			w.add(at.sum, ways)
		}
	}
	return w.over(total), nil
}

// place gives a value to any number of the dice that batch i has left.
func (s *selection) place(value int64, i int, b batch) {
	weight, worth := b.die.weightOf(value), s.pool.worth(s.pool.clamp(value))
	// At a batch's highest value, all that are left must show it.
	last := value == b.die.outcomes[len(b.die.outcomes)-1].value

	next, ways, factor := map[placement]*big.Int{}, new(big.Int), new(big.Int)
	for at, before := range s.ways {
		left := b.count - at.placed[i]
		ways.Set(before)
		for n := 0; n <= left; n++ {
			if !last || n == left {
				after := at
				after.placed[i] += n
				after.sum += worth * int64(max(0, min(after.rank(), s.to)-max(at.rank(), s.from)))
				if next[after] == nil {
					next[after] = new(big.Int)
				}
				next[after].Add(next[after], ways)
			}
			// From C(left, n)·weightⁿ to the same for n+1.
			ways.Mul(ways, weight).Mul(ways, factor.SetInt64(int64(left-n)))
			ways.Quo(ways, factor.SetInt64(int64(n+1)))
		}
	}
	s.ways = next
}
