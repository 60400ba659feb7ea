package dice

// Counted is a pool whose number of dice is worked out, as in (1d4)d6. The
// Pool's own Count is ignored, and a count below one rolls no dice.
type Counted struct {
	Count Node
	Pool  *Pool
}

func (c Counted) of(count int64) *Pool {
	pool := *c.Pool
	pool.Count = int(max(0, min(count, MaxDice+1)))
	return &pool
}

func (c Counted) appendTo(text []byte) []byte {
	return c.Pool.appendDie(append(c.Count.appendTo(append(text, '(')), ')'))
}

func (c Counted) show(p *presenter) {
	p.add("(")
	c.Count.show(p)
	p.add(" dice: ")
	p.pool(c.Pool)
	p.add(")")
}

func (c Counted) span(k *checker) (span, error) {
	count, err := asWhole(c.Count).span(k)
	if err != nil {
		return span{}, err
	}
	// A count that explodes has no bound, and is left to the budget of the roll.
	most := count.high
	if count.low < count.high {
		most = min(most, max(count.low, 1, int64(MaxDice-k.dice)/2))
	}
	s, err := c.of(most).span(k)
	return span{min(0, s.low), max(0, s.high)}, err
}

func (c Counted) roll(r *roller) (int64, error) {
	first := len(r.throws)
	count, err := asWhole(c.Count).roll(r)
	if err != nil {
		return 0, err
	}
	for i := first; i < len(r.throws); i++ {
		r.throws[i].uncounted = true
	}
	return c.of(count).roll(r)
}

func (c Counted) odds(k *calculator) (distribution, error) {
	counts, err := asWhole(c.Count).odds(k)
	if err != nil {
		return counts, err
	}
	sum, edge := distribution{total: one}, k.edge
	for _, count := range counts.outcomes {
		d := certain(0)
		switch {
		case count.value > MaxDice:
			return d, errTooManyDice
		case count.value > 0:
			k.edge = edge
			if d, err = c.of(count.value).odds(k); err != nil {
				return d, err
			}
		}
		sum = sum.plus(d.times(count.weight, counts.total))
		if err := k.spend(8*len(sum.outcomes), sum.total); err != nil {
			return sum, err
		}
	}
	k.edge = nil
	return sum, nil
}
