package powers

import (
	"slices"
	"strings"

	"rollbot/rounds"
)

// maxLock is the most rounds that a power's lock lasts.
const maxLock = 2

// lock is a term that could decide a duel by itself, if a power could keep it up.
type lock struct {
	// noun names the term, and state what it makes its bearer.
	noun, state string
	isIn        func(*Terms) bool
	set         func(t *Terms, on bool)
	left        func(*Effect) *int
	freed       func(*Burden) *map[rounds.ID]int
	// helps is set if it must be limited on a power's own user too.
	helps bool
}

var locks = []lock{{
	noun: "stun", state: "stunned",
	isIn:  func(t *Terms) bool { return t.Stun },
	set:   func(t *Terms, on bool) { t.Stun = on },
	left:  func(e *Effect) *int { return &e.StunLeft },
	freed: func(b *Burden) *map[rounds.ID]int { return &b.Freed },
}, {
	noun: "silence", state: "silenced",
	isIn:  func(t *Terms) bool { return t.Silence },
	set:   func(t *Terms, on bool) { t.Silence = on },
	left:  func(e *Effect) *int { return &e.SilenceLeft },
	freed: func(b *Burden) *map[rounds.ID]int { return &b.Unsilenced },
}, {
	noun: "immunity to all", state: "immune to all", helps: true,
	isIn: func(t *Terms) bool { return t.Immune.Has(everyType) },
	set: func(t *Terms, on bool) {
		others := slices.DeleteFunc(strings.Split(string(t.Immune), typeSeparator), func(kind string) bool { return kind == everyType || kind == "" })
		if on {
			others = append(others, everyType)
		}
		t.Immune = Types(strings.Join(others, typeSeparator))
	},
	left:  func(e *Effect) *int { return &e.ImmunityLeft },
	freed: func(b *Burden) *map[rounds.ID]int { return &b.Exposed },
}}

func (l *lock) holds(b *Burden, body rounds.ID) bool {
	for i := range b.Effects {
		if e := &b.Effects[i]; l.isIn(&e.Terms) && e.Covers(body) {
			return true
		}
	}
	return false
}

// isRecent reports whether the lock left a body in this round or the last.
func (l *lock) isRecent(b *Burden, body rounds.ID, round int) bool {
	freed := max((*l.freed(b))[body], (*l.freed(b))[0])
	return freed != 0 && round <= freed+1
}

// carry keeps what is left of a lock as its effect is renewed, which must neither end nor prolong it.
func (l *lock) carry(old, renewed *Effect) {
	left := *l.left(old)
	if old.Left != WholeFight {
		left = min(left, int(old.Left))
	}
	l.set(&renewed.Terms, true)
	*l.left(renewed) = max(*l.left(renewed), left)
	if renewed.Left != WholeFight {
		renewed.Left = max(renewed.Left, Length(left))
	}
}

// Stunned reports whether a body is.
func (b *Burden) Stunned(body rounds.ID) bool {
	return locks[0].holds(b, body)
}

// MayBeStunned reports whether someone else's power could stun a body in a round.
func (b *Burden) MayBeStunned(body rounds.ID, round int) bool {
	return !b.Stunned(body) && !locks[0].isRecent(b, body, round)
}

// WasImmune reports whether a power makes a body immune to all, or did in this round or the last. It must
// then stun nobody, or it could take turns between the two and never be open to a blow.
func (b *Burden) WasImmune(body rounds.ID, round int) bool {
	isImmunity := func(e Effect) bool { return e.ImmunityLeft > 0 && e.Covers(body) }
	return slices.ContainsFunc(b.Effects, isImmunity) || locks[2].isRecent(b, body, round)
}

// ShrugOff takes from a power's effect each stun, silence and immunity to all
// that cannot land in a round. It returns why, in words that follow the bearer's name.
func (b *Burden) ShrugOff(e *Effect, round int) (reasons []string) {
	for _, l := range locks {
		switch {
		case !l.isIn(&e.Terms) || e.By == e.On && !l.helps:
			continue
		case l.holds(b, e.On):
			reasons = append(reasons, "is "+l.state+" already, which cannot be prolonged")
		case l.isRecent(b, e.On, round):
			reasons = append(reasons, "cannot be "+l.state+" again so soon")
		default:
			continue
		}
		l.set(&e.Terms, false)
		*l.left(e) = 0
	}
	return reasons
}
