package classic

import (
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

func (f *fighter) health() rounds.Gauge {
	return rounds.Health(f.HP, f.MaxHP, f.Hidden)
}

// dealDamage rolls a power's damage and deals it.
func dealDamage(fight *arena.Fight, attacker *fighter, p *power, target *fighter) {
	target.hurt(fight, rounds.Event{Actor: attacker.Ref(), With: p.Ref()}, fight.Roll(attacker, "damage", p.damage().Expr()))
}

func healthOwner(_ *rounds.Table, r rounds.Record) (*fighter, error) {
	if f, ok := r.(*fighter); ok {
		return f, nil
	}
	return nil, arena.NoHealth(r)
}

func hurtByCM(t *rounds.Table, f *fighter, amount rounds.Roll) {
	f.hurt(fights.Of(t, f), rounds.Event{}, amount)
}

func healByCM(t *rounds.Table, f *fighter, amount rounds.Roll) {
	f.heal(t, rounds.Event{}, amount)
}

// hurt deals damage. cause holds who did it and with what, if anyone did.
func (f *fighter) hurt(fight *arena.Fight, cause rounds.Event, damage rounds.Roll) {
	wasDown := f.down()
	taken := arena.Hurt(fight.Table, f, &f.HP, cause, damage)
	drained := f.Stamina > f.cap(fight.Table)
	f.Stamina = min(f.Stamina, f.cap(fight.Table))
	switch {
	case f.down():
		fight.Sayf("%s and is %s.", taken, rounds.Bold("down"))
		if !wasDown {
			markFallen(fight, f)
		}
	case drained && !f.Hidden:
		fight.Sayf("%s (%s; stamina drops to %d).", taken, f.health(), f.Stamina)
	default:
		fight.Sayf("%s (%s).", taken, f.health())
	}
}

// markFallen records that a fighter is down. They lose the rest of the round,
// even if a CM heals them.
func markFallen(fight *arena.Fight, f *fighter) {
	fight.Emit(rounds.Event{Kind: rounds.Fell, Actor: f.Ref()})
	if turn := roundOf(fight).turnOf(f.ID); turn != nil {
		turn.Out = true
	}
}

func (f *fighter) heal(t *rounds.Table, cause rounds.Event, healing rounds.Roll) {
	arena.Heal(t, f, &f.HP, f.MaxHP, cause, healing)
}

var recoverCommand = &rounds.Command{
	Name:     "recover",
	Summary:  "Restores your character's health and stamina, outside a fight.",
	Examples: []string{"recover"},
	Run: func(c *rounds.Call) error {
		fight := fights.For(c)
		f, err := activeFighter(c)
		if err != nil {
			return err
		}
		if fight.Entrant(f.ID) != nil {
			return rounds.Refusef("%s has joined a fight, and can !recover once it ends. Until then !rest regains stamina.", f.Name)
		}
		event := f.restore(c.Table)
		c.Sayf("%s: %s.", c.Clause(event), f.gauges())
		return nil
	},
}

// Restore implements arena.Restorer.
func (rules) Restore(fight *arena.Fight, c arena.Combatant) {
	c.(*fighter).restore(fight.Table)
}

func (f *fighter) restore(t *rounds.Table) rounds.Event {
	f.HP, f.Stamina = f.MaxHP, f.MaxStamina
	event := rounds.Event{Kind: recovered, Actor: f.Ref()}
	t.Emit(event)
	return event
}

func (f *fighter) gauges() string {
	if f.Hidden {
		return f.health().String()
	}
	return f.health().String() + ", " + f.stamina().String()
}

// activeFighter returns the character that a command outside the round is for.
func activeFighter(c *rounds.Call) (*fighter, error) {
	switch character := c.Character().(type) {
	case *fighter:
		return character, nil
	case nil:
		return nil, rounds.Refusef("You have no character. Joining a fight makes one, and so does !new char NAME.")
	default:
		return nil, rounds.Refusef("%s is no fighter. Name a char or an npc.", character.Head().Name)
	}
}
