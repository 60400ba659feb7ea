// Package arena is the frame of a fight in rounds, for games in which people
// take turns: who is in it and on which side, when it ends, the CM's modifiers,
// and the guards that keep one person from freezing it. A game supplies what
// happens within a round.
package arena

import (
	"slices"

	"rollbot/internal/budget"
	"rollbot/rounds"
)

// Rules is what a game supplies.
type Rules interface {
	// Newcomer makes a character that is ready to fight.
	Newcomer(t *rounds.Table, player rounds.PersonID) (Combatant, error)
	// Combatant returns who fights for a sheet, or nil if it is no such sheet.
	Combatant(*rounds.Table, rounds.Record) Combatant
	// Unfit refuses someone who is in no state to enter a fight.
	Unfit(*rounds.Table, Combatant) error
	// Standing reports whether a fighter keeps their side in the fight.
	Standing(*rounds.Table, Combatant) bool
	// Introduce says what a fighter brings.
	Introduce(*rounds.Table, Combatant) string

	// StartRound follows the admission of latecomers.
	StartRound(*rounds.Table)
	// Step does the next thing that needs nobody's answer.
	Step(*rounds.Table) Progress
	// Questions returns who is awaited, in join order.
	Questions(*rounds.Table) []Question
	// Options returns what an awaited fighter can type.
	Options(*rounds.Table, rounds.ID) []rounds.Option
	// Skip answers for an awaited fighter.
	Skip(*rounds.Table, rounds.ID)
	// Withdraw precedes a fighter's leaving a fight that has begun.
	Withdraw(*rounds.Table, rounds.ID)
	// Clear follows the end of a fight.
	Clear(*rounds.Table)

	// Decide answers for someone who is awaited in a simulated fight, and Tactic
	// says how, to follow "fights in which".
	Decide(*rounds.Table)
	Tactic() string

	// Describe adds the phase, the order and each member's gauges to a view.
	Describe(*rounds.Table, *rounds.View)
	// Idle says what to type when there is no fight, and Aftermath when one
	// has just ended.
	Idle() string
	Aftermath(*rounds.Table) string
}

// Progress is what a Step came to.
type Progress int

// The results of a Step.
const (
	Moved Progress = iota
	Waiting
	RoundOver
)

// Question is an answer that the fight waits for.
type Question struct {
	Fighter rounds.ID `json:"fighter"`
	// Topic changes when the fighter is asked something new, which restarts
	// their clock.
	Topic string `json:"topic"`
}

// Arena runs fights by one game's Rules. It is most of a rounds.Engine.
type Arena struct {
	rules Rules
}

// New returns the arena for a game.
func New(rules Rules) *Arena {
	return &Arena{rules}
}

// Commands returns the commands that every such game has.
func (a *Arena) Commands() []*rounds.Command {
	return slices.Concat(a.enteringCommands(), a.rematchCommands(), a.stallingCommands(), []*rounds.Command{a.balanceCommand()})
}

// Settle implements rounds.Engine.
func (a *Arena) Settle(t *rounds.Table) {
	fight := Current(t)
	if !fight.Open() {
		return
	}
	a.playOn(t)
	a.updateClocks(t)
	if fight.Open() && concernsFight(t) {
		if t.Speaker != 0 {
			clocksOf(t).LastMove = t.Now
		}
		t.Sayf("%s", a.prompt(t).Prompt())
	}
}

// playOn ends within two rounds, since a round that asks nobody stalls.
func (a *Arena) playOn(t *rounds.Table) {
	for fight := Current(t); fight.Begun(); {
		if !a.contested(t) {
			a.finish(t, a.standingSides(t))
			return
		}
		if fight.AwaitsNext() {
			return
		}
		t.Budget.NextStep()
		t.Budget.Spend(budget.Key * budget.Work(len(fight.Entrants)))
		progress := a.rules.Step(t)
		switch progress {
		case Moved:
		case RoundOver:
			a.closeRound(t)
		case Waiting:
			skippedOne := a.skipAbsent(t)
			if !skippedOne {
				fight.Asked = true
				return
			}
		}
		// Each line makes one step at least, so that //next always gets on.
		fight.Halted = t.Budget.Spent() && !fight.Stalled
	}
}

// concernsFight reports whether the command did more than a bystander's business.
func concernsFight(t *rounds.Table) bool {
	fight := Current(t)
	return slices.ContainsFunc(t.Events(), func(e rounds.Event) bool {
		return e.Actor.ID == 0 || e.Kind == rounds.FightLeft || fight.Entrant(t.Root(t.Sheet(e.Actor.ID)).ID) != nil
	})
}

func (a *Arena) openRound(t *rounds.Table) {
	fight := Current(t)
	fight.Round++
	fight.Asked, fight.Stalled, fight.Halted = false, false, false
	for _, e := range fight.Entrants {
		if e.Left {
			continue
		}
		e.Late = false
		fight.NPCFought = fight.NPCFought || e.formsNPCSide(t)
	}
	began := rounds.Event{Kind: rounds.RoundBegan, Amount: fight.Round}
	if fight.Round == 1 {
		began.View = new(a.standing(t)) // Later rounds start as the last one ended.
	}
	t.Emit(began)
	a.rules.StartRound(t)
}

func (a *Arena) closeRound(t *rounds.Table) {
	fight := Current(t)
	endEffects(t)
	t.Emit(rounds.Event{Kind: rounds.RoundEnded, Amount: fight.Round, View: new(a.standing(t))})
	fight.Stalled = !fight.Asked
	if !fight.Stalled {
		a.openRound(t)
	}
}

// finish ends a fight in which one side is left, or none.
func (a *Arena) finish(t *rounds.Table, sides [][]Combatant) {
	ended := rounds.Event{Kind: rounds.FightEnded, Outcome: "draw"}
	result := "Nobody is left standing"
	if len(sides) == 1 {
		ended.Outcome, ended.Targets, result = "won", rounds.Refs(sides[0]), rounds.Subject(sides[0], "wins", "win")
	}
	t.Sayf("%s in round %d. %s", rounds.Bold(result), Current(t).Round, a.rules.Aftermath(t))
	a.close(t, ended)
}

func (a *Arena) close(t *rounds.Table, ended rounds.Event) {
	ended.View = new(a.standing(t))
	t.Emit(ended)
	rememberDuel(t)
	*Current(t) = Fight{}
	clocksOf(t).Waits = nil
	a.rules.Clear(t)
}
