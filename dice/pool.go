package dice

import "strconv"

// Pool is a number of like dice with their modifiers, which apply in the order
// of the fields.
type Pool struct {
	Count, Sides int
	// Fate dice have three sides, worth -1, 0 and +1.
	Fate bool

	Rerolls  []Reroll
	Explode  *Explosion
	Min, Max *int64
	Selects  []Select
	// With Success set the pool counts dice instead of adding them, and each
	// Failure takes one off.
	Success, Failure *Condition

	Label string
}

// Reroll replaces a die for as long as it meets the condition, or just once.
type Reroll struct {
	When Condition
	Once bool
}

// Explosion adds a die for each that meets the condition.
type Explosion struct {
	When Condition
	// Compound adds the new die into the old one.
	Compound bool
}

// Select keeps or drops the Count highest or lowest dice.
type Select struct {
	Drop, Highest bool
	Count         int
}

// Top returns the value of the highest face.
func (p *Pool) Top() int64 {
	return p.value(p.Sides)
}

func (p *Pool) value(face int) int64 {
	if p.Fate {
		return int64(face - 2)
	}
	return int64(face)
}

func (p *Pool) rerolls(value int64, once bool) bool {
	for _, reroll := range p.Rerolls {
		if reroll.Once == once && reroll.When.holds(value) {
			return true
		}
	}
	return false
}

func (p *Pool) explodes(value int64) bool {
	return p.Explode != nil && p.Explode.When.holds(value)
}

func (p *Pool) clamp(value int64) int64 {
	if p.Min != nil {
		value = max(value, *p.Min)
	}
	if p.Max != nil {
		value = min(value, *p.Max)
	}
	return value
}

// worth is what a kept die adds to the pool's total.
func (p *Pool) worth(value int64) int64 {
	if p.Success == nil {
		return value
	}
	var count int64
	if p.Success.holds(value) {
		count++
	}
	if p.Failure != nil && p.Failure.holds(value) {
		count--
	}
	return count
}

// adds reports whether the dice can be shown as a sum.
func (p *Pool) adds() bool {
	return p.Success == nil && !p.Fate
}

// kept returns which of n values, sorted from the lowest, survive the selects.
func kept(selects []Select, n int) (from, to int) {
	from, to = 0, n
	for _, s := range selects {
		count := min(s.Count, to-from)
		switch {
		case s.Drop && s.Highest:
			to -= count
		case s.Drop:
			from += count
		case s.Highest:
			from = to - count
		default:
			to = from + count
		}
	}
	return from, to
}

func (p *Pool) appendTo(text []byte) []byte {
	return p.appendDie(strconv.AppendInt(text, int64(p.Count), 10))
}

// appendDie writes all that follows the count.
func (p *Pool) appendDie(text []byte) []byte {
	text = append(text, 'd')
	if p.Fate {
		text = append(text, 'F')
	} else {
		text = strconv.AppendInt(text, int64(p.Sides), 10)
	}
	for _, reroll := range p.Rerolls {
		text = append(text, 'r')
		if reroll.Once {
			text = append(text, 'o')
		}
		text = reroll.When.appendTo(text, Equal)
	}
	if p.Explode != nil {
		text = append(text, '!')
		if p.Explode.Compound {
			text = append(text, '!')
		}
		if p.Explode.When != (Condition{Equal, p.Top()}) {
			text = p.Explode.When.appendTo(text, "")
		}
	}
	if p.Min != nil {
		text = strconv.AppendInt(append(text, "min"...), *p.Min, 10)
	}
	if p.Max != nil {
		text = strconv.AppendInt(append(text, "max"...), *p.Max, 10)
	}
	for _, s := range p.Selects {
		text = s.appendTo(text)
	}
	if p.Success != nil {
		text = p.Success.appendTo(append(text, 't'), AtLeast)
	}
	if p.Failure != nil {
		text = p.Failure.appendTo(append(text, 'f'), AtMost)
	}
	return appendLabel(text, p.Label)
}

func (s Select) appendTo(text []byte) []byte {
	verb, end := byte('k'), byte('l')
	if s.Drop {
		verb = 'd'
	}
	if s.Highest {
		end = 'h'
	}
	return strconv.AppendInt(append(text, verb, end), int64(s.Count), 10)
}
