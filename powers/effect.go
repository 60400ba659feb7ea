package powers

import (
	"fmt"
	"slices"
	"strings"

	"rollbot/rounds"
)

// Effect is some lasting terms on a fighter, under a name.
type Effect struct {
	Name  string `json:"name"`
	Terms Terms  `json:"bonuses,omitzero"`
	Type  string `json:"type,omitempty"`
	// Soak is what is left of its shield, once that is rolled.
	Soak int `json:"soak,omitempty"`
	// Save is the roll with which its bearer throws it off, or 0.
	Save   int    `json:"save,omitempty"`
	Upkeep upkeep `json:"upkeep,omitzero"`
	// Condition is set for one that the table keeps by name, and Tag if that has no term.
	Condition bool `json:"condition,omitempty"`
	Tag       bool `json:"tag,omitempty"`

	// Through is the last round of a CM's effect, or 0 for the whole fight.
	Through int `json:"through,omitempty"`

	// Source is the power or item, By its user and On its bearer. A CM's effect
	// has only On, or with none covers every body of the fighter that has it.
	Source rounds.ID `json:"source,omitempty"`
	By     rounds.ID `json:"by,omitempty"`
	On     rounds.ID `json:"on,omitempty"`
	// Left and the next three are in rounds that count. Waiting is set if this one does not.
	Left         Length `json:"left,omitempty"`
	StunLeft     int    `json:"stun_left,omitempty"`
	SilenceLeft  int    `json:"silence_left,omitempty"`
	ImmunityLeft int    `json:"immunity_left,omitempty"`
	Waiting      bool   `json:"waiting,omitempty"`
	// AwaitsInitiative keeps its initiative term until that has been rolled.
	AwaitsInitiative bool `json:"awaits_initiative,omitempty"`
}

// Covers reports whether the effect is on a body.
func (e *Effect) Covers(body rounds.ID) bool {
	return e.On == 0 || e.On == body
}

// Empty reports whether it has no term, or none left.
func (e *Effect) Empty() bool {
	return e.Terms == Terms{} && e.Soak == 0 && !e.Tag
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
	length, words := int(e.Left), []string(nil)
	for _, l := range locks {
		left := *l.left(e)
		if left == 0 || e.Left != WholeFight && int(e.Left) <= left {
			continue
		}
		others := *e
		if l.set(&others.Terms, false); others.Empty() {
			length = left
		} else {
			words = append(words, fmt.Sprint("the ", l.noun, " for ", left))
		}
	}
	if e.Through > 0 {
		words = append(words, fmt.Sprint("through round ", e.Through))
	} else if length > 0 {
		words = slices.Insert(words, 0, rounds.Count(length, "round"))
	}
	if e.Save != 0 {
		words = append(words, fmt.Sprint("save ", e.Save))
	}
	if e.Upkeep.Needed {
		words = append(words, fmt.Sprint("upkeep ", e.Upkeep))
	}
	return strings.Join(words, ", ")
}

// Burden is all the effects on one fighter.
type Burden struct {
	// Effects are from the oldest.
	Effects []Effect `json:"effects,omitempty"`
	// Freed holds the round in which a stun last left each body, or under 0 all of them.
	Freed map[rounds.ID]int `json:"freed,omitempty"`
	// Unsilenced and Exposed do the same for silence, and for immunity to all.
	Unsilenced map[rounds.ID]int `json:"unsilenced,omitempty"`
	Exposed    map[rounds.ID]int `json:"exposed,omitempty"`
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
	return b.Like(&Effect{Source: source, On: body})
}

// Like returns the effect that a new one would renew, or nil. A condition is the same whoever applies it.
func (b *Burden) Like(e *Effect) *Effect {
	for i := range b.Effects {
		if b.Effects[i].isLike(e) {
			return &b.Effects[i]
		}
	}
	return nil
}

func (e *Effect) isLike(other *Effect) bool {
	if e.Condition || other.Condition {
		return e.Condition == other.Condition && strings.EqualFold(e.Name, other.Name) && e.Covers(other.On)
	}
	return e.Source == other.Source && e.On == other.On
}

// Land adds a power's effect as the newest, in place of the last that it made. It
// returns the effect as it stands, which is Empty if nothing of it has landed.
func (b *Burden) Land(e Effect, round int) Effect {
	b.ShrugOff(&e, round)
	if old := b.Like(&e); old != nil {
		e.Waiting = e.Waiting && old.Waiting
		for _, l := range locks {
			if l.isIn(&old.Terms) {
				l.carry(old, &e)
			}
		}
	}
	b.Effects = slices.DeleteFunc(b.Effects, func(old Effect) bool { return old.isLike(&e) })
	if !e.Empty() {
		b.Effects = append(b.Effects, e)
	}
	return e
}

// End takes off the effects for which ends holds, and returns them.
func (b *Burden) End(round int, ends func(*Effect) bool) (ended []Effect) {
	kept := b.Effects[:0]
	for i := range b.Effects {
		e := &b.Effects[i]
		before := e.Terms
		over := ends(e)
		for _, l := range locks {
			if !l.isIn(&before) || !over && l.isIn(&e.Terms) {
				continue
			}
			if *l.freed(b) == nil {
				*l.freed(b) = map[rounds.ID]int{}
			}
			(*l.freed(b))[e.On] = round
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
	for _, l := range locks {
		if left := l.left(e); l.isIn(&e.Terms) {
			*left = max(0, *left-1)
			l.set(&e.Terms, *left > 0)
		}
	}
	if e.Left > 0 {
		e.Left--
	}
	if e.Left == 0 && e.AwaitsInitiative {
		e.Terms, e.Soak, e.Save = Terms{Initiative: e.Terms.Initiative}, 0, 0
		e.StunLeft, e.SilenceLeft, e.ImmunityLeft = 0, 0, 0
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
