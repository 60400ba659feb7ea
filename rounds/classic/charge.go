package classic

import (
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// charging reports whether the turn's round goes to a power that is rolled in a later one.
func (turn *turn) charging() bool {
	return turn.Plan.Charge > 0
}

func (turn *turn) announceCharge(fight *arena.Fight) {
	event := rounds.Event{Kind: charged, Actor: fight.Sheet(turn.Fighter).Head().Ref(), With: powerOf(fight.Table, turn.Plan.Power).Ref()}
	event.Amount = fight.Round + turn.Plan.Charge
	fight.Announce(event, ".")
}

// chargedPlan returns what a fighter is bound to in the round after a turn, and reports whether there is anything.
func (turn *turn) chargedPlan(fight *arena.Fight) (plan, bool) {
	if turn == nil || !turn.charging() || !turn.pending() || !turn.hasTargetLeft(fight) {
		return plan{}, false
	}
	was := turn.Plan
	return plan{Action: was.Action, Power: was.Power, Targets: was.Targets, Speed: was.Speed, Charge: was.Charge - 1, Bound: true}, true
}

// needAtOnce refuses a power that must be charged, for a move that cannot wait.
func (p *power) needAtOnce() error {
	if p.Charge > 0 {
		return rounds.Refusef("%s must be charged, so it can only be declared as an attack or a use.", p.Name)
	}
	return nil
}
