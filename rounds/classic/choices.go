package classic

import (
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Choices implements rounds.Chooser.
func (engine) Choices(t *rounds.Table, id rounds.ID) []string {
	f := fighterOf(t, id)
	fight := fights.Of(t, f)
	r := roundOf(fight)
	switch r.asking() {
	case askPlans:
		return r.planChoices(fight, f)
	case askRoll:
		return []string{"roll"}
	case askDodge:
		return []string{"dodge", "take"}
	case askCounter:
		choices := []string{"counter"}
		for _, p := range f.affordable(t) {
			if r.fastEnough(p) {
				choices = append(choices, "counter with "+rounds.Typed(p.Name))
			}
		}
		return append(choices, "take")
	}
	var choices []string
	for _, enemy := range fight.Enemies(f) {
		choices = append(choices, "release "+rounds.Typed(enemy.Head().Name))
	}
	if f.canPay(powerOf(t, r.turnOf(id).Plan.Power)) {
		choices = append(choices, "hold")
	}
	return append(choices, "pass")
}

func (r *round) planChoices(fight *arena.Fight, f *fighter) []string {
	var choices []string
	enemies := fight.Enemies(f)
	for _, p := range f.strongestFirst(fight.Table) {
		name := rounds.Typed(p.Name)
		if p.Speed == instant {
			choices = append(choices, "hold "+name)
		}
		if p.ID != 0 && p.damage() == "0" {
			choices = append(choices, "use "+name)
			continue
		}
		if p.Accuracy == area && len(enemies) > 1 {
			choices = append(choices, "attack all with "+name)
		}
		for _, enemy := range enemies {
			aim := rounds.Typed(enemy.Head().Name) + " with " + name
			choices = append(choices, "attack "+aim)
			if r.firstStrikeObstacle(fight.Table, r.turnOf(f.ID), plan{Action: firstStriking, Power: p.ID, Targets: []rounds.ID{enemy.Head().ID}, Speed: p.Speed}) == "" {
				choices = append(choices, "first-strike "+aim)
			}
		}
	}
	return append(choices, "defend", "rest")
}
