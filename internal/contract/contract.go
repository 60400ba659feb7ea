// Package contract is all that the shared packages may ask of a game. Package
// rounds has what a game is made of; this has what the frame needs besides.
package contract

import (
	"time"

	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

// Engine is the whole contract. Every game that the referee runs meets it, and
// one that embeds Defaults writes only the parts that it has a use for.
type Engine interface {
	rounds.Engine
	Narrator
	rounds.Chooser
	rounds.Presenter
	rounds.RollAwaiter
	rounds.Returner

	// Traits returns the same value every time.
	Traits() *Traits
	// RefitClocks follows a change of the clock. It leaves no deadline further
	// off than its rule allows, and changes nothing else.
	RefitClocks(*rounds.Table)
	// TakesPart reports whether a sheet that has no holder has a part in an open fight.
	TakesPart(*rounds.Table, rounds.Record) bool
	// Choose sets the table's Focus, or refuses if the command could be for any of several fights.
	Choose(*rounds.Call) error
	// Add enters some characters in the command's fight, as a CM would.
	Add(*rounds.Call, []rounds.Record) error
	// Shortcuts changes nothing.
	Shortcuts(*rounds.Call) Shortcuts
	// Challenge returns the line that challenges whoever a name stands for, or nothing if that is nobody who is free.
	Challenge(c *rounds.Call, name string) string

	// Duel returns the speaker's own with one other player: that of the command's fight, or else one that has just ended.
	// It is zero if there is none, or if more than their two records hang on it.
	Duel(*rounds.Call) Duel
	// Unrank keeps a fight from counting, whatever is undone afterwards.
	Unrank(t *rounds.Table, fight int)

	// Conditions returns those that the table keeps, and KeepCondition adds or replaces one.
	Conditions(*rounds.Table) []Condition
	KeepCondition(*rounds.Table, Condition) error

	// CheckRule follows the change of a house rule, and refuses one that cannot work at this table.
	CheckRule(*rounds.Table, *rounds.Rule) error
	// Results returns the latest few that a game with turns has kept: of one character, or with 0 of all.
	Results(t *rounds.Table, character rounds.ID, most int) []Result

	// These are for the pages, and change nothing.

	// League returns the standings of a game with turns.
	League(*rounds.Table, LeagueQuery) League

	// Closed goes with Ask: the moves that the fighter has, and cannot make now.
	Closed(t *rounds.Table, fighter rounds.ID) []Closed
	// InputFor says how a control asks for an argument of a command that is Ready.
	InputFor(*rounds.Call, *rounds.Command, *rounds.Arg) Input
	// Explain says in sentences what a sheet does, and to whom. The sheet may not be stored yet.
	Explain(*rounds.Table, rounds.Record) string
}

// Duel is a fight that is nobody's business but its two players'.
type Duel struct {
	Fight   int
	Players [2]rounds.PersonID
}

// Other returns the player who is not the given one.
func (d Duel) Other(player rounds.PersonID) rounds.PersonID {
	if d.Players[0] == player {
		return d.Players[1]
	}
	return d.Players[0]
}

// Condition is a named effect, as it would be typed.
type Condition struct {
	Name   string
	Values []parser.Assignment
}

// Of returns a game's engine. It panics if that does not meet the contract.
func Of(game *rounds.Game) Engine {
	return game.Engine.(Engine)
}

// TraitsOf returns a game's traits.
func TraitsOf(game *rounds.Game) *Traits {
	return Of(game).Traits()
}

// When is a table's When as a span of speech.
func When(t *rounds.Table, at time.Time) string {
	return speech.Time(at, t.When(at))
}

// Traits are the facts about a game that shared packages go by, so that they need know no game.
type Traits struct {
	// HasTurns is set if fighters enter a fight, take turns, and are done in one
	// sitting. Otherwise its fights last for days, and the whole table looks on.
	HasTurns bool
	// Currency, if set, is what a table's own kinds of sheet cost. The engine is then a rounds.Seller.
	Currency string
	// CountsWeeks is set if the game ends its own weeks. Otherwise a recap goes by the calendar's.
	CountsWeeks bool
	// TableStates are the keys of those of its rounds.State that belong to no fight, and so never keep
	// one fight's step from being undone before another's.
	TableStates []string
	// Tourney holds the facts that //get has of a tournament, if the game has those.
	Tourney []*rounds.Field
	// System is set for a table's own game.
	System *System
	// OnlyDuels is set if a fight holds just two.
	OnlyDuels bool
	// FightOptions are what whoever opens a fight may change.
	FightOptions []*rounds.Rule
	// SecretMoves may be given in private, and their lines are then kept from everyone. A button's count as private.
	SecretMoves []*rounds.Command

	Fields FieldRoles
	Events EventTraits
	Words  Words
	Forms  Forms
}

// A game whose sheets have health gives its fields these names, and can then have it rolled.
const (
	Health     = "hp"
	MaxHealth  = "maxhp"
	HealthDice = "hp_dice"
)

// Shared commands cite these words of a game's glossary, if it has them.
const (
	// PlayTopic says how the game is played, and MakingTopic how to make a character's tools.
	PlayTopic   = "combat"
	MakingTopic = "character"
)

// FieldRoles names the fields that shared commands treat apart. Any may be empty.
type FieldRoles struct {
	// Effects lists what a sheet is under, for //hp.
	Effects string
	// Order holds numbers of the round, and not of the sheet. The first gives //order before there is one.
	Order []string
	// Auto holds a fighter's standing answers. Setting them is no part of a story.
	Auto string
	// Record holds what a character has done at this table. A copy starts afresh.
	Record []*rounds.Field
	// Nowhere, if set, is the word with which a CM's for= makes a thing that nobody holds.
	Nowhere string
	// References name another sheet, which a pack must then bring along.
	References []string
}

// Defaults are the answers of a game that has nothing to add.
type Defaults struct{}

// Settle has nothing to play on.
func (Defaults) Settle(*rounds.Table) {}

// Heard counts nobody as away.
func (Defaults) Heard(*rounds.Call) {}

// RestartClocks has no turn clocks.
func (Defaults) RestartClocks(*rounds.Table) {}

// RefitClocks has no stored times to move.
func (Defaults) RefitClocks(*rounds.Table) {}

// Return has no outage to make up for.
func (Defaults) Return(*rounds.Table) {}

// ClaimRoll leaves every roll a free one.
func (Defaults) ClaimRoll(*rounds.Call, parser.Roll) (bool, error) { return false, nil }

// AwaitsRoll goes with ClaimRoll.
func (Defaults) AwaitsRoll(*rounds.Call, parser.Roll) bool { return false }

// MayEdit lets players edit at any time.
func (Defaults) MayEdit(*rounds.Table, rounds.PersonID) error { return nil }

// Ask has no question.
func (Defaults) Ask(*rounds.Table, rounds.ID) rounds.Question { return rounds.Question{} }

// Choose has no fight to choose.
func (Defaults) Choose(*rounds.Call) error { return nil }

// Add has no fight to enter.
func (Defaults) Add(*rounds.Call, []rounds.Record) error { return nil }

// Shortcuts has none.
func (Defaults) Shortcuts(*rounds.Call) Shortcuts { return Shortcuts{} }

// Challenge has no challenges.
func (Defaults) Challenge(*rounds.Call, string) string { return "" }

// Duel has none.
func (Defaults) Duel(*rounds.Call) Duel { return Duel{} }

// Unrank has no ranks.
func (Defaults) Unrank(*rounds.Table, int) {}

// Conditions has none.
func (Defaults) Conditions(*rounds.Table) []Condition { return nil }

// KeepCondition has no use for one.
func (Defaults) KeepCondition(*rounds.Table, Condition) error {
	return rounds.Refusef("This game has no conditions.")
}
