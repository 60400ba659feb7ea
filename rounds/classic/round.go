package classic

import (
	"fmt"
	"slices"
	"strings"

	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

const initiativeDie = 10

type phase string

const (
	declaring phase = "declare"
	resolving phase = "resolve"
)

// round is the state of the round in progress. It is zero when there is none.
type round struct {
	Phase phase `json:"phase,omitempty"`
	// Turns are in join order, one for each who rolled initiative.
	Turns []*turn `json:"turns,omitempty"`
	// Order is whose action goes when, and Done how many of those have gone.
	Order []rounds.ID `json:"order,omitempty"`
	Done  int         `json:"done,omitempty"`
	// Exchange is the attack that is being judged.
	Exchange *exchange `json:"exchange,omitempty"`
	RollOffs int       `json:"rolloffs,omitempty"`
}

// turn is one fighter's part in a round.
type turn struct {
	Fighter    rounds.ID `json:"fighter"`
	Initiative int       `json:"initiative"`
	Plan       plan      `json:"plan,omitzero"`
	Tiebreak   tiebreak  `json:"tiebreak,omitzero"`
	// Spent is set once the action has been rolled, or lost.
	Spent   bool `json:"spent,omitempty"`
	Reacted bool `json:"reacted,omitempty"`
	// Out is set for one who has fallen or left.
	Out bool `json:"out,omitempty"`
	// HoldsOn carries a held power into the next round.
	HoldsOn bool `json:"holds_on,omitempty"`
}

func roundOf(t *rounds.Table) *round {
	return rounds.State[round](t, "round")
}

// turnOf returns nil for a fighter who did not roll initiative.
func (r *round) turnOf(id rounds.ID) *turn {
	if i := slices.IndexFunc(r.Turns, func(turn *turn) bool { return turn.Fighter == id }); i >= 0 {
		return r.Turns[i]
	}
	return nil
}

// pending reports whether the turn's action is still to come.
func (turn *turn) pending() bool {
	return !turn.Spent && !turn.Out
}

// StartRound rolls initiative.
func (rules) StartRound(t *rounds.Table) {
	r := roundOf(t)
	last := *r
	*r = round{Phase: declaring}

	var rolls, holders []string
	for _, f := range ring.Standing(t) {
		sheet := f.Head()
		roll := t.Roll(f, "initiative", rounds.Plus(rounds.Pool(1, initiativeDie), arena.SpendBonus(t, f, initiativeRoll)))
		t.Emit(rounds.Event{Kind: rounds.Initiative, Actor: sheet.Ref(), Roll: &roll})
		rolls = append(rolls, sheet.Name+" "+roll.Working)

		next := &turn{Fighter: sheet.ID, Initiative: roll.Value()}
		if before := last.turnOf(sheet.ID); before != nil && before.HoldsOn && !before.Out {
			next.Plan = before.Plan
			holders = append(holders, fmt.Sprintf(" %s still holds %s.", sheet.Name, powerOf(t, next.Plan.Power).Name))
		}
		r.Turns = append(r.Turns, next)
	}
	t.Sayf("%s. Initiative: %s.%s", rounds.Bold(fmt.Sprint("Round ", arena.Current(t).Round)), strings.Join(rolls, ", "), strings.Join(holders, ""))
}

// Step implements arena.Rules.
func (rules) Step(t *rounds.Table) arena.Progress {
	r := roundOf(t)
	for _, turn := range r.Turns {
		// A CM's edit, or a change of house rules, may lie behind us.
		f := fighterOf(t, turn.Fighter)
		f.Stamina = min(f.Stamina, f.cap(t))
		if f.down() && !turn.Out {
			t.Sayf("%s is %s.", f.Name, rounds.Bold("down"))
			fall(t, f)
		}
	}

	switch {
	case r.Phase == declaring:
		return r.stepDeclaring(t)
	case r.Exchange != nil:
		return r.stepExchange(t)
	case r.Done < len(r.Order):
		return r.stepAction(t)
	case r.nextHolder() != nil:
		return r.stepHolder(t)
	}
	for _, turn := range r.Turns {
		if turn.Plan.Action == resting && !turn.Out {
			fighterOf(t, turn.Fighter).rest(t)
		}
	}
	return arena.RoundOver
}

// question is what the round waits for.
type question string

const (
	askPlans   question = "declare"
	askRoll    question = "roll"
	askDodge   question = "dodge"
	askCounter question = "counter"
	askHolder  question = "release"
)

func (r *round) asking() question {
	switch {
	case r.Phase == declaring:
		return askPlans
	case r.Exchange != nil:
		return r.Exchange.Offer
	case r.Done < len(r.Order):
		return askRoll
	default:
		return askHolder
	}
}

// Questions implements arena.Rules.
func (rules) Questions(t *rounds.Table) []arena.Question {
	r := roundOf(t)
	topic := fmt.Sprintf("%s %d", r.asking(), arena.Current(t).Round)
	switch r.asking() {
	case askPlans:
		var questions []arena.Question
		for _, turn := range r.undeclared() {
			questions = append(questions, arena.Question{Fighter: turn.Fighter, Topic: topic})
		}
		return questions
	case askRoll:
		return []arena.Question{{Fighter: r.Order[r.Done], Topic: topic}}
	case askDodge, askCounter:
		return []arena.Question{{Fighter: r.Exchange.Targets[0], Topic: fmt.Sprint(topic, " by ", r.Exchange.Attacker)}}
	case askHolder:
		if holder := r.nextHolder(); holder != nil {
			return []arena.Question{{Fighter: holder.Fighter, Topic: topic}}
		}
	}
	return nil
}

// Skip does what harms the fighter least.
func (rules) Skip(t *rounds.Table, id rounds.ID) {
	switch r := roundOf(t); r.asking() {
	case askPlans:
		r.declare(t, r.turnOf(id), plan{Action: passing})
	case askRoll:
		r.rollAction(t)
	case askDodge:
		r.dodge(t)
	case askCounter:
		r.decline(t)
	case askHolder:
		r.dropHeld(t, r.turnOf(id))
	}
}

// Withdraw lands the hit that a fighter would otherwise escape by leaving.
func (rules) Withdraw(t *rounds.Table, id rounds.ID) {
	r := roundOf(t)
	if r.asking() == askDodge && r.Exchange.Targets[0] == id {
		r.decline(t)
	}
	if turn := r.turnOf(id); turn != nil {
		turn.Out = true
	}
}

// Clear implements arena.Rules.
func (rules) Clear(t *rounds.Table) {
	*roundOf(t) = round{}
}
