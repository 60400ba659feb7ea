package arena

import (
	"rollbot/powers"
	"rollbot/rounds"
	"strconv"
)

// sideEffect is the What of damage or healing that a hit or a payment brings its user.
const sideEffect = "side effect"

// Strike lands a power's or a weapon's damage on a target, and then what comes back to the attacker. roll
// gives each hit's Damaged event, and its damage with any boost.
func (f *Fight) Strike(attacker, target Body, does *powers.Power, roll func() (rounds.Event, powers.Damage)) {
	var taken, reflected int
	var with rounds.Ref
	// Someone who falls may rise at once, and is still hit no more.
	for hits, fell := 0, target.Health().Value == 0; hits < max(1, does.Hits) && !fell; hits++ {
		hit, damage := roll()
		terms := f.TermsOn(target)
		if hits == 0 {
			with, reflected = hit.With, min(100, terms.Sum(func(t *powers.Terms) int { return t.Reflect }))
		}
		damage.Typed(does.Type, terms)
		var ended []powers.Effect
		if !does.Pierce {
			damage.Armor(terms)
			ended = damage.Shields(f.BurdenOf(target), target.Head().ID, f.Round)
		}
		hit.Amount, hit.Detail = damage.Amount, damage.Steps()
		taken, fell = taken+min(hit.Amount, target.Health().Value), hit.Amount >= target.Health().Value
		target.Hurt(f, hit)
		f.announceEnded(target.Head().ID, ended, usedUp)
	}

	if back := taken * reflected / 100; back > 0 && attacker.Health().Value > 0 {
		cause := rounds.Event{Actor: target.Head().Ref(), What: sideEffect, With: rounds.Ref{Name: target.Head().Name + "'s reflection"}}
		f.hurtPastArmor(attacker, HealthEvent(rounds.Damaged, attacker, cause, fixedRoll(back)), "")
	}
	if drained := taken * does.Drain / 100; drained > 0 && attacker.Health().Value > 0 {
		cause := rounds.Event{Actor: attacker.Head().Ref(), What: sideEffect, With: with}
		attacker.Heal(f.Table, HealthEvent(rounds.Healed, attacker, cause, fixedRoll(drained)))
	}
}

// hurtPastArmor deals damage against which only resist, weak and immune count.
func (f *Fight) hurtPastArmor(b Body, hurt rounds.Event, kind string) {
	damage := powers.Damage{Amount: hurt.Amount}
	damage.Typed(kind, f.TermsOn(b))
	hurt.Amount, hurt.Detail = damage.Amount, damage.Steps()
	b.Hurt(f, hurt)
}

// Recoil hurts the user of a power or an item. It is a price, so nothing lessens it.
func (f *Fight) Recoil(user Body, of rounds.Record, recoil rounds.Dice) {
	if recoil != "" && user.Health().Value > 0 {
		cause := rounds.Event{Actor: user.Head().Ref(), What: sideEffect, With: rounds.Ref{ID: of.Head().ID, Name: of.Head().Name + "'s recoil"}}
		user.Hurt(f, HealthEvent(rounds.Damaged, user, cause, f.Roll(user, "recoil", recoil.Expr())))
	}
}

func fixedRoll(amount int) rounds.Roll {
	return rounds.Roll{Dice: strconv.Itoa(amount), Working: strconv.Itoa(amount), Total: int64(amount)}
}

// TakesHold rolls for the chance of an effect, if it has one.
func (f *Fight) TakesHold(user Body, of rounds.Record, chance int) bool {
	if chance == 0 {
		return true
	}
	roll, verdict := f.Roll(user, "chance", rounds.Pool(1, 100)), "takes hold"
	if roll.Value() > chance {
		verdict = "does not take hold"
	}
	f.Narrate(rounds.Event{Kind: chanced, Actor: user.Head().Ref(), With: of.Head().Ref(), Roll: &roll, Amount: chance},
		"%s's effect %s (1d100: %s, needs %d or less).", of.Head().Name, verdict, roll, chance)
	return roll.Value() <= chance
}
