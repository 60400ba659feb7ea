package classic

import (
	"fmt"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

var (
	defendHint = arena.Fixed(fmt.Sprintf("attacks on you need %d more", defenceBonus))
	takeHint   = arena.Fixed("keeps your reaction")
	dropHint   = arena.Fixed("ends its effect")
	holdOnHint = arena.Fixed("into the next round")
)

func (m *mover) restHint() string {
	gain := restGain
	if !m.self.Hidden {
		gain = m.self.gainOfRest(m.fight.Table)
	}
	return fmt.Sprintf("+%d stamina · no dodge or counter", gain)
}

// placeOf says when the fighter would act with a power.
func (m *mover) placeOf(p *power) string {
	planned := turn{Initiative: m.turn.Initiative, Plan: plan{Action: attacking, Power: p.ID, Speed: p.Speed, Charge: p.Charge}}
	return planned.place()
}

func disrupts(needed int) string {
	return fmt.Sprint(needed+disruptMargin, " disrupts")
}

// withOdds is the aim of a move with no target, whose chance is known.
func withOdds(chance string) arena.Aim {
	return arena.Aim{Odds: func(rounds.Record) string { return chance }}
}

// place says when a turn's action would come.
func (turn *turn) place() string {
	if turn.charging() {
		return "charging for " + rounds.Count(turn.Plan.Charge, "round")
	}
	if turn.Plan.Speed == instant {
		return "instant"
	}
	return fmt.Sprint("slot ", turn.slot())
}

// hint gives a power's cost, when it would come, and what it does.
func (p *power) hint(t *rounds.Table, when string) string {
	var cost, damage string
	if p.Cost > 0 {
		cost = fmt.Sprint("cost ", p.Cost)
	}
	if p.damage() != "0" {
		damage = string(p.damage())
		if damage == fmt.Sprint(t.Mean(p.damage())) {
			damage += " damage" // A bare number would not say what it counts.
		}
	}
	return offer.Hint(cost, when, damage, p.Describe(t))
}

func withChance(goal, chance string) string {
	if chance == "" {
		return goal
	}
	return goal + ": " + chance
}

// needed is what a plan's roll must reach. Against several it is the least that can hit.
func (r *round) needed(p *power, planned plan) int {
	if planned.Action != using && len(planned.Targets) == 1 {
		return r.difficulty(p, planned.Targets[0])
	}
	return p.Accuracy.hitsOn()
}
