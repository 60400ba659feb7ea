package arena

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/rounds"
)

// MoveList is all that one fighter may do, as things stand. The prompt, the buttons,
// completion, a yes or a no, and a power typed as a command all follow from it.
type MoveList struct {
	// Text puts the question in a few words, if the fighter is asked one.
	Text string
	// Key need only differ among a fighter's questions of one round.
	Key []any
	// Moves of one command must be next to each other.
	Moves []Move
	// Unasked, if set, is the Text for its OutOfTurn moves.
	Unasked string
	// Auto, if set, holds the standing answers with which an NPC could play itself.
	Auto string
}

// Add lists more moves.
func (l *MoveList) Add(moves ...Move) {
	l.Moves = append(l.Moves, moves...)
}

// Move is one command, with one power or item, against any of its targets.
type Move struct {
	// Command is the name of one of the game's, or "roll". Verb is the word on its button.
	Command, Verb string
	// Closed says why the move cannot be made now. It is then not offered.
	Closed error

	// Tool is the power or item, and Naming how the command names it.
	Tool   string
	Naming Naming
	// Usual is set if the bare command uses this tool.
	Usual bool
	// Strength ranks the tools of one command.
	Strength float64
	// Shortcut is set if the tool's name may be typed in place of the command. If
	// several moves have that tool, it stands for the first, even if that is closed.
	Shortcut bool
	// Words may be typed in the same way, unless they are the name of a tool.
	Words []string
	// OnSelf, if set, is the command that a shortcut means when it is aimed at the fighter.
	OnSelf string

	Aim Aim
	// By names who acts, if the fighter has several bodies.
	By string
	// Blank, if set, names a number or a word that must follow the command.
	Blank string

	// Answer is set for the move that a yes or a no stands for.
	Answer Answer
	Offer  Offer
	// For returns whom the command would be for, if that is not the speaker's Actor.
	// A move has no button while it would reach another of the player's fighters.
	For func(*rounds.Call) rounds.Record

	// Usage, if set, is what follows the command in the prompt, in place of what its Aim and its Blank would give.
	Usage string
	// Text, if set, introduces an OutOfTurn move.
	Text string
	// Note follows the command in the prompt. Hint goes on its button.
	Note string
	Hint func() string
}

// Naming is where a move's tool goes in its command.
type Naming int

// The namings.
const (
	// Unnamed tools are only shown: "release Bob".
	Unnamed Naming = iota
	// First is "use Mend on Bob".
	First
	// Last is "attack Bob with Jab".
	Last
)

// Aim is at whom a move can be made.
type Aim struct {
	// At is nil for a move with no target.
	At []rounds.Record
	// Suits, if set, narrows At. A move that suits nobody is not offered.
	Suits func(rounds.Record) bool
	// Helps is set if the move is for the first of At, unless another is named.
	Helps bool
	// All is set if it can be aimed at all of them at once.
	All bool
	// Odds, if set, gives the chance of success. The target is nil if there is none.
	Odds func(rounds.Record) string
}

// Answer is a yes, a no, or neither.
type Answer int

// The answers.
const (
	Yes Answer = iota + 1
	No
)

// Offer is where and how an open move is put to its player.
type Offer int

// The offers.
const (
	// Listed moves have buttons, and the prompt lists their tools.
	Listed Offer = iota
	// ByExample moves have buttons, and the prompt spells out the strongest.
	ByExample
	// ButtonsOnly moves are left out of the prompt.
	ButtonsOnly
	// OutOfTurn moves answer no question, and have buttons of their own.
	OutOfTurn
)

// Fixed returns a Hint that takes no work.
func Fixed(hint string) func() string {
	return func() string { return hint }
}

// firstTarget returns the first whom a move suits. It is nil, and ok, for a move with no target.
func (a Aim) firstTarget() (target rounds.Record, ok bool) {
	for _, target := range a.At {
		if a.Suits == nil || a.Suits(target) {
			return target, true
		}
	}
	return nil, a.At == nil && a.Suits == nil
}

// line spells a move out. target is as it should be typed, or empty.
func (m *Move) line(target string) string {
	line, tool := m.Command, rounds.Typed(m.Tool)
	if m.Naming == First {
		line += " " + tool
		if target != "" {
			line += " on"
		}
	}
	if target != "" {
		line += " " + target
	}
	if m.Naming == Last {
		line += " with " + tool
	}
	return line
}

// groups returns the open moves that are offered in some way, a slice for each command.
func (l *MoveList) groups(offered ...Offer) (groups [][]*Move) {
	open := make([]*Move, 0, len(l.Moves))
	for i := range l.Moves {
		if m := &l.Moves[i]; m.Closed == nil && slices.Contains(offered, m.Offer) {
			open = append(open, m)
		}
	}
	for start, end := 0, 1; start < len(open); end++ {
		if end == len(open) || open[end].Command != open[start].Command {
			groups, start = append(groups, open[start:end]), end
		}
	}
	return groups
}

func sortStrongestFirst(group []*Move) {
	slices.SortStableFunc(group, func(a, b *Move) int { return cmp.Compare(b.Strength, a.Strength) })
}

// answer returns the move that a yes or a no stands for, open or not, or nil.
func (l *MoveList) answer(given Answer) *Move {
	if i := slices.IndexFunc(l.Moves, func(m Move) bool { return m.Answer == given }); i >= 0 {
		return &l.Moves[i]
	}
	return nil
}

// declared returns the game's command for a move. It is nil for a roll.
func (f *Fight) declared(m *Move) *rounds.Command {
	word, _, _ := strings.Cut(m.Command, " ")
	return lists.First(f.Game.Commands, func(c *rounds.Command) bool { return c.Name == m.Command || c.Name == word })
}
