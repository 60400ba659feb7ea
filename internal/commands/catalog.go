package commands

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/phrasing"
	"rollbot/internal/reading"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// general are the commands that work in every game.
var general = declare(slices.Concat(
	diceCommands, oddsCommands, macroCommands, helpCommands, fairnessCommands, lookupCommands,
	questionCommands, sheetCommands, copyCommands, libraryCommands, schemaCommands, sceneCommands,
	recapCommands, leagueCommands, boardCommands, seatCommands, settingCommands, roleCommands, overrideCommands, []*Command{sayCommand},
)...)

// Catalog finds commands by what was typed. It keeps nothing of any game, since a table may have its own.
type Catalog struct {
	// Prefix is the one with which commands are shown, and prefixes all that work.
	Prefix   string
	prefixes []string
	// General declares the commands that work in every game, and spellings holds them by name and alias.
	General   []*rounds.Command
	spellings map[string]*Command
}

// NewCatalog returns a catalog for commands that start with any of some prefixes.
func NewCatalog(prefixes ...string) *Catalog {
	k := &Catalog{Prefix: "!", prefixes: prefixes, spellings: map[string]*Command{}}
	if len(prefixes) > 0 && !slices.Contains(prefixes, "!") {
		k.Prefix = prefixes[0]
	}
	for _, command := range general {
		k.General = append(k.General, command.syntax)
		for _, spelling := range spellingsOf(command.syntax) {
			k.spellings[spelling] = command
		}
	}
	return k
}

// spelled returns the command of a game's, or of every table's, that has a name or an alias. It may be nil.
func (k *Catalog) spelled(game *rounds.Game, spelling string) *Command {
	if command := k.spellings[spelling]; command != nil {
		return command
	}
	for _, command := range game.Commands {
		if command.Name == spelling || slices.Contains(command.Aliases, spelling) {
			return ofGame(command)
		}
	}
	return nil
}

func spellingsOf(command *rounds.Command) []string {
	return append([]string{command.Name}, command.Aliases...)
}

// Of returns all the commands that work in a game, its own first.
func (k *Catalog) Of(game *rounds.Game) []*rounds.Command {
	return slices.Concat(game.Commands, k.General)
}

// Spell makes the commands in a text of one game's into ones that work as shown:
// with a configured prefix, and behind the game's name if it is not the current one.
func (k *Catalog) Spell(text speech.Text, game, current *rounds.Game) speech.Text {
	if k.Prefix == "!" && game == current {
		return text
	}
	return text.Respell(func(command string) string {
		name, _, _ := strings.Cut(command, " ")
		if game != current && (k.spelled(game, name) != nil || k.spelled(game, command) != nil) {
			return k.Prefix + game.Name + " " + command
		}
		return k.Prefix + command
	})
}

// find looks up the command that a body starts with.
func (k *Catalog) find(body string, game *rounds.Game) (Request, bool) {
	name, args := parser.CutCommand(body)
	if second, rest := parser.CutCommand(args); second != "" {
		// "roll combat" is a command, and "roll combat skill" a roll with a remark.
		command, shorter := k.spelled(game, name+" "+second), k.spelled(game, name)
		if command != nil && (rest == "" || command.Args != nil || shorter == nil || shorter.Args == nil || phrasing.IsFlavour(rest)) {
			return Request{Game: game, Command: command, Args: rest, Body: body}, true
		}
	}
	command := k.spelled(game, name)
	if stopped := k.spelled(game, strings.TrimRight(name, ".!")); command == nil && stopped != nil && stopped.belongsToGame && stopped.Args == nil {
		command, args = stopped, "- "+args // As in "dodge! She leaps aside".
	}
	return Request{Game: game, Command: command, Args: args, Body: body}, command != nil
}

