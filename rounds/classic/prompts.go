package classic

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Idle implements arena.Rules.
func (rules) Idle() string {
	return "!fight NICK challenges someone, !fight opens one for all, and !spar is a practice bout."
}

// Aftermath implements arena.Rules.
func (rules) Aftermath(*rounds.Table) string {
	return "Wounds last until you !recover, or call a !rematch."
}

// Options implements arena.Rules.
func (rules) Options(t *rounds.Table, id rounds.ID) []rounds.Option {
	r, f := roundOf(t), fighterOf(t, id)
	switch r.asking() {
	case askPlans:
		return r.planOptions(t, f)
	case askRoll:
		return r.rollOptions(t, f)
	case askDodge:
		return []rounds.Option{{Command: "dodge", Hint: r.toBeat(t, f, dodgeRoll)}, {Command: "take"}}
	case askCounter:
		usable := slices.DeleteFunc(f.affordable(t), func(p *power) bool { return !r.fastEnough(p) })
		return []rounds.Option{
			{Command: "counter" + optional(usable), Hint: r.toBeat(t, f, counterRoll) + "; roll lower and you are hit"},
			{Command: "take", Hint: "let it go"},
		}
	default:
		return []rounds.Option{
			{Command: "release" + whom(t, f), Hint: powerOf(t, r.turnOf(id).Plan.Power).Name},
			{Command: "hold"}, {Command: "pass"},
		}
	}
}

func (r *round) planOptions(t *rounds.Table, f *fighter) []rounds.Option {
	var weapons, cures, instants []*power
	for _, p := range f.affordable(t) {
		if p.damage() != "0" {
			weapons = append(weapons, p)
		} else {
			cures = append(cures, p)
		}
		if p.Speed == instant {
			instants = append(instants, p)
		}
	}

	options := []rounds.Option{{Command: "attack" + whom(t, f) + optional(weapons), General: "attack TARGET [POWER]"}}
	if command, p := r.strikeOption(t, f, f.strongestFirst(t), false); p != nil {
		options = append(options, rounds.Option{Command: command + " with " + p.Name})
	}
	if cures != nil {
		options = append(options, rounds.Option{Command: "use " + choices(cures)})
	}
	if instants != nil {
		options = append(options, rounds.Option{Command: "hold " + choices(instants)})
	}
	return append(options, rounds.Option{Command: "defend"}, rounds.Option{Command: "rest"})
}

// whom is the target's place in a command, if it cannot be left out.
func whom(t *rounds.Table, f *fighter) string {
	if len(ring.Enemies(t, f)) > 1 {
		return " TARGET"
	}
	return ""
}

func choices(powers []*power) string {
	const mostShown = 5
	if len(powers) > mostShown {
		return "POWER"
	}
	return strings.Join(rounds.Names(powers), "|")
}

func optional(powers []*power) string {
	if len(powers) == 0 {
		return ""
	}
	return " [" + choices(powers) + "]"
}

func (r *round) rollOptions(t *rounds.Table, f *fighter) []rounds.Option {
	turn := r.turnOf(f.ID)
	p := powerOf(t, turn.Plan.Power)
	needed := p.Accuracy.hitsOn()
	if targets := turn.Plan.Targets; turn.Plan.Action != using && len(targets) == 1 {
		needed = r.difficulty(p, targets[0])
	}
	hint := withChance(fmt.Sprintf("%s, needs %d", p.Name, needed), t.Chance(normalRoll(t, f, hitRoll), needed))
	if turn.Plan.Action == striking {
		hint += fmt.Sprintf("; %d disrupts", needed+disruptMargin)
	}

	options := []rounds.Option{{Command: "roll", Hint: hint}}
	if turn.Plan.Action == attacking && !turn.Reacted {
		declared := *p
		declared.Speed = turn.Plan.Speed
		if command, _ := r.strikeOption(t, f, []*power{&declared}, turn.Plan.Moving); command != "" {
			options = append(options, rounds.Option{Command: command})
		}
	}
	return options
}

func (r *round) toBeat(t *rounds.Table, f *fighter, kind arena.RollKind) string {
	total := r.Exchange.Roll.Value()
	return withChance(fmt.Sprint("beat ", total), t.Chance(normalRoll(t, f, kind), total+1))
}

func withChance(goal, chance string) string {
	if chance == "" {
		return goal
	}
	return goal + ": " + chance
}

// Describe implements arena.Rules.
func (rules) Describe(t *rounds.Table, view *rounds.View) {
	r := roundOf(t)
	for i := range view.Members {
		member := &view.Members[i]
		f := fighterOf(t, member.ID)
		member.Gauges = []rounds.Gauge{f.health(), f.stamina()}
		turn := r.turnOf(f.ID)
		if member.Out != "" || r.Phase == "" {
			continue
		}
		switch {
		case turn == nil || turn.Out:
			member.Out = "acts next round"
		case turn.Plan.Action == "":
			member.Notes = append(member.Notes, fmt.Sprint("initiative ", turn.Initiative))
		case !turn.Spent:
			member.Notes = append(member.Notes, "will "+turn.Plan.describe(t, f))
		}
	}
	view.Phase = cmp.Or(string(r.Phase), view.Phase)
	view.Order = r.places(t)
	if r.Phase != "" {
		view.Summary = fmt.Sprintf("Round %d.", view.Round)
	}
	if x := r.Exchange; x != nil && x.Offer != "" {
		verb := map[question]string{askDodge: "hit", askCounter: "missed"}[x.Offer]
		view.Summary += fmt.Sprintf(" %s has %s %s with %s.",
			t.Sheet(x.Attacker).Head().Name, verb, t.Sheet(x.Targets[0]).Head().Name, powerOf(t, x.Power).Name)
	}
}
