package classic

import (
	"fmt"
	"slices"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/offer"
)

// Ask implements arena.Rules.
func (rules) Ask(fight *arena.Fight, id rounds.ID) rounds.Question {
	r, f := roundOf(fight), fighterOf(fight.Table, id)
	var q rounds.Question
	reached := fight.IsAnswering(f)
	asking := r.askingOf(fight, id)
	switch asking {
	case askPlans:
		q, reached = r.planQuestion(fight, f), fight.IsActor(f)
	case askRoll:
		q = r.rollQuestion(fight, f)
	case askDodge, askCounter:
		q = r.reactionQuestion(fight, f)
		reached = reached || offer.Reaches(fight.Table, f, func(c *rounds.Call) rounds.Record {
			if reacting := reactor(c, fight); reacting != nil && id != r.Exchange.Targets[0] {
				return reacting
			}
			return nil
		})
	case askHolder:
		q = r.holderQuestion(fight, f)
	}
	// No standing answer decides about a held power.
	if answers := f.simulated(fight.Table); r.asking() != askHolder {
		q.Choices = append(q.Choices, arena.PlayItself(f, answers.String())...)
	}
	if !reached {
		q.Choices = nil
	}
	q.Key = offer.Key(asking, q.Key)
	return q
}

func (r *round) planQuestion(fight *arena.Fight, f *fighter) rounds.Question {
	var attacks, firstStrikes, uses, holds []rounds.Choice
	enemies, ownTurn := fight.Enemies(f), r.turnOf(f.ID)
	for _, p := range f.strongestFirst(fight) {
		if p.summonsInVain(fight, f) {
			continue
		}
		planned := turn{Initiative: ownTurn.Initiative, Plan: plan{Action: firstStriking, Power: p.ID, Speed: p.Speed}}
		hint, with := p.hint(fight.Table, planned.place()), " with "+rounds.Typed(p.Name)
		if p.Speed == instant {
			holds = append(holds, rounds.Choice{Command: "hold " + rounds.Typed(p.Name), Verb: "Hold", With: p.Name, Hint: hint})
		}
		if p.ID != 0 && !p.isWeapon() {
			uses = append(uses, helpChoices(fight, f, p, rounds.Choice{Command: "use " + rounds.Typed(p.Name) + " on", Verb: "Use", With: p.Name, Hint: hint})...)
			continue
		}
		for _, attack := range r.harmChoices(fight, f, p, enemies, rounds.Choice{Command: "attack", Verb: "Attack", With: p.Name, Hint: hint}) {
			attack.Command += with
			attacks = append(attacks, attack)
		}
		for _, strike := range r.firstStrikeChoices(fight, f, p, planned.Plan, enemies) {
			strike.Command += with
			firstStrikes = append(firstStrikes, strike)
		}
	}
	gain := restGain
	if !f.Hidden {
		gain = f.gainOfRest(fight.Table)
	}
	others := []rounds.Choice{
		{Command: "defend", Verb: "Defend", Hint: fmt.Sprintf("attacks on you need %d more", defenceBonus)},
		{Command: "rest", Verb: "Rest", Hint: fmt.Sprintf("+%d stamina · no dodge or counter", gain)},
	}
	return rounds.Question{
		Key: f.repertoire(fight.Table), Text: fmt.Sprintf("Choose your move for round %d.", fight.Round),
		Choices: fight.Addressed(slices.Concat(attacks, firstStrikes, uses, holds, others)...),
	}
}

// repertoire changes when a CM takes away a declared power, which has its fighter asked anew.
func (f *fighter) repertoire(t *rounds.Table) string {
	var newest rounds.ID
	all, instants := f.powers(t), 0
	for _, p := range all {
		newest = p.ID
		if p.Speed == instant {
			instants++
		}
	}
	return offer.Key(len(all), newest, instants)
}

