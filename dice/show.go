package dice

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// detail is how much of a roll is shown.
type detail int

const (
	everyDie detail = iota
	countsPerFace
	poolTotals
	totalsOnly
)

// presenter writes the working of one result.
type presenter struct {
	text   []byte
	detail detail
	throws []throw // not yet shown
	// alone is set when the pool is the whole expression, and needs no brackets.
	alone bool
}

// Show returns the working and the total, as in "[4+5] + 3 = 12". To fit in
// width bytes it gives up detail in steps, but never a total.
func (r Roll) Show(width int) string {
	for level := everyDie; ; level++ {
		// A die takes two bytes at the least.
		if level == everyDie && r.drawn*2 > width {
			continue
		}
		if text := r.show(level); len(text) <= width || level == totalsOnly {
			return string(text)
		}
	}
}

func (r Roll) show(level detail) []byte {
	p := presenter{text: make([]byte, 0, 24+3*min(r.drawn, 256)), detail: level}
	root := r.expr.Root
	if edge, ok := root.(Edge); ok {
		root = edge.Inner
	}
	_, p.alone = root.(*Pool)

	passed := 0
	for i, result := range r.results {
		switch {
		case i > 0 && level == totalsOnly:
			p.add(", ")
		case i > 0:
			p.add("; ")
		}
		p.result(root, result)
		if r.expr.Test == nil {
			continue
		}
		verdict := ", failure"
		if r.expr.Test.holds(result.total) {
			verdict = ", success"
			passed++
		}
		if level < totalsOnly || len(r.results) == 1 {
			p.add(verdict)
		}
	}
	if r.expr.Test != nil && len(r.results) > 1 {
		p.add(" (" + strconv.Itoa(passed) + " of " + strconv.Itoa(len(r.results)) + " succeed)")
	}
	return p.text
}

func (p *presenter) result(root Node, result result) {
	start := len(p.text)
	if p.detail < totalsOnly {
		p.throws = result.throws
		root.show(p)
	}
	var digits [20]byte
	total := strconv.AppendInt(digits[:0], result.total, 10)
	switch working := p.text[start:]; {
	case len(working) == 0:
		p.text = append(p.text, total...)
	case string(working) != string(total):
		p.text = append(append(p.text, " = "...), total...)
	}
}

func (p *presenter) add(text string) {
	p.text = append(p.text, text...)
}

func (p *presenter) number(n int64) {
	p.text = strconv.AppendInt(p.text, n, 10)
}

// label quotes all but plain words, which could otherwise pass for working.
func (p *presenter) label(label string) {
	switch {
	case label == "":
	case strings.ContainsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' }):
		p.add(" “" + label + "”")
	default:
		p.add(" " + label)
	}
}

func (p *presenter) list(nodes []Node) {
	for i, node := range nodes {
		if i > 0 {
			p.add(", ")
		}
		node.show(p)
	}
}

func (n Number) show(p *presenter) {
	p.number(n.Value)
	p.label(n.Label)
}

func (b Binary) show(p *presenter) {
	b.Left.show(p)
	p.text = append(p.text, ' ', b.Op, ' ')
	b.Right.show(p)
}

func (n Negation) show(p *presenter) {
	p.add("-")
	n.Of.show(p)
}

func (g Group) show(p *presenter) {
	p.add("(")
	g.Inner.show(p)
	p.add(")")
	p.label(g.Label)
}

func (e Edge) show(p *presenter) {
	e.Inner.show(p)
}

func (p *Pool) show(to *presenter) {
	to.pool(p)
}

func (p *presenter) pool(pool *Pool) {
	t := p.throws[0]
	p.throws = p.throws[1:]
	if p.detail == poolTotals {
		p.number(t.total)
		p.label(pool.Label)
		return
	}

	oneNumber := len(t.dice) == 1 && t.dice[0].trail == nil && !t.dice[0].dropped && t.rival == nil
	bracketed := !pool.adds() || !p.alone && !oneNumber || t.rival != nil || pool.Selects != nil
	if bracketed {
		p.add("[")
	}
	p.throw(t)
	if t.rival != nil {
		p.add(", not ")
		p.throw(*t.rival)
	}
	if bracketed {
		p.add("]")
	}
	p.label(pool.Label)
}

func (p *presenter) throw(t throw) {
	if p.dice(t, false) == 0 {
		p.add("none")
	}
	if slices.ContainsFunc(t.dice, func(d die) bool { return d.dropped }) {
		p.add(", dropped ")
		p.dice(t, true)
	}
}

// dice shows the kept dice or the dropped ones, and returns how many they are.
func (p *presenter) dice(t throw, dropped bool) (shown int) {
	separator := " "
	if t.pool.adds() && !dropped {
		separator = "+"
	}
	var counts map[int64]int64
	if p.detail == countsPerFace {
		counts = map[int64]int64{}
	}
	for _, d := range t.dice {
		if d.dropped != dropped {
			continue
		}
		shown++
		if counts != nil {
			counts[d.value]++
			continue
		}
		if shown > 1 {
			p.add(separator)
		}
		p.die(t.pool, d)
	}
	if counts == nil {
		return shown
	}
	for i, value := range slices.Sorted(maps.Keys(counts)) {
		if i > 0 {
			p.add(", ")
		}
		p.die(t.pool, die{value: value, dropped: dropped})
		p.add("×")
		p.number(counts[value])
	}
	return shown
}

func (p *presenter) die(pool *Pool, d die) {
	if d.trail != nil {
		p.trail(d)
	} else {
		if pool.Fate && d.value > 0 {
			p.add("+")
		}
		p.number(d.value)
	}
	if d.exploded {
		p.add("!")
	}
	if pool.Success != nil && !d.dropped {
		p.add([...]string{"✗", "", "✓"}[pool.worth(d.value)+1])
	}
}

// trail shows each value that the die held, as in "1→6" or "(6!+6!+2)→10".
func (p *presenter) trail(d die) {
	var compound int64
	for _, part := range d.trail.parts {
		compound += part
	}
	values := append(slices.Clip(d.trail.replaced), d.value)
	compoundAt := len(values) - 1
	if compound != d.value {
		compoundAt-- // It was clamped afterwards.
	}
	for i, value := range values {
		if i > 0 {
			p.add("→")
		}
		if d.trail.parts == nil || i != compoundAt {
			p.number(value)
			continue
		}
		p.add("(")
		for j, part := range d.trail.parts {
			if j > 0 {
				p.add("!+")
			}
			p.number(part)
		}
		p.add(")")
	}
}
