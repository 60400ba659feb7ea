// Package rounds is the contract between a game and the referee, and what all
// games share: sheets, house rules, commands, events and views.
//
// A game is pure. Its functions get a Table, through which they reach their
// records, the time and the dice, and they touch no clock, disk or network. A
// handler checks before it changes or rolls anything, and refuses by returning
// an error; whatever it did is then dropped.
package rounds

import (
	"embed"
	"io/fs"
	"slices"
	"time"

	"rollbot/parser"
)

// Game is everything that the referee knows about one game.
type Game struct {
	Name    string
	Summary string
	// Start says, in a line, what a newcomer should type.
	Start string

	Kinds    []*Kind
	Rules    []*Rule
	Commands []*Command
	// Facts are the read-only fields of the pseudo-sheet "fight". Their Get
	// functions are given no record.
	Facts []*Field
	// Glossary explains the game's own words.
	Glossary []Definition
	// Packs holds the built-in packs, as NAME.toml.
	Packs fs.FS

	Engine
}

// Definition is what some words of a game mean. In it, !word is a command.
type Definition struct {
	Words   []string
	Meaning string
}

// Engine is the part of a game that runs between commands.
type Engine interface {
	// Settle follows each move and each deadline. It plays on until somebody
	// must answer, and says who.
	Settle(*Table)
	// View returns the state in neutral terms, hidden values included.
	View(*Table) View
	// Deadlines returns what is due in future, in any order.
	Deadlines(*Table) []Deadline
	// ClaimRoll is offered each roll. It reports whether the game awaited it,
	// and has made it; if not, the roll is a free one.
	ClaimRoll(*Call, parser.Roll) (bool, error)
	// Fights returns the numbers of the open fights, and whether a free roll
	// could now be mistaken for one that counts.
	Fights(*Table) (open []int, live bool)
	// Heard precedes each command.
	Heard(*Call)
	// RestartClocks follows an undo or a lost connection.
	RestartClocks(*Table)
	// MayEdit refuses if the game is in no state for a player to edit sheets.
	MayEdit(*Table, PersonID) error
	// Check reports a broken invariant.
	Check(*Table) error
}

// RollAwaiter is an Engine whose ClaimRoll takes some rolls.
type RollAwaiter interface {
	// AwaitsRoll reports whether ClaimRoll would take a roll. It changes nothing.
	AwaitsRoll(*Call, parser.Roll) bool
}

// Returner is an Engine that makes up for an outage.
type Returner interface {
	// Return follows the bot's coming back to the room, before any Attended deadline fires.
	Return(*Table)
}

// Deadline is something that happens by itself. It follows from the game's
// state, and Fire must change that state so that it is not due again.
type Deadline struct {
	At time.Time
	// Soft marks reminders and turn clocks, which do not run while the bot is
	// out of the room and never stop undo.
	Soft bool
	// Attended marks one that is not Soft, and yet waits while the bot is out of
	// the room. Its game puts it off, as a Returner.
	Attended bool
	Fire     func(*Table)
}

// Kind returns the kind of sheet with this name, or nil.
func (g *Game) Kind(name string) *Kind {
	if i := slices.IndexFunc(g.Kinds, func(k *Kind) bool { return k.Name == name }); i >= 0 {
		return g.Kinds[i]
	}
	return nil
}

// Packs returns the folder "packs" of a game's embedded files, for Game.Packs.
func Packs(files embed.FS) fs.FS {
	folder, _ := fs.Sub(files, "packs") // It fails only on a malformed path.
	return folder
}
