package dice

import (
	"cmp"
	"math/big"
	"slices"
)

// Set adds up some separate totals, after keeping or dropping among them, as
// in {1d8, 1d6}kh1.
type Set struct {
	Parts   []Node
	Selects []Select
	Label   string
}

func (s Set) appendTo(text []byte) []byte {
	return appendLabel(s.appendEnd(appendList(append(text, '{'), s.Parts)), s.Label)
}

func (s Set) appendEnd(text []byte) []byte {
	text = append(text, '}')
	for _, selection := range s.Selects {
		text = selection.appendTo(text)
	}
	return text
}

func (s Set) show(p *presenter) {
	p.add("{")
	p.list(s.Parts)
	p.text = s.appendEnd(p.text)
	p.label(s.Label)
}

// sum adds up the totals that are kept, of some in rising order.
func (s Set) sum(sorted []int64) (sum int64, err error) {
	from, to := kept(s.Selects, len(sorted))
	for _, total := range sorted[from:to] {
		if sum, err = apply('+', sum, total); err != nil {
			return sum, err
		}
	}
	return sum, nil
}

func (s Set) span(c *checker) (span, error) {
	lows, highs := make([]int64, len(s.Parts)), make([]int64, len(s.Parts))
	for i, part := range s.Parts {
		bounds, err := asWhole(part).span(c)
		if err != nil {
			return span{}, err
		}
		lows[i], highs[i] = bounds.low, bounds.high
	}
	c.terms += len(s.Parts) + len(s.Selects)
	slices.Sort(lows)
	slices.Sort(highs)
	// A sum that overflows stops at the bound that it passed.
	low, _ := s.sum(lows)
	high, _ := s.sum(highs)
	return span{min(low, high), max(low, high)}, nil
}

func (s Set) roll(r *roller) (int64, error) {
	type rolled struct {
		total int64
		// Its pools are the roller's throws from first up to end.
		first, end int
	}
	parts := make([]rolled, len(s.Parts))
	for i, part := range s.Parts {
		first := len(r.throws)
		total, err := asWhole(part).roll(r)
		if err != nil {
			return 0, err
		}
		parts[i] = rolled{total, first, len(r.throws)}
	}
	slices.SortStableFunc(parts, func(a, b rolled) int { return cmp.Compare(a.total, b.total) })
	from, to := kept(s.Selects, len(parts))
	totals := make([]int64, len(parts))
	for rank, part := range parts {
		totals[rank] = part.total
		for i := part.first; i < part.end && (rank < from || rank >= to); i++ {
			r.throws[i].uncounted = true
		}
	}
	return s.sum(totals)
}

// odds goes through every combination of the parts' totals.
func (s Set) odds(c *calculator) (distribution, error) {
	parts, total, combinations := make([]distribution, len(s.Parts)), big.NewInt(1), 1
	for i, part := range s.Parts {
		var err error
		if parts[i], err = asWhole(part).odds(c); err != nil {
			return distribution{}, err
		}
		total.Mul(total, parts[i].total)
		combinations = min(combinations*len(parts[i].outcomes), int(Thorough))
	}
	if err := c.spend(combinations*(2*len(parts)+len(s.Selects)), total); err != nil {
		return distribution{}, err
	}
	w, totals, weight := weights{}, make([]int64, len(parts)), new(big.Int)
	for combination := range combinations {
		weight.SetInt64(1)
		for i, part := range parts {
			o := part.outcomes[combination%len(part.outcomes)]
			combination /= len(part.outcomes)
			totals[i] = o.value
			weight.Mul(weight, o.weight)
		}
		slices.Sort(totals)
		sum, err := s.sum(totals)
		if err != nil {
			return distribution{}, err
		}
		w.add(sum, weight)
	}
	return w.over(total), nil
}
