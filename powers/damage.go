package powers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/rounds"
)

// Stack is all the terms that are on one body.
type Stack []*Terms

// With adds some terms, unless they are empty.
func (s Stack) With(t *Terms) Stack {
	if *t == (Terms{}) {
		return s
	}
	return append(s, t)
}

// Sum adds up one number.
func (s Stack) Sum(of func(*Terms) int) (sum int) {
	for _, t := range s {
		sum += of(t)
	}
	return sum
}

// Boost is what is added to the damage of the body's hits.
func (s Stack) Boost() int {
	return s.Sum(func(t *Terms) int { return t.Boost })
}

// Damage is a sum of damage on its way to health. Its steps go in the order of
// its methods: Critical, Boost, Typed, Armor, Shields.
type Damage struct {
	Amount int
	// steps are those that changed the number.
	steps []string
	// stopped is set for a type that the target is immune to.
	stopped bool
}

// Steps lists what changed the number.
func (d *Damage) Steps() string {
	return strings.Join(d.steps, ", ")
}

func (d *Damage) change(to int, step func() string) {
	to = max(0, to)
	if to != max(0, d.Amount) {
		d.steps = append(d.steps, step())
	}
	d.Amount = to
}

// Critical doubles the damage. as says why.
func (d *Damage) Critical(as string) {
	d.change(2*d.Amount, func() string { return "doubled as " + as })
}

// Boost adds the attacker's boost.
func (d *Damage) Boost(attacker Stack) {
	boost := attacker.Boost()
	d.change(d.Amount+boost, func() string { return fmt.Sprintf("%+d boost", boost) })
}

// Typed stops, doubles or halves damage of a type. Each happens once at most.
func (d *Damage) Typed(kind string, target Stack) {
	d.Amount = max(0, d.Amount)
	named := cmp.Or(kind, everyType)
	if slices.ContainsFunc(target, func(t *Terms) bool { return t.Immune.Has(kind) }) {
		d.stopped = true
		d.change(0, func() string { return "immune to " + named })
	}
	if slices.ContainsFunc(target, func(t *Terms) bool { return t.Weak.Has(kind) }) {
		d.change(2*d.Amount, func() string { return "doubled for " + named })
	}
	if slices.ContainsFunc(target, func(t *Terms) bool { return t.Resist.Has(kind) }) {
		d.change(d.Amount/2, func() string { return "halved for " + named })
	}
}

// Armor takes off the target's armor.
func (d *Damage) Armor(target Stack) {
	if armor := target.Sum(func(t *Terms) int { return t.Armor }); !d.stopped {
		d.change(d.Amount-armor, func() string {
			if armor < 0 {
				return fmt.Sprintf("%+d for armor below 0", -armor)
			}
			return fmt.Sprintf("%+d armor", -armor)
		})
	}
}

// Shields spends a body's shields, from the oldest. It returns the effects that
// had nothing else, and have ended.
func (d *Damage) Shields(target *Burden, body rounds.ID, round int) []Effect {
	return target.End(round, func(e *Effect) bool {
		soaked := min(d.Amount, e.Soak)
		if soaked == 0 || !e.Covers(body) {
			return false
		}
		e.Soak -= soaked
		d.change(d.Amount-soaked, func() string { return fmt.Sprintf("%d soaked by %s", soaked, e.Name) })
		return e.Empty()
	})
}
