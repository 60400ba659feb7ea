package classic

import (
	"rollbot/internal/speech"
	"rollbot/powers"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Health implements arena.Body.
func (f *fighter) Health() rounds.Gauge {
	return rounds.Health(f.HP, f.MaxHP, f.Hidden)
}

func healthOwner(_ *rounds.Table, r rounds.Record) (arena.Body, error) {
	if f, ok := r.(*fighter); ok {
		return f, nil
	}
	return nil, arena.NoHealth(r)
}

// OwnTerms implements arena.Body.
func (f *fighter) OwnTerms(*rounds.Table) powers.Stack {
	return powers.Stack(nil).With(&f.Terms)
}

// Hurt implements arena.Body.
func (f *fighter) Hurt(fight *arena.Fight, damaged rounds.Event) {
	wasDown := f.down()
	f.HP = max(0, f.HP-damaged.Amount)
	fight.Emit(damaged)
	taken := arena.Briefly(fight.Table, damaged)
	if f.down() && !wasDown {
		if p := f.secondLife(fight); p != nil {
			fight.Sayf("%s and falls, but has %s.", taken, p.Name)
			f.pay(fight, p)
			markFallen(fight, f)
			landing{user: f, target: f, power: p}.revive(fight)
			f.Stamina = min(f.Stamina, f.cap(fight.Table))
			return
		}
	}
	drained := f.Stamina > f.cap(fight.Table)
	f.Stamina = min(f.Stamina, f.cap(fight.Table))
	switch {
	case f.down():
		if damaged.Detail != "" {
			taken += ","
		}
		fight.Sayf("%s and is %s.", taken, rounds.Bold(speech.Harm("down")))
		if !wasDown {
			markFallen(fight, f)
		}
	case drained && !f.Hidden && f.Player != 0:
		fight.Sayf("%s (%s; stamina drops to %d).", taken, f.Health(), f.Stamina)
	default:
		fight.Sayf("%s (%s).", taken, f.Health())
	}
}

// markFallen records that a fighter is down. They lose the rest of the round,
// even if a CM heals them.
func markFallen(fight *arena.Fight, f *fighter) {
	fight.Emit(rounds.Event{Kind: rounds.Fell, Actor: f.Ref()})
	if turn := roundOf(fight).turnOf(f.ID); turn != nil {
		turn.Out = true
	}
	fight.Dismiss(f.ID)
}

// Heal implements arena.Body.
func (f *fighter) Heal(t *rounds.Table, healed rounds.Event) {
	f.HP = min(f.MaxHP, f.HP+healed.Amount)
	t.Announce(healed, " (%s).", f.Health())
}

// Wounded implements arena.Rules.
func (rules) Wounded(_ *rounds.Table, c arena.Combatant) bool {
	f := c.(*fighter)
	return f.Hidden || f.HP < f.MaxHP || f.Stamina < f.MaxStamina
}

// Restore implements arena.Rules.
func (rules) Restore(t *rounds.Table, c arena.Combatant) {
	f := c.(*fighter)
	f.HP, f.Stamina = f.MaxHP, f.MaxStamina
	t.Emit(rounds.Event{Kind: arena.Recovered, Actor: f.Ref()})
}

// Strength implements arena.Rules.
func (rules) Strength(_ *rounds.Table, c arena.Combatant) string {
	return c.(*fighter).gauges()
}

func (f *fighter) gauges() string {
	if f.Hidden {
		return f.Health().String()
	}
	return f.Health().String() + ", " + f.stamina().String()
}
