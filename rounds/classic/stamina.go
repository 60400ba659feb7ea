package classic

import (
	"fmt"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

type capRule string

const (
	proportionalCap capRule = "proportional"
	healthCap       capRule = "health"
	noCap           capRule = "none"
)

var staminaCap = rounds.ChoiceSetting(rounds.Rule{
	Name: "stamina_cap", Default: string(proportionalCap),
	Summary: "How wounds limit stamina: proportional (to health, rounded up), health (never above hp) or none.",
}, proportionalCap, healthCap, noCap)

const restGain = 2

// cap is the most stamina that the fighter's health allows.
func (f *fighter) cap(t *rounds.Table) int {
	switch staminaCap.In(t) {
	case healthCap:
		return min(f.MaxStamina, f.HP)
	case noCap:
		return f.MaxStamina
	default:
		return int((int64(f.MaxStamina)*int64(f.HP) + int64(f.MaxHP) - 1) / int64(f.MaxHP))
	}
}

func (f *fighter) stamina() rounds.Gauge {
	return rounds.Gauge{Name: "stamina", Value: f.Stamina, Max: f.MaxStamina, Hidden: f.Hidden}
}

func (f *fighter) canPay(p *power) bool {
	return p.Cost <= f.Stamina
}

// needStamina refuses a power that the fighter cannot pay for.
func (f *fighter) needStamina(t *rounds.Table, p *power) error {
	switch {
	case f.canPay(p):
		return nil
	case f.Hidden:
		return rounds.Refusef("%s lacks the stamina for %s. Choose a cheaper power.", f.Name, p.Name)
	case p.Cost > f.cap(t):
		return rounds.Refusef("%s costs %d stamina, and %s can have at most %d now, even after a rest. Choose a cheaper power, or fists.", p.Name, p.Cost, f.Name, f.cap(t))
	default:
		return rounds.Refusef("%s costs %d stamina, and %s has %d. Choose a cheaper power, or !rest for a round.", p.Name, p.Cost, f.Name, f.Stamina)
	}
}

// price says what a power will cost the fighter, or nothing if it is free.
func (f *fighter) price(p *power) string {
	if p.Cost == 0 || f.Hidden {
		return ""
	}
	return fmt.Sprintf("costs %d of %d stamina", p.Cost, f.Stamina)
}

// pay takes a power's cost, or as much of it as there is, and its recoil. It comes after the power's
// roll, if that is made, so that dice which were chosen or adopted for the roll go to that.
func (f *fighter) pay(fight *arena.Fight, p *power) {
	p.countPayment(fight)
	if p.Cost > 0 {
		f.Stamina = max(0, f.Stamina-p.Cost)
		fight.Emit(rounds.Event{Kind: paid, Actor: f.Ref(), With: p.Ref(), Amount: p.Cost})
	}
	fight.Recoil(f, p, p.Recoil)
	if p.Spent {
		p.useUp(fight.Table, f)
	}
}

// sap takes stamina, or for a roll below 0 gives it.
func (f *fighter) sap(fight *arena.Fight, cause rounds.Event, roll rounds.Roll) {
	before := f.Stamina
	f.Stamina = max(0, min(f.Stamina-roll.Value(), f.cap(fight.Table)))
	cause.Kind, cause.Targets, cause.Roll, cause.Amount = sapped, []rounds.Ref{f.Ref()}, &roll, roll.Value()
	if f.Hidden {
		fight.Announce(cause, ".") // What it really lost could betray its health.
	} else {
		cause.Amount = before - f.Stamina
		fight.Announce(cause, " (%d/%d).", f.Stamina, f.MaxStamina)
	}
}

func (f *fighter) gainOfRest(t *rounds.Table) int {
	return min(restGain, f.cap(t)-f.Stamina)
}

func (f *fighter) rest(fight *arena.Fight) {
	gain := f.gainOfRest(fight.Table)
	f.Stamina += gain
	event := rounds.Event{Kind: rested, Actor: f.Ref(), Amount: gain}
	switch {
	case f.Hidden:
		fight.EmitTo(rounds.ToCMs, event)
		fight.Sayf("%s has rested.", f)
	case gain < restGain && f.Stamina < f.MaxStamina:
		fight.Announce(event, " (%d, all that wounds allow).", f.Stamina)
	default:
		fight.Announce(event, " (%d/%d).", f.Stamina, f.MaxStamina)
	}
}
