package classic

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/powers"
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
	// Use is a power that has worked, and is landing. It comes before the Exchange.
	Use *use `json:"use,omitempty"`
	// Recoiled is set if the latest roll's recoil has felled its user.
	Recoiled bool `json:"recoiled,omitempty"`
	// Saved counts the entrants who have rolled their saves, as the round ends.
	Saved int `json:"saved,omitempty"`
	// RollOffs and Shifts count those of the round.
	RollOffs int `json:"rolloffs,omitempty"`
	Shifts   int `json:"shifts,omitempty"`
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
	// Warned is set once the room has been told that there is no dodge left.
	Warned bool `json:"warned,omitempty"`
	// Stunned follows the fighter's effects, at each step.
	Stunned bool `json:"stunned,omitempty"`
	// Out is set for one who has fallen or left.
	Out bool `json:"out,omitempty"`
	// HoldsOn carries a held power into the next round.
	HoldsOn bool `json:"holds_on,omitempty"`
}

func roundOf(fight *arena.Fight) *round {
	return arena.State[round](fight, "round")
}

// turnOf returns nil for a fighter who did not roll initiative.
func (r *round) turnOf(id rounds.ID) *turn {
	return lists.First(r.Turns, func(turn *turn) bool { return turn.Fighter == id })
}

// pending reports whether the turn's action is still to come.
func (turn *turn) pending() bool {
	return !turn.Spent && !turn.Out
}

// rollToCome reports whether there is a turn, with a declared roll that has not been made.
func (turn *turn) rollToCome() bool {
	return turn != nil && turn.pending() && (turn.Plan.Action.slotted() || turn.Plan.Action == holding)
}

// StartRound rolls initiative.
func (rules) StartRound(fight *arena.Fight) {
	r := roundOf(fight)
	last := *r
	*r = round{Phase: declaring}

	var rolls, news []string
	for _, f := range fight.Standing() {
		sheet := f.Head()
		roll := fight.Roll(f, "initiative", rounds.Plus(rounds.Pool(1, initiativeDie), fight.SpendBonus(f, arena.Initiative, f.(*fighter))))
		fight.Emit(rounds.Event{Kind: rounds.Initiative, Actor: sheet.Ref(), Roll: &roll})
		// In a crowd, nobody plans by the roll of one who plays by itself, and its slot comes with the order.
		if auto := f.(*fighter).Auto; !fight.Crowded() || sheet.Player != 0 || !auto.Attack && !auto.Tactics || roll.Forced {
			rolls = append(rolls, sheet.Name+" "+roll.Working)
		}

		next := &turn{Fighter: sheet.ID, Initiative: roll.Value()}
		if before := last.turnOf(sheet.ID); before != nil && before.HoldsOn && !before.Out {
			next.Plan = before.Plan
			news = append(news, fmt.Sprintf(" %s still holds %s.", sheet.Name, powerOf(fight.Table, next.Plan.Power).Name))
		} else if bound, ok := before.chargedPlan(fight); ok {
			next.Plan = bound
			news = append(news, fmt.Sprintf(" %s goes on with %s.", sheet.Name, powerOf(fight.Table, bound.Power).Name))
		}
		r.Turns = append(r.Turns, next)
	}
	if rolls != nil {
		news = slices.Insert(news, 0, " Initiative: "+rounds.List(rolls)+".")
	}
	fight.Sayf("%s.%s", speech.NewLine(rounds.Bold(fmt.Sprint("Round ", fight.Round))), strings.Join(news, ""))
	for _, turn := range r.Turns {
		fight.EndEffects(turn.Fighter, (*powers.Effect).AfterInitiative)
		if fight.Entrant(turn.Fighter).Stunned(turn.Fighter) {
			fight.Sayf("%s is stunned.", fight.Sheet(turn.Fighter).Head())
		}
	}
}

// Verdict waits for a power to land, whose recoil has felled its user.
func (r rules) Verdict(fight *arena.Fight) arena.Verdict {
	verdict := r.Defaults.Verdict(fight)
	if verdict.Over {
		if now := roundOf(fight); now.Recoiled && (now.Exchange != nil || now.Use != nil) {
			return arena.Verdict{}
		}
	}
	return verdict
}

// LacksTerms implements arena.Rules.
func (rules) LacksTerms() []string {
	return nil
}

// Step implements arena.Rules.
func (rules) Step(fight *arena.Fight) arena.Progress {
	r := roundOf(fight)
	for _, turn := range r.Turns {
		// A CM's edit, or a change of house rules, may lie behind us.
		f := fighterOf(fight.Table, turn.Fighter)
		f.Stamina = min(f.Stamina, f.cap(fight.Table))
		if f.down() && !turn.Out {
			fight.Sayf("%s is %s.", f, rounds.Bold(speech.Harm("down")))
			markFallen(fight, f)
		}
	}

	r.noteStuns(fight)
	switch {
	case fight.HasSummons && rules{}.Verdict(fight).Over:
		return arena.Moved // A summoner has fallen, and taken the rest of a side along.
	case r.Phase == declaring:
		return r.stepDeclaring(fight)
	case r.Use != nil:
		r.stepUse(fight)
		return arena.Moved
	case r.Exchange != nil:
		return r.stepExchange(fight)
	case r.Done < len(r.Order):
		return r.stepAction(fight)
	case r.nextHolder() != nil:
		return r.stepHolder(fight)
	}
	return r.stepEnding(fight)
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
func (rules) Questions(fight *arena.Fight) []arena.Question {
	r := roundOf(fight)
	topic := string(r.asking()) + " " + strconv.Itoa(fight.Round)
	switch r.asking() {
	case askPlans:
		return lists.Map(r.undeclared(), func(turn *turn) arena.Question { return arena.Question{Fighter: turn.Fighter, Topic: topic} })
	case askRoll:
		return []arena.Question{{Fighter: r.Order[r.Done], Topic: topic}}
	case askDodge, askCounter:
		topic += " by " + strconv.FormatUint(uint64(r.Exchange.Attacker), 10)
		return []arena.Question{{Fighter: r.Exchange.Targets[0], Topic: topic}}
	case askHolder:
		if holder := r.nextHolder(); holder != nil {
			return []arena.Question{{Fighter: holder.Fighter, Topic: topic}}
		}
	}
	return nil
}

// Skip does what harms the fighter least.
func (rules) Skip(fight *arena.Fight, id rounds.ID) {
	switch r := roundOf(fight); r.asking() {
	case askPlans:
		r.declare(fight, r.turnOf(id), plan{Action: passing})
	case askRoll:
		r.rollAction(fight)
	case askDodge:
		r.dodge(fight)
	case askCounter:
		r.decline(fight)
	case askHolder:
		r.dropRoll(fight, r.turnOf(id))
	}
}

// Withdraw lands the hit that a fighter would otherwise escape by leaving.
func (rules) Withdraw(fight *arena.Fight, id rounds.ID) {
	r := roundOf(fight)
	if r.asking() == askDodge && r.Exchange.Targets[0] == id {
		r.decline(fight)
	}
	if turn := r.turnOf(id); turn != nil {
		turn.Out = true
	}
}

// Clear implements arena.Rules.
func (rules) Clear(fight *arena.Fight) {
	*roundOf(fight), *paymentsOf(fight) = round{}, payments{}
}
