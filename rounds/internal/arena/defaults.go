package arena

import (
	"fmt"

	"rollbot/rounds"
)

// Defaults are the Extras of a game that has nothing to add.
type Defaults struct{}

// Admit lets in anyone who is fit.
func (Defaults) Admit(*Fight, Combatant) error { return nil }

// Verdict goes to the last side that stands.
func (Defaults) Verdict(f *Fight) Verdict {
	if f.Contested() {
		return Verdict{}
	}
	return Verdict{Over: true, Winners: f.Standing()}
}

// LacksTerms leaves out those that need a game's own rules.
func (Defaults) LacksTerms() []string { return []string{"taunt", "silence", "save"} }

// ToolNoun calls them powers.
func (Defaults) ToolNoun() string { return "POWER" }

// AlsoAsked lets nobody answer early.
func (Defaults) AlsoAsked(*Fight) []rounds.ID { return nil }

// Stage goes by who is asked what.
func (Defaults) Stage(f *Fight) string { return fmt.Sprint(f.questions()) }

// Decide skips whoever is asked first.
func (Defaults) Decide(f *Fight) { f.rules.Skip(f, f.questions()[0].Fighter) }

// Tactic goes with Decide.
func (Defaults) Tactic() string { return "all do as when they are skipped" }

// Idle names the arena's own ways to start.
func (Defaults) Idle() string { return "!fight NICK challenges someone, and !fight opens one for all." }

// Aftermath has no next step.
func (Defaults) Aftermath(*Fight) string { return "" }

// OffersAtRest has none beyond the arena's.
func (Defaults) OffersAtRest(Visitor) []rounds.Question { return nil }

// Practice has no sparring partner.
func (Defaults) Practice(Visitor) []rounds.Choice { return nil }

// Playing has one phase, in which the first who is asked plays.
func (Defaults) Playing(f *Fight) (phase string, current rounds.ID) {
	if questions := f.questions(); len(questions) > 0 {
		current = questions[0].Fighter
	}
	return "fighting", current
}

// Gear has none.
func (Defaults) Gear(*rounds.Table, rounds.ID) []string { return nil }

// Lists has none.
func (Defaults) Lists(*Fight) []rounds.Listing { return nil }
