// Package rulebook reads the file in which a table describes its own system. It
// checks all that can be checked, so that the game meets no unknown name.
// docs/systems.md is the file's reference.
package rulebook

import (
	"slices"

	"rollbot/internal/formula"
	"rollbot/rounds"
)

// Book is a system. Nothing changes it once it is read, so tables can share it.
type Book struct {
	Name, About string
	// Source is the file's text.
	Source string
	// Together is set if two fighters move at once, and not in turns.
	Together bool
	// These may be nil.
	Initiative, Actions, Fit *formula.Formula

	// Values are the sheet's fields, the options, the counters and the statuses, in that order.
	Values []*Value
	byName map[string]*Value
	// Moves have the variants last.
	Moves, Answers []*Move
	// Grid holds the cell for the Base of one's own move, and then that of the other's.
	Grid map[[2]string]formula.Number
	// Blocks are those of [when].
	Blocks map[Moment]Block

	// These may be nil.
	Out, Win, Draw *formula.Formula
	Score          *Value
	FinishRound    bool

	// Notes are of what is allowed, and may not be meant.
	Notes []string
}

// Value returns the one that has a name, or nil.
func (b *Book) Value(name string) *Value {
	return b.byName[name]
}

// Of returns the values of one kind.
func (b *Book) Of(kind Kind) []*Value {
	return slices.DeleteFunc(slices.Clone(b.Values), func(v *Value) bool { return v.Kind != kind })
}

// IsSecret reports whether the fighters choose their moves in secret.
func (b *Book) IsSecret() bool {
	return b.Together && len(b.Moves) > 1
}

// Kind is what a Value is.
type Kind string

// The kinds.
const (
	Field   Kind = "field of the sheet"
	Option  Kind = "option"
	Counter Kind = "counter"
	Status  Kind = "status"
)

// Value is a number that a file declares.
type Value struct {
	Name string
	Kind Kind
	// Default, Min and Max are for all but a counter.
	Default, Min, Max formula.Number
	// Dice is the default of a field that holds dice.
	Dice   rounds.Dice
	Locked bool
	// Start, Least and Most are a counter's. The bounds may be nil.
	Start, Least, Most *formula.Formula
}

// The names that every formula has.
const (
	Round   = "round"
	Actions = "actions"
	Wins    = "wins"
	Losses  = "losses"
	Rating  = "rating"
	Ranked  = "ranked"
	Result  = "result"
	Amount  = "amount"
)

// Move is a move, a variant of one, or an answer.
type Move struct {
	Name, About string
	Also        []string
	// Base is the move's own name, or that of the one which it is a variant of. Variant is then the name that is worth 1.
	Base, Variant string
	Needs         []*formula.Formula
	Cost          []Cost
	Does          Block
	// Target is empty for an answer.
	Target                  Target
	NoRepeat, Free, Amounts bool
}

// Words returns all that people may type for it.
func (m *Move) Words() []string {
	return append([]string{m.Name}, m.Also...)
}

// Cost is what a move takes of one value: the sum of some amounts.
type Cost struct {
	Of      *Value
	Amounts []*formula.Formula
}

// Target is whom a move is for.
type Target string

// The targets.
const (
	Enemy   Target = "enemy"
	Friend  Target = "friend"
	Self    Target = "self"
	Enemies Target = "enemies"
	Friends Target = "friends"
)

// Moment is a key of [when].
type Moment string

// The moments.
const (
	OnTurn  Moment = "turn"
	OnClash Moment = "clash"
	OnRound Moment = "round"
	OnWon   Moment = "won"
	OnLost  Moment = "lost"
	OnDrew  Moment = "drew"
)

// Moments lists them.
var Moments = []Moment{OnTurn, OnClash, OnRound, OnWon, OnLost, OnDrew}

// Block is some steps. A fight that waits for an answer stores its place among
// them, so the same file must always give the same ones.
type Block []Step

// Step is one thing that a block does.
type Step struct {
	Op Op
	// Name is the one that is set. Their is also for whoever rolls, or is asked.
	formula.Ref
	// Sign is 1 for +=, -1 for -= and 0 for =.
	Sign    int
	Formula *formula.Formula
	Words   []Piece
	// Answers are places in Book.Answers, in the order of the step.
	Answers []int
	// Next is the step after a Jump, or after a Test that fails.
	Next int
	// Text is the step as it was written, with what divides it from the one before.
	Text string
}

// Op is a kind of step.
type Op int

// The kinds.
const (
	Roll Op = iota
	Let
	Change
	Say
	Test
	Jump
	Ask
	Again
	Stop
)

// Piece is some of what is said: Text, or else a name to fill in.
type Piece struct {
	Text string
	formula.Ref
}

// These two are names only in what is said.
const (
	Me   = "me"
	Them = "them"
)