// place says when a turn's action would come.
func (turn *turn) place() string {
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

func hitChance(fight *arena.Fight, f *fighter, needed int) string {
	return fight.Chance(normalRoll(fight, f, arena.Hit), needed)
}

// harmChoices aims a choice at each enemy, and an area power's at all of them.
func (r *round) harmChoices(fight *arena.Fight, f *fighter, p *power, enemies []arena.Combatant, choice rounds.Choice) (choices []rounds.Choice) {
	if p.Accuracy == area && len(enemies) > 1 {
		choices = append(choices, atAll(choice))
	}
	chances := map[int]string{}
	for _, enemy := range enemies {
		needed := r.difficulty(p, enemy.Head().ID)
		if _, known := chances[needed]; !known {
			chances[needed] = hitChance(fight, f, needed)
		}
		choice.Odds = chances[needed]
		choices = append(choices, offer.At(choice, enemy))
	}
	return choices
}

// helpChoices aims a choice at the fighter, and at those allies for whom the power can do anything.
func helpChoices(fight *arena.Fight, f *fighter, p *power, choice rounds.Choice) []rounds.Choice {
	choice.Odds = hitChance(fight, f, p.Accuracy.hitsOn())
	choices, allies := []rounds.Choice{offer.At(choice, f)}, fight.Allies(f)
	if p.Heal == "" && (p.Summon != 0 || p.Self) {
		return choices
	}
	if p.Accuracy == area && len(allies) > 1 {
		choices = append(choices, atAll(choice))
	}
	for _, ally := range allies {
		if ally != f {
			choices = append(choices, offer.At(choice, ally))
		}
	}
	return choices
}

func atAll(choice rounds.Choice) rounds.Choice {
	choice.Command += " all"
	choice.Target = rounds.Ref{Name: "all"}
	return choice
}

// firstStrikeChoices aims a plan at each enemy against whom it could be a first-strike.
func (r *round) firstStrikeChoices(fight *arena.Fight, f *fighter, p *power, planned plan, enemies []arena.Combatant) (choices []rounds.Choice) {
	for _, enemy := range enemies {
		planned.Targets = []rounds.ID{enemy.Head().ID}
		if r.firstStrikeObstacle(fight.Table, r.turnOf(f.ID), planned) == "" {
			choices = append(choices, offer.At(rounds.Choice{
				Command: "first-strike", Verb: "First strike", With: p.Name,
				Hint: offer.Hint(p.hint(fight.Table, ""), fmt.Sprint(p.Accuracy.hitsOn()+disruptMargin, " disrupts"), "no dodge or counter"),
				Odds: hitChance(fight, f, p.Accuracy.hitsOn()),
			}, enemy))
		}
	}
	return choices
}

func (r *round) rollQuestion(fight *arena.Fight, f *fighter) rounds.Question {
	turn := r.turnOf(f.ID)
	p := powerOf(fight.Table, turn.Plan.Power)
	needed := r.needed(p, turn.Plan)
	// It cannot name its fight, since what follows a roll is a remark.
	roll := rounds.Choice{Command: "roll", Verb: "Roll", With: p.Name, Hint: fmt.Sprint("needs ", needed), Odds: hitChance(fight, f, needed)}
	if turn.Plan.Action == firstStriking {
		roll.Hint = offer.Hint(roll.Hint, fmt.Sprint(needed+disruptMargin, " disrupts"))
	}
	q := rounds.Question{Key: offer.Key(turn.Plan.Action, turn.Plan.Shift), Text: "Roll for your " + p.Name + ".", Choices: []rounds.Choice{roll}}
	if turn.Plan.Action == attacking && !turn.Reacted && (p.ID == 0 || p.isWeapon()) && fight.IsActor(f) {
		q.Choices = append(q.Choices, fight.Addressed(r.firstStrikeChoices(fight, f, p, turn.Plan, fight.Enemies(f))...)...)
	}
	return q
}

func (r *round) reactionQuestion(fight *arena.Fight, f *fighter) rounds.Question {
	x := r.Exchange
	attack := fight.Sheet(x.Attacker).Head().Name + "'s " + powerOf(fight.Table, x.Power).Name
	has, beat := " has ", fmt.Sprint("beat ", x.Roll.Value())
	if x.Power == 0 {
		has = " have "
	}
	chance := func(kind arena.RollKind) string { return fight.Chance(normalRoll(fight, f, kind), x.Roll.Value()+1) }
	var q rounds.Question
	if r.offerTo(fight, f.ID) == askDodge {
		q.Text = attack + has + "hit you."
		q.Choices = []rounds.Choice{
			{Command: "dodge", Verb: "Dodge", Hint: beat, Odds: chance(arena.Dodge)},
			{Command: "take", Verb: "Take the hit", Hint: "keeps your reaction"},
		}
	} else {
		q.Text = attack + has + "missed you. A counter that rolls lower lets it hit."
		for _, p := range f.strongestFirst(fight) {
			if p.ID == 0 || p.isWeapon() && r.fastEnough(p) {
				q.Choices = append(q.Choices, rounds.Choice{
					Command: "counter with " + rounds.Typed(p.Name), Verb: "Counter", With: p.Name,
					Hint: offer.Hint(beat, p.hint(fight.Table, "")), Odds: chance(arena.Counter),
				})
			}
		}
		q.Choices = append(q.Choices, rounds.Choice{Command: "take", Verb: "Let it go", Hint: "keeps your reaction"})
	}
	holds := r.heldHelp(fight, f) != nil
	if holds && fight.IsActor(f) && f.ID == x.Targets[0] {
		q.Choices = append(q.Choices, r.releaseChoices(fight, f)...)
	}
	q.Choices = slices.DeleteFunc(q.Choices, func(choice rounds.Choice) bool { return choice.Odds == noChance })
	q.Key, q.Choices = offer.Key(x.Attacker, holds), fight.Addressed(q.Choices...)
	return q
}

func (r *round) holderQuestion(fight *arena.Fight, f *fighter) rounds.Question {
	held := powerOf(fight.Table, r.turnOf(f.ID).Plan.Power)
	choices := r.releaseChoices(fight, f)
	if f.needUsable(fight, held) == nil {
		choices = append(choices, rounds.Choice{Command: "hold", Verb: "Hold on", With: held.Name, Hint: "into the next round"})
	}
	choices = append(choices, rounds.Choice{Command: "pass", Verb: "Let it go", With: held.Name})
	return rounds.Question{Key: "held", Text: "The round is ending, and you still hold " + held.Name + ".", Choices: fight.Addressed(choices...)}
}

// releaseChoices aims the power that a fighter holds, unless a limit would make it fizzle.
func (r *round) releaseChoices(fight *arena.Fight, f *fighter) []rounds.Choice {
	held := powerOf(fight.Table, r.turnOf(f.ID).Plan.Power)
	choice := rounds.Choice{Command: "release", Verb: "Release", With: held.Name, Hint: held.hint(fight.Table, "")}
	switch limit := f.limit(fight, held); {
	case limit == outOfUses || limit == coolingDown:
		return nil
	case held.helpsWhenHeld():
		return helpChoices(fight, f, held, choice)
	}
	return r.harmChoices(fight, f, held, fight.Enemies(f), choice)
}
