package classic

import (
	"rollbot/dice"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// defenceBonus is how much more an attack needs against all-out defence.
const defenceBonus = 4

// exchange is an attack that has been rolled, and is judged against each of
// its targets in turn.
type exchange struct {
	Attacker rounds.ID   `json:"attacker"`
	Power    rounds.ID   `json:"power,omitempty"`
	Roll     rounds.Roll `json:"roll"`
	// Targets are those still to be dealt with, the first one now.
	Targets []rounds.ID `json:"targets"`
	// Judged counts the targets that have been told their result.
	Judged int `json:"judged,omitempty"`
	// Offer is the reaction that the first target's result allows, once known.
	Offer question `json:"offer,omitempty"`
	// Disrupted is set if it has cost the first target their action, and Landed once it has hit anyone.
	Disrupted bool `json:"disrupted,omitempty"`
	Landed    bool `json:"landed,omitempty"`
	Critical  bool `json:"critical,omitempty"`
	// Early are the answers of later targets, which wait for their turns.
	Early []answerGiven `json:"early,omitempty"`
}

// normalRoll is a fighter's next roll of a kind, with its modifiers.
func normalRoll(fight *arena.Fight, f *fighter, kind arena.RollKind) dice.Expr {
	return rounds.Plus(rounds.UsualRoll.In(fight.Table), fight.Bonus(f, kind, f))
}

// makeNormalRoll also returns what the dice came to, without the modifiers.
func makeNormalRoll(fight *arena.Fight, f *fighter, kind arena.RollKind) (roll rounds.Roll, natural int) {
	bonus := fight.SpendBonus(f, kind, f)
	roll = fight.Roll(f, string(kind), rounds.Plus(rounds.UsualRoll.In(fight.Table), bonus))
	return roll, roll.Value() - bonus
}

func (p *power) isCritical(natural int) bool {
	return p.Crit > 0 && natural >= p.Crit
}

// stepAction rolls the next action in the order, waits for its roll, or passes
// over it if it is lost.
func (r *round) stepAction(fight *arena.Fight) arena.Progress {
	turn := r.turnOf(r.Order[r.Done])
	f := fighterOf(fight.Table, turn.Fighter)
	if turn.pending() {
		r.dropIfImpossible(fight, turn)
	}
	switch {
	case !turn.pending():
		r.Done++
	case turn.charging():
		r.Done++
		turn.announceCharge(fight)
	case f.Auto.Roll, fight.Slow() && !r.couldStrikeFirst(fight, turn):
		r.rollAction(fight)
	default:
		return arena.Waiting
	}
	return arena.Moved
}

// dropIfImpossible marks an action as spent, at no cost in stamina, if it can
// no longer be made.
func (r *round) dropIfImpossible(fight *arena.Fight, turn *turn) {
	f, p := fighterOf(fight.Table, turn.Fighter), powerOf(fight.Table, turn.Plan.Power)
	event := rounds.Event{Kind: lost, Actor: f.Ref(), With: p.Ref(), Outcome: string(fizzled)}
	switch limit := f.limit(fight, p); {
	case !turn.hasTargetLeft(fight):
		event.What, event.Outcome = noTarget, string(dropped)
	case p.Deleted:
		event.What = powerGone
	case turn.charging():
		return
	case limit.fizzles():
		event.What = byLimit
	case f.canPay(p):
		return
	}
	fight.Announce(event, ".")
	turn.Spent = true
}

// rollAction pays for the next action in the order, and rolls it.
func (r *round) rollAction(fight *arena.Fight) {
	turn := r.turnOf(r.Order[r.Done])
	f, p := fighterOf(fight.Table, turn.Fighter), powerOf(fight.Table, turn.Plan.Power)
	r.Done++
	turn.Spent = true
	roll, natural := makeNormalRoll(fight, f, arena.Hit)
	f.pay(fight, p)
	r.Recoiled = f.down()
	if turn.Plan.isUse() {
		r.rollUse(fight, f, p, turn.Plan.Targets, roll)
		return
	}
	r.Exchange = &exchange{Attacker: f.ID, Power: p.ID, Roll: roll, Targets: turn.Plan.Targets, Critical: p.isCritical(natural)}
}

// difficulty is what a power needs against a target.
func (r *round) difficulty(p *power, target rounds.ID) int {
	if turn := r.turnOf(target); turn != nil && turn.Plan.Action == defending && !turn.Out {
		return p.Accuracy.hitsOn() + defenceBonus
	}
	return p.Accuracy.hitsOn()
}

func (r *round) stepExchange(fight *arena.Fight) arena.Progress {
	switch x := r.Exchange; {
	case !targetable(fight, x.Targets[0]):
		r.nextTarget(fight)
	case x.Offer == "":
		r.judge(fight)
	default:
		return r.stepReaction(fight)
	}
	return arena.Moved
}

func (r *round) nextTarget(fight *arena.Fight) {
	x := r.Exchange
	x.Targets, x.Offer, x.Disrupted = x.Targets[1:], "", false
	if len(x.Targets) > 0 {
		return
	}
	r.Exchange = nil
	if x.Landed {
		afterLanding(fight, fighterOf(fight.Table, x.Attacker), powerOf(fight.Table, x.Power))
	}
}

// judge compares the attack's roll with what its next target needs.
func (r *round) judge(fight *arena.Fight) {
	x := r.Exchange
	attacker, p, target := fighterOf(fight.Table, x.Attacker), powerOf(fight.Table, x.Power), fighterOf(fight.Table, x.Targets[0])
	needed, kind := r.difficulty(p, target.ID), r.turnOf(x.Attacker).Plan.Action

	outcome, offer := rounds.Miss, askCounter
	if x.Roll.Value() >= needed {
		outcome, offer = rounds.Hit, askDodge
	}
	x.Offer = offer
	disrupts := kind == firstStriking && x.Roll.Value() >= needed+disruptMargin && r.turnOf(target.ID).pending()
	event := rounds.Event{
		Kind: rounds.Attacked, Actor: attacker.Ref(), Targets: []rounds.Ref{target.Ref()}, With: p.Ref(),
		What: string(kind), Roll: new(x.Roll), Needed: needed, Outcome: string(outcome),
	}
	if needed > p.Accuracy.hitsOn() {
		event.Detail = " against defence"
	}
	fight.Emit(event)
	x.Judged++
	if x.Judged > 1 {
		event.Roll = &rounds.Roll{Dice: x.Roll.Dice, Working: x.Roll.Brief()} // The room has seen the faces.
	}
	switch {
	case fight.Crowded() && !attacker.Auto.Roll && outcome == rounds.Hit:
		fight.Sayf("%s's %s at %s: %s, %s.", attacker, p.Name, target, event.Roll, outcome) // The prompt said what it needs.
	case !attacker.Auto.Roll || !attacker.toldBriefly(fight):
		fight.Sayf("%s.", fight.Clause(event))
	case outcome == rounds.Hit:
		fight.Sayf("%s %s %s (%s).", attacker, speech.Outcome("hits"), target, x.Roll.Brief()) // Its power was declared.
	default:
		fight.Sayf("%s misses %s (%s).", attacker, target, x.Roll.Brief())
	}
	if disrupts {
		x.Disrupted = true
		r.disrupt(fight, attacker, target)
	}
}
