package powers

import (
	"fmt"
	"slices"
	"strings"

	"rollbot/rounds"
)

// maxStun is the most rounds that a power's stun lasts, so that no duel can be locked.
const maxStun = 2

// Effect is some lasting terms on a fighter, under a name.
type Effect struct {
	Name  string `json:"name"`
	Terms Terms  `json:"bonuses,omitzero"`
	Type  string `json:"type,omitempty"`
	// Soak is what is left of its shield, once that is rolled.
	Soak int `json:"soak,omitempty"`

	// Through is the last round of a CM's effect, or 0 for the whole fight.
	Through int `json:"through,omitempty"`

	// Source is the power or item, By its user and On its bearer. A CM's effect
	// has only On, or with none covers every body of the fighter that has it.
	Source rounds.ID `json:"source,omitempty"`
	By     rounds.ID `json:"by,omitempty"`
	On     rounds.ID `json:"on,omitempty"`
	// Left and StunLeft are in rounds that count. Waiting is set if this one does not.
	Left     Length `json:"left,omitempty"`
	StunLeft int    `json:"stun_left,omitempty"`
	Waiting  bool   `json:"waiting,omitempty"`
	// AwaitsInitiative keeps its initiative term until that has been rolled.
	AwaitsInitiative bool `json:"awaits_initiative,omitempty"`
}

// Covers reports whether the effect is on a body.
func (e *Effect) Covers(body rounds.ID) bool {
	return e.On == 0 || e.On == body
}

// Empty reports whether it has no term, or none left.
func (e *Effect) Empty() bool {
	return e.Terms == Terms{} && e.Soak == 0
}

// Does lists what the effect does.
func (e *Effect) Does() string {
	words := wordsOf(lasting, &e.Terms)
	if e.Type != "" && e.Terms.Poison != "" {
		words = append(words, e.Type)
	}
	if e.Soak > 0 {
		words = append(words, fmt.Sprint("shield ", e.Soak))
	}
	return strings.Join(words, ", ")
}

// Lasts says for how long it does that, or nothing for the whole fight.
func (e *Effect) Lasts() string {
	switch {
	case e.Through > 0:
		return fmt.Sprint("through round ", e.Through)
	case e.StunLeft > 0 && (e.Left == WholeFight || int(e.Left) > e.StunLeft):
		if e.Terms == (Terms{Stun: true}) && e.Soak == 0 {
			return rounds.Count(e.StunLeft, "round")
		}
		return strings.TrimPrefix(e.roundsLeft()+", the stun for "+fmt.Sprint(e.StunLeft), ", ")
	}
	return e.roundsLeft()
}

func (e *Effect) roundsLeft() string {
	if e.Left <= 0 {
		return ""
	}
	return rounds.Count(int(e.Left), "round")
}

// Burden is all the effects on one fighter.
type Burden struct {
	// Effects are from the oldest.
	Effects []Effect `json:"effects,omitempty"`
	// Freed holds the round in which a stun last left each body, or under 0 all of them.
	Freed map[rounds.ID]int `json:"freed,omitempty"`
}

// Stunned reports whether a body is.
func (b *Burden) Stunned(body rounds.ID) bool {
	for i := range b.Effects {
		if e := &b.Effects[i]; e.Terms.Stun && e.Covers(body) {
			return true
		}
	}
	return false
}

// MayBeStunned reports whether someone else's power could stun a body in a round.
func (b *Burden) MayBeStunned(body rounds.ID, round int) bool {
	freed := max(b.Freed[body], b.Freed[0])
	return !b.Stunned(body) && (freed == 0 || round > freed+1)
}

// Soak returns what is left of a body's shields.
func (b *Burden) Soak(body rounds.ID) (total int) {
	for i := range b.Effects {
		if e := &b.Effects[i]; e.Covers(body) {
			total += e.Soak
		}
	}
	return total
}

// From returns the effect that a power has on a body, or nil.
func (b *Burden) From(source, body rounds.ID) *Effect {
	for i := range b.Effects {
		if e := &b.Effects[i]; e.Source == source && e.On == body {
			return e
		}
	}
	return nil
}

// Land adds a power's effect as the newest, in place of the last that it made. It
// returns the effect as it stands, which is Empty if nothing of it has landed.
func (b *Burden) Land(e Effect, round int) Effect {
	if e.By != e.On && !b.MayBeStunned(e.On, round) {
		e.Terms.Stun, e.StunLeft = false, 0
	}
	if old := b.From(e.Source, e.On); old != nil {
		e.Waiting = e.Waiting && old.Waiting
		if old.Terms.Stun {
			e.Terms.Stun, e.StunLeft = true, max(e.StunLeft, old.stunLength())
			if e.Left != WholeFight {
				e.Left = max(e.Left, Length(old.stunLength()))
			}
		}
	}
	b.Effects = slices.DeleteFunc(b.Effects, func(old Effect) bool { return old.Source == e.Source && old.On == e.On })
	if !e.Empty() {
		b.Effects = append(b.Effects, e)
	}
	return e
}

func (e *Effect) stunLength() int {
	if e.Left == WholeFight {
		return e.StunLeft
	}
	return min(e.StunLeft, int(e.Left))
}

// End takes off the effects for which ends holds, and returns them.
func (b *Burden) End(round int, ends func(*Effect) bool) (ended []Effect) {
	kept := b.Effects[:0]
	for i := range b.Effects {
		e := &b.Effects[i]
		stunned := e.Terms.Stun
		over := ends(e)
		if stunned && (over || !e.Terms.Stun) {
			if b.Freed == nil {
				b.Freed = map[rounds.ID]int{}
			}
			b.Freed[e.On] = round
		}
		if over {
			ended = append(ended, *e)
		} else {
			kept = append(kept, *e)
		}
	}
	b.Effects = kept
	return ended
}

// RunDown counts a round off a power's effect, and reports whether that ends it.
// It is for Burden.End.
func (e *Effect) RunDown() bool {
	if e.Source == 0 || e.Waiting {
		e.Waiting = false
		return false
	}
	if e.StunLeft > 0 {
		e.StunLeft--
		e.Terms.Stun = e.StunLeft > 0
	}
	if e.Left > 0 {
		e.Left--
	}
	if e.Left == 0 && e.AwaitsInitiative {
		e.Terms, e.Soak, e.StunLeft = Terms{Initiative: e.Terms.Initiative}, 0, 0
		return false
	}
	return e.Left == 0 || e.Empty()
}

// AfterInitiative notes that the bearer has rolled it, and reports whether the
// effect had lasted only for that. It is for Burden.End.
func (e *Effect) AfterInitiative() bool {
	awaited := e.AwaitsInitiative
	e.AwaitsInitiative = false
	return awaited && e.Left == 0
}
