// Package reading turns a line as people put it into one that reads as it
// stands. It is the one stage that knows their English: "I cast fire bolt at
// him" leaves it as `attack "Fire Bolt" <them>`.
//
// It changes nothing and runs nothing. Whoever asks for a reading tries it on a
// fresh draft. Where two readings are likely, it refuses and says what to type.
package reading

import (
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/rounds"
)

// Reading is what a line, or the arguments of its command, may have meant.
type Reading struct {
	// Text needs no more rewriting, except that a shortcut's arguments are still as typed.
	Text string
	// Flavour is the role-play that was typed beside it.
	Flavour string
}

// Finder returns the command that a line starts with, or nil, and its arguments.
type Finder func(line string) (command *rounds.Command, args string)

// sharedCommandWords are the commands of every table to which the bot lays the least claim.
var sharedCommandWords = strings.Fields(`abilities approve bring char character clone copy edit field fields
	health history hp init initiative invite kind kinds last library me moves notify order powers rename save seat skills spawn
	spells stamina stats table turn unsave who whoami`)

// IsSharedWord reports whether other bots in a room may have a command like this one. A typo
// of such a word gets silence, and a power of that name goes first.
func IsSharedWord(game *rounds.Game, word string) bool {
	return slices.Contains(sharedCommandWords, word) || slices.Contains(contract.TraitsOf(game).Words.Shared, word) || isNewerWord(game, word)
}

// isNewerWord holds for the Words.Newer of a game, and for those of every table.
func isNewerWord(game *rounds.Game, word string) bool {
	return word == "say" || slices.Contains(contract.TraitsOf(game).Words.Newer, word)
}

func hasArg(command *rounds.Command, holds func(*rounds.Arg) bool) bool {
	return slices.ContainsFunc(command.Args, holds)
}

func isPhrase(arg *rounds.Arg) bool {
	return arg.Form == rounds.Phrase
}

func isOptionalPhrase(arg *rounds.Arg) bool {
	return isPhrase(arg) && arg.Optional
}
