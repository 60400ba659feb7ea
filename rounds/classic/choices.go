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
		if r.heldHelp(fight, f) != nil {
			return []string{"dodge", "take", "release"}
		}
		return []string{"dodge", "take"}
	case askCounter:
		choices := []string{"counter"}
		for _, p := range r.counters(fight, f) {
			choices = append(choices, "counter with "+rounds.Typed(p.Name))
		}
		return append(choices, "take")
	}
	var choices []string
	targets := fight.Enemies(f)
	if r.heldHelp(fight, f) != nil {
		targets = fight.Allies(f)
	}
	for _, target := range targets {
		choices = append(choices, "release "+rounds.Typed(target.Head().Name))
	}
	if f.needUsable(fight, powerOf(t, r.turnOf(id).Plan.Power)) == nil {
		choices = append(choices, "hold")
	}
	return append(choices, "pass")
}

func (r *round) planChoices(fight *arena.Fight, f *fighter) []string {
	var choices []string
	enemies := fight.Enemies(f)
	for _, p := range f.strongestFirst(fight) {
		name := rounds.Typed(p.Name)
		if p.Speed == instant {
			choices = append(choices, "hold "+name)
		}
		if p.ID != 0 && !p.isWeapon() {
			choices = append(choices, useChoices(fight, f, p)...)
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

func useChoices(fight *arena.Fight, f *fighter, p *power) []string {
	command, allies := "use "+rounds.Typed(p.Name), fight.Allies(f)
	choices := []string{command}
	if p.Accuracy == area && len(allies) > 1 {
		choices = append(choices, command+" on all")
	}
	for _, ally := range allies {
		if ally != f && (p.Summon == 0 && !p.Self || p.Heal != "") {
			choices = append(choices, command+" on "+rounds.Typed(ally.Head().Name))
		}
	}
	return choices
}
