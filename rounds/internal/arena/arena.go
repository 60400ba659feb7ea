// Package arena is the frame of a fight in rounds, for games in which people
// take turns: who is in it and on which side, when it ends, the CM's modifiers,
// and the guards that keep one person from freezing it. A game supplies what
// happens within a round.
package arena

import (
	"errors"
	"slices"

	"rollbot/internal/contract"
	"rollbot/rounds"
	"rollbot/rounds/internal/league"
)

// Rules is what a game supplies: its fighters, its turn order and its moves. The
// methods that take a table look only at sheets, and may be called for someone
// who is in no fight. A game that embeds Defaults may leave out the Extras.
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
	// Wounded reports whether Restore would change a fighter, and Strength says how it stands.
	Wounded(*rounds.Table, Combatant) bool
	Restore(*rounds.Table, Combatant)
	Strength(*rounds.Table, Combatant) string

	// StartRound follows the admission of latecomers.
	StartRound(*Fight)
	// Step does the next thing that needs nobody's answer.
	Step(*Fight) Progress
	// Questions returns who is awaited, in join order.
	Questions(*Fight) []Question
	// Moves lists what a fighter may do, asked or not. It changes nothing. With all
	// set, it also lists the closed moves of each tool that the fighter has, so
	// that typing one's name is answered; the fight may then not have begun.
	Moves(f *Fight, fighter Combatant, all bool) MoveList
	// Skip answers for an awaited fighter.
	Skip(*Fight, rounds.ID)
	// Withdraw precedes a fighter's leaving a fight that has begun.
	Withdraw(*Fight, rounds.ID)
	// Clear follows the end of a fight.
	Clear(*Fight)
	// Describe adds the phase, the order and each member's gauges to a view.
	Describe(*Fight, *rounds.View)

	Extras
}

// Extras are the parts of Rules that a game can do without.
type Extras interface {
	// Admit follows a fighter's entering, and may still refuse them.
	Admit(*Fight, Combatant) error
	// Verdict precedes each step of a fight that has begun. It changes nothing.
	Verdict(*Fight) Verdict

	// LacksTerms names those of a CM's effect that the game has no rule for, besides rolls.
	LacksTerms() []string

	// ToolNoun stands for any of a fighter's tools in a prompt.
	ToolNoun() string
	// AlsoAsked returns those who may answer now, although the fight does not wait for them yet.
	AlsoAsked(*Fight) []rounds.ID
	// Stage changes with each step of play within a round.
	Stage(*Fight) string
	// Decide answers for someone who is awaited in a simulated fight, and Tactic
	// says how, to follow "fights in which".
	Decide(*Fight)
	Tactic() string

	// Idle says what to type when there is no fight, and Aftermath when one has just ended.
	Idle() string
	Aftermath(*Fight) string
	// OffersAtRest are for someone who is in no fight, and Practice is how one
	// who is fit to fight can do so alone.
	OffersAtRest(Visitor) []rounds.Question
	Practice(Visitor) []rounds.Choice

	// Playing words the phase of a round, and says whose place is being played, if anyone's.
	Playing(*Fight) (phase string, current rounds.ID)
	// Gear returns the lines for one of a view's members.
	Gear(*rounds.Table, rounds.ID) []string
	// Lists is given a zero fight too.
	Lists(*Fight) []rounds.Listing
}

// Verdict says whether a fight is over, and how.
type Verdict struct {
	Over bool
	// Winners are those of the winning side who stand. A draw has none.
	Winners []Combatant
	// Score follows who has won. Afterword, if it has a Text, is told after that.
	Score     string
	Afterword rounds.Event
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

// Arena runs fights by one game's Rules. It is a contract.Engine, but for Check.
type Arena struct {
	contract.Defaults
	rules  Rules
	traits contract.Traits
	// rolls are those that a CM can modify.
	rolls []RollKind
	// These arguments name fighters, so they need the arena to find the fight.
	skippedArg, kickedArg *rounds.Arg
}

// New returns the arena for a game, which has some kinds of roll.
func New(rules Rules, traits contract.Traits, rolls ...RollKind) *Arena {
	traits.Forms.Inputs, traits.Forms.Titles = append(traits.Forms.Inputs, sharedInputs()...), titles
	traits.HasTurns, traits.Fields.Effects, traits.Fields.Auto = true, "effects", "auto"
	traits.Events = withSharedEvents(traits.Events)
	traits.TableStates = append(traits.TableStates, lastDuelKey)
	traits.Words.Hostile = "attack"
	traits.Words.Shared = slices.Concat(traits.Words.Shared, league.Words)
	traits.Fields.Record, traits.Tourney, traits.Forms.LeagueTitles = league.Fields, league.Facts, league.ControlTitles
	traits.Words.ForPlayers = map[string]string{
		"kick": "A player has !attack.", "damage": "A player has !attack.",
		"heal": "A player needs something of their own that has heal=, or waits for the fight's end to !recover.",
	}
	traits.Words.Newer = append(traits.Words.Newer, "lock", "unlock", "book", "claim", "truce", "condition", "conditions")
	a := &Arena{rules: rules, traits: traits, rolls: rolls}
	a.skippedArg = a.standInArg(rounds.Arg{Name: "NAME", Optional: true, Wild: true})
	a.kickedArg = a.standInArg(rounds.Arg{Name: "NAME", Wild: true})
	return a
}

// Traits implements contract.Engine.
func (a *Arena) Traits() *contract.Traits {
	return &a.traits
}

// TakesPart implements contract.Engine.
func (a *Arena) TakesPart(t *rounds.Table, r rounds.Record) bool {
	return a.FightOf(t, r) != 0
}

// Commands returns the commands that every such game has.
func (a *Arena) Commands() []*rounds.Command {
	return slices.Concat(
		a.enteringCommands(), a.lockCommands(), a.stallingCommands(),
		[]*rounds.Command{a.recoverCommand(), a.balanceCommand(), a.bookCommand()},
		league.Commands(func(c *rounds.Call) (rounds.Record, error) { return a.ownCharacter(c) }))
}

// Settle implements rounds.Engine.
func (a *Arena) Settle(t *rounds.Table) {
	defer func(focus int) { t.Focus = focus }(t.Focus)
	for _, fight := range a.All(t) {
		t.Focus = fight.Number
		fight.settle()
	}
}

// MayEdit implements rounds.Engine.
func (a *Arena) MayEdit(t *rounds.Table, player rounds.PersonID) error {
	for _, fight := range a.All(t) {
		if len(fight.fightersOf(player)) > 0 {
			return rounds.Refusef("From joining a fight until it ends, only a CM may change your sheets. Ask one, or wait.")
		}
	}
	return nil
}

// CheckFights reports each fight that nobody could move on, and the faults that
// checkState finds in the game's own state for it. checkState is
// given the zero ones too, whose state should be empty.
func (a *Arena) CheckFights(t *rounds.Table, checkState func(*Fight) []error) error {
	faults := []error{league.Check(t)}
	for _, fight := range a.slots(t) {
		faults = append(faults, fight.check())
		faults = append(faults, checkState(fight)...)
	}
	return errors.Join(faults...)
}
