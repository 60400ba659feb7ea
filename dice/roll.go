package dice

import (
	"slices"
)

// Roll is a rolled expression.
type Roll struct {
	expr    Expr
	results []result
	drawn   int
}

// result is one repeat: its total, and its pools from left to right.
type result struct {
	total  int64
	throws []throw
}

// throw is a rolled pool.
type throw struct {
	pool  *Pool
	dice  []die
	total int64
	// rival is the throw that lost to this one under adv or dis.
	rival *throw
	// uncounted dice were dropped from a Set, or only said how many to roll.
	uncounted bool
}

type die struct {
	// value is what the die counts as, after every modifier.
	value int64
	// trail is nil for a die that lies as it first fell.
	trail    *trail
	exploded bool
	dropped  bool
}

// trail is how a die came to its value.
type trail struct {
	replaced []int64 // by rerolls and then by a clamp, in order
	parts    []int64 // of a compound explosion
}

func (d *die) traced() *trail {
	if d.trail == nil {
		d.trail = &trail{}
	}
	return d.trail
}

func (d *die) replace(value int64) {
	d.traced().replaced = append(d.traced().replaced, d.value)
	d.value = value
}

type roller struct {
	source Source
	budget int
	edge   *Edge // waiting for its pool
	throws []throw
}

// Roll draws the expression's dice from source, at most budget of them. An
// error depends on the faces, so some dice have been drawn by then.
func (e Expr) Roll(source Source, budget int) (Roll, error) {
	r := roller{source: source, budget: budget}
	results := make([]result, max(e.Repeats, 1))
	root := asWhole(e.Root)
	for i := range results {
		total, err := root.roll(&r)
		if err != nil {
			return Roll{}, err
		}
		results[i], r.throws = result{total, r.throws}, nil
	}
	return Roll{expr: e, results: results, drawn: budget - r.budget}, nil
}

// Total returns the total of the roll, or of its first repeat.
func (r Roll) Total() int64 {
	return r.results[0].total
}

// Drawn returns how much of its budget the roll spent.
func (r Roll) Drawn() int {
	return r.drawn
}

// Kept returns the values of the dice that count, for each repeat.
func (r Roll) Kept() [][]int64 {
	kept := make([][]int64, len(r.results))
	for i, result := range r.results {
		for _, t := range result.throws {
			for _, d := range t.dice {
				if !d.dropped && !t.uncounted {
					kept[i] = append(kept[i], d.value)
				}
			}
		}
	}
	return kept
}

func (n Number) roll(*roller) (int64, error) {
	return n.Value, nil
}

func (g Group) roll(r *roller) (int64, error) {
	return g.Inner.roll(r)
}

func (n Negation) roll(r *roller) (int64, error) {
	return Binary{'-', Number{}, n.Of}.roll(r)
}

func (e Edge) roll(r *roller) (int64, error) {
	r.edge = &e
	return e.Inner.roll(r)
}

func (b Binary) roll(r *roller) (int64, error) {
	left, err := b.Left.roll(r)
	if err != nil {
		return 0, err
	}
	right, err := b.Right.roll(r)
	if err != nil {
		return 0, err
	}
	return apply(b.Op, left, right)
}

func (p *Pool) roll(r *roller) (int64, error) {
	if r.budget < p.Count {
		return 0, errTooManyDice
	}
	counted := r.throw(p)
	if r.edge != nil {
		rival := r.throw(p)
		if rival.total != counted.total && (rival.total < counted.total) == r.edge.Worse {
			counted, rival = rival, counted
		}
		counted.rival, r.edge = &rival, nil
	}
	if r.budget < 0 {
		return 0, errTooManyDice
	}
	r.throws = append(r.throws, counted)
	return counted.total, nil
}

// draw gives 0 and leaves the budget negative once it is spent. Every chain
// of rerolls or explosions stops on that.
func (r *roller) draw(p *Pool) int64 {
	r.budget--
	if r.budget < 0 {
		return 0
	}
	return p.value(r.source.Draw(p.Sides))
}

func (r *roller) throw(p *Pool) throw {
	dice := make([]die, p.Count)
	for i := range dice {
		dice[i].value = r.draw(p)
	}
	if p.Rerolls != nil {
		for i := range dice {
			r.reroll(p, &dice[i])
		}
	}
	if p.Explode != nil {
		dice = r.explode(p, dice)
	}
	for i := range dice {
		if clamped := p.clamp(dice[i].value); clamped != dice[i].value {
			dice[i].replace(clamped)
		}
	}
	if p.Selects != nil {
		markDropped(p, dice)
	}

	t := throw{pool: p, dice: dice}
	for _, d := range dice {
		if !d.dropped {
			t.total += p.worth(d.value)
		}
	}
	return t
}

func (r *roller) reroll(p *Pool, d *die) {
	for onceLeft := true; r.budget >= 0; d.replace(r.draw(p)) {
		if p.rerolls(d.value, false) {
			continue
		}
		if !onceLeft || !p.rerolls(d.value, true) {
			return
		}
		onceLeft = false
	}
}

func (r *roller) explode(p *Pool, first []die) []die {
	dice := make([]die, 0, len(first))
	for _, d := range first {
		for last := d.value; p.explodes(last) && r.budget >= 0; {
			last = r.draw(p)
			if !p.Explode.Compound {
				d.exploded = true
				dice, d = append(dice, d), die{value: last}
				continue
			}
			if d.traced().parts == nil {
				d.trail.parts = []int64{d.value}
			}
			d.trail.parts = append(d.trail.parts, last)
			d.value += last
		}
		dice = append(dice, d)
	}
	return dice
}

// markDropped ranks equal dice in the order that they fell.
func markDropped(p *Pool, dice []die) {
	sorted := make([]int64, len(dice))
	for i := range dice {
		sorted[i] = dice[i].value
	}
	slices.Sort(sorted)
	from, to := kept(p.Selects, len(dice))
	equalsBefore := make([]int, len(dice))
	for i := range dice {
		first, _ := slices.BinarySearch(sorted, dice[i].value)
		rank := first + equalsBefore[first]
		equalsBefore[first]++
		dice[i].dropped = rank < from || rank >= to
	}
}