// Resolve returns what a line asks for, and whether to answer it at all. The
// bot shares its prefixes with other bots and with ordinary typing, so it
// answers an unknown command only if that was plainly meant for it.
func (k *Catalog) Resolve(line parser.Line, game *rounds.Game, games []*rounds.Game) (Request, bool) {
	name, rest := parser.CutCommand(line.Body)
	if named := table.GameCalled(games, name); named != nil && k.meansGame(name, rest, game, named) {
		game, line.Body = named, strings.TrimLeft(rest, "!/")
		if rest == "" {
			line.Body = "status"
		}
		if line.Summons != parser.Loosely {
			line.Summons = parser.ByName
		}
	}
	says := func(phrase *regexp.Regexp) bool { return phrase.MatchString(parser.Fold(line.Body)) }
	if found, ok := k.find(line.Body, game); ok {
		if found.Command.IsQuestion && found.Command.Args == nil && (line.Summons == parser.ByName && says(asks) || says(plainlyAsks)) {
			found.Args = "" // As in "who is up?"
		}
		return found, true
	}
	if found, ok := k.find(reading.KindFirst(game, line.Body), game); ok {
		if found.namesKindFirst = game.Kind(name) != nil; found.namesKindFirst {
			found.Body = line.Body
		}
		return found, true
	}
	if line.Summons == parser.ByName || line.Summons == parser.Loosely && says(plainlyAsks) || line.Summons == parser.ByPrefix && (says(howToPlay) || says(asksOfTheGame)) {
		if found, ok := k.question(line.Body, game); ok {
			return found, true
		}
	}
	if word := strings.Trim(name, ".!?"); line.Summons == parser.ByName || slices.Contains([]string{"bot", "rollbot"}, parser.Fold(rest)) {
		if phrasing.IsGreeting(word) {
			return Request{Game: game, Refusal: rounds.Refusef("Hello. %s", speech.Own(game.Start))}, true
		} else if phrasing.IsParting(word) {
			return Request{Game: game, Refusal: rounds.Refusef("It was a pleasure.")}, true
		}
	}
	plain, refusal := k.unknown(line.Body, game, games)
	return Request{Game: game, Refusal: refusal, Body: line.Body}, line.Summons == parser.ByName || plain && line.Summons == parser.ByPrefix
}

// meansGame reports whether a line that starts with a game's name is for that game. A table's own may be called "duel".
func (k *Catalog) meansGame(name, rest string, current, named *rounds.Game) bool {
	if k.spelled(current, name) == nil {
		return true
	}
	_, goesOn := k.find(strings.TrimLeft(rest, "!/"), named)
	return goesOn && named != current
}

// OfAnyGame returns the request that a body is in the first game that has its command.
func (k *Catalog) OfAnyGame(body string, games []*rounds.Game) (Request, bool) {
	for _, game := range games {
		if found, ok := k.find(body, game); ok {
			return found, true
		}
	}
	return Request{}, false
}

// unknown refuses a body that is no command of a game, and reports whether it
// is close enough to one to have been meant as such.
func (k *Catalog) unknown(body string, game *rounds.Game, games []*rounds.Game) (near bool, refusal error) {
	name, rest := parser.CutCommand(body)
	if rest != "" && (strings.HasSuffix(body, "?") || plainlyAsks.MatchString(parser.Fold(body))) {
		return false, rounds.Refusef("I know only commands, and !help lists them. %s", speech.Own(game.Start))
	}
	if other, ok := k.OfAnyGame(body, games); ok {
		advice := speech.Own(cmp.Or(definitionOf(game, name).Meaning, game.Start))
		return !reading.IsSharedWord(other.Game, name), rounds.Refusef(
			"The %s game has no such command. %s (In %s, it is !%[3]s %s.)", game.Name, advice, other.Game.Name, name)
	}

	var candidates []string
	for _, command := range k.Of(game) {
		for _, spelling := range spellingsOf(command) {
			// Nearly any short word is one typo from "r" or "be".
			isLongEnough := len(spelling) >= 3 && len(spelling) <= len(name)+1
			isQuestion := k.spellings[spelling] != nil && k.spellings[spelling].IsQuestion
			if isLongEnough && !reading.IsSharedWord(game, spelling) && !isQuestion {
				candidates = append(candidates, spelling)
			}
		}
	}
	if nearest, typos := parser.Nearest(name, candidates); typos == 1 {
		return true, rounds.Refusef("There is no command %s. Did you mean !%s?", parser.Quote(name), k.spelled(game, nearest).Name)
	}
	if name == "" {
		return false, rounds.Refusef("I am listening. !help lists the commands.")
	}
	return false, rounds.Refusef("There is no command %s. !help lists them.", parser.Quote(name))
}
