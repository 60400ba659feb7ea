package classic

import (
	"cmp"
	"fmt"
	"strings"

	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Idle implements arena.Rules.
func (rules) Idle() string {
	return "!fight NICK challenges someone, !fight opens one for all, and !spar is a practice bout."
}

// Aftermath implements arena.Rules.
func (rules) Aftermath(*arena.Fight) string {
	return speech.Own("Wounds last until you !recover, or call a !rematch.")
}

// Options implements arena.Rules.
func (rules) Options(fight *arena.Fight, id rounds.ID) []rounds.Option {
	r, f := roundOf(fight), fighterOf(fight.Table, id)
	switch r.askingOf(fight, id) {
	case askPlans:
		return r.planOptions(fight, f)
	case askRoll:
		return r.rollOptions(fight, f)
	case askDodge:
		return r.withRelease(fight, f, r.reactionOptions(fight, f, arena.Dodge)...)
	case askCounter:
		return r.withRelease(fight, f, r.reactionOptions(fight, f, arena.Counter)...)
	}
	held := powerOf(fight.Table, r.turnOf(id).Plan.Power)
	var options []rounds.Option
	if limit := f.limit(fight, held); limit == noLimit || limit == tooHealthy {
		release := rounds.Option{Command: "release", Hint: held.Name}
		if !held.helpsWhenHeld() {
			release.Command += targetPlaceholder(fight, f)
		}
		options = append(options, release)
	}
	if f.needUsable(fight, held) == nil {
		options = append(options, rounds.Option{Command: "hold"})
	}
	return append(options, rounds.Option{Command: "pass"})
}

// withRelease adds to a reaction's options that of a held power which may come first.
func (r *round) withRelease(fight *arena.Fight, f *fighter, options ...rounds.Option) []rounds.Option {
	if held := r.heldHelp(fight, f); held != nil && f.ID == r.Exchange.Targets[0] {
		return append(options, rounds.Option{Command: "release", Hint: held.Name + ", and then answer"})
	}
	return options
}

// heldHelp returns the power that a fighter holds, if it would be released as a use.
func (r *round) heldHelp(fight *arena.Fight, f *fighter) *power {
	turn := r.turnOf(f.ID)
	if p := powerOf(fight.Table, turn.Plan.Power); turn.Plan.Action == holding && turn.pending() && p.helpsWhenHeld() {
		return p
	}
	return nil
}

func (r *round) planOptions(fight *arena.Fight, f *fighter) []rounds.Option {
	var weapons, harmless, instants []*power
	for _, p := range f.usable(fight) {
		if p.summonsInVain(fight, f) {
			continue
		}
		if p.isWeapon() {
			weapons = append(weapons, p)
		} else {
			harmless = append(harmless, p)
		}
		if p.Speed == instant {
			instants = append(instants, p)
		}
	}

	options := []rounds.Option{{Command: "attack" + targetPlaceholder(fight, f) + optionalChoices(weapons), General: "attack TARGET [POWER]", Powers: namesOf(weapons)}}
	if command, p := r.firstStrikeOption(fight, f, f.strongestFirst(fight)); p != nil {
		options = append(options, rounds.Option{Command: command + " with " + p.Name, General: "first-strike TARGET"})
	}
	if harmless != nil {
		options = append(options, rounds.Option{Command: "use " + choices(harmless), General: "use POWER", Powers: namesOf(harmless)})
	}
	if instants != nil {
		options = append(options, rounds.Option{Command: "hold " + choices(instants), General: "hold POWER"})
	}
	return append(options, rounds.Option{Command: "defend"}, rounds.Option{Command: "rest"})
}

// targetPlaceholder returns the word that stands for the target in a suggested
// command, or nothing if the fighter has only one enemy.
func targetPlaceholder(fight *arena.Fight, f *fighter) string {
	if len(fight.Enemies(f)) > 1 {
		return " TARGET"
	}
	return ""
}

// mostOffered is how many powers a prompt names for one command.
const mostOffered = 6

func choices(powers []*power) string {
	if len(powers) > mostOffered {
		return "POWER"
	}
	return namesOf(powers)
}

func namesOf(powers []*power) string {
	names := rounds.Names(powers[:min(len(powers), mostOffered)])
	if len(powers) > mostOffered {
		names = append(names, "…")
	}
	return strings.Join(names, "|")
}

func optionalChoices(powers []*power) string {
	if len(powers) == 0 {
		return ""
	}
	return " [" + choices(powers) + "]"
}

// needed is what a plan's roll must reach. Against several it is the least that can hit.
func (r *round) needed(p *power, planned plan) int {
	if planned.Action != using && len(planned.Targets) == 1 {
		return r.difficulty(p, planned.Targets[0])
	}
	return p.Accuracy.hitsOn()
}

func (r *round) rollOptions(fight *arena.Fight, f *fighter) []rounds.Option {
	turn := r.turnOf(f.ID)
	p := powerOf(fight.Table, turn.Plan.Power)
	needed := r.needed(p, turn.Plan)
	hint := withChance(fmt.Sprintf("%s, needs %d", p.Name, needed), fight.Chance(normalRoll(fight, f, arena.Hit), needed))
	if turn.Plan.Action == firstStriking {
		hint += fmt.Sprintf("; %d disrupts", needed+disruptMargin)
	}

	options := []rounds.Option{{Command: "roll", Hint: hint}}
	if turn.Plan.Action == attacking && !turn.Reacted && !fight.Crowded() {
		declared := *p
		declared.Speed = turn.Plan.Speed
		if command, _ := r.firstStrikeOption(fight, f, []*power{&declared}); command != "" {
			options = append(options, rounds.Option{Command: command})
		}
	}
	return options
}

// noChance is the chance of a roll that cannot succeed.
const noChance = "0%"

// reactionOptions offers no roll that cannot succeed.
func (r *round) reactionOptions(fight *arena.Fight, f *fighter, kind arena.RollKind) []rounds.Option {
	total := r.Exchange.Roll.Value()
	chance := fight.Chance(normalRoll(fight, f, kind), total+1)
	reaction, take := rounds.Option{Command: string(kind), Hint: withChance(fmt.Sprint("beat ", total), chance)}, rounds.Option{Command: "take"}
	if chance == noChance {
		take.Hint = fmt.Sprintf("no %s can beat %d", kind, total)
		return []rounds.Option{take}
	}
	if kind == arena.Counter {
		reaction.Command, reaction.General = reaction.Command+optionalChoices(r.counters(fight, f)), "counter [POWER]"
		reaction.Hint, take.Hint = reaction.Hint+"; roll lower and you are hit", "let it go"
	}
	return []rounds.Option{reaction, take}
}

func withChance(goal, chance string) string {
	if chance == "" {
		return goal
	}
	return goal + ": " + chance
}

// Describe implements arena.Rules.
func (rules) Describe(fight *arena.Fight, view *rounds.View) {
	r, contested := roundOf(fight), fight.Contested()
	for i := range view.Members {
		member := &view.Members[i]
		f := fighterOf(fight.Table, member.ID)
		member.Gauges = []rounds.Gauge{f.Health(), f.stamina()}
		turn := r.turnOf(f.ID)
		if member.Out != "" || r.Phase == "" {
			continue
		}
		switch {
		case turn == nil || turn.Out:
			member.Out = "acts next round"
		case !contested:
		case turn.Plan.Action == "":
			member.Notes = append(member.Notes, fmt.Sprint("initiative ", turn.Initiative))
		case !turn.Spent:
			member.Notes = append(member.Notes, "will "+speech.Text(turn.Plan.describe(fight.Table, f)).Plain())
		}
	}
	view.Phase = cmp.Or(string(r.Phase), view.Phase)
	view.Order = r.places(fight.Table)
	if r.Phase != "" {
		view.Summary = fmt.Sprintf("Round %d.", view.Round)
	}
	if x := r.Exchange; x != nil && x.Offer != "" {
		verb := map[question]string{askDodge: "hit", askCounter: "missed"}[x.Offer]
		view.Summary += fmt.Sprintf(" %s has %s %s with %s.",
			fight.Sheet(x.Attacker).Head().Name, verb, fight.Sheet(x.Targets[0]).Head().Name, powerOf(fight.Table, x.Power).Name)
	}
}
