package commands

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/phrasing"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

// Catalog finds commands by what was typed.
type Catalog struct {
	games []*rounds.Game
	// prefix is the one with which commands are shown, and prefixes all that work.
	prefix   string
	prefixes []string
	// general commands work in every game.
	general []*Command
	all     map[*rounds.Game][]*Command
	// spellings holds each game's commands, general ones included, by name and alias.
	spellings map[*rounds.Game]map[string]*Command
}

// NewCatalog returns the catalog of some games.
func NewCatalog(games []*rounds.Game, prefixes ...string) *Catalog {
	k := &Catalog{
		games: games, prefix: "!", prefixes: prefixes,
		general: declare(slices.Concat(diceCommands(), oddsCommands(), macroCommands(), helpCommands(), fairnessCommands(), lookupCommands(), questionCommands(),
			sheetCommands(), copyCommands(), libraryCommands(), schemaCommands(), sceneCommands(), recapCommands(), boardCommands(), seatCommands(), settingCommands(), roleCommands(), overrideCommands())...),
		all: map[*rounds.Game][]*Command{}, spellings: map[*rounds.Game]map[string]*Command{},
	}
	if len(prefixes) > 0 && !slices.Contains(prefixes, "!") {
		k.prefix = prefixes[0]
	}
	for _, game := range games {
		for _, command := range game.Commands {
			k.all[game] = append(k.all[game], ofGame(command))
		}
		k.all[game], k.spellings[game] = append(k.all[game], k.general...), map[string]*Command{}
		for _, command := range k.all[game] {
			for _, spelling := range spellingsOf(command) {
				k.spellings[game][spelling] = command
			}
		}
	}
	return k
}

func spellingsOf(command *Command) []string {
	return append([]string{command.Name}, command.Aliases...)
}

// Prefix returns the one with which commands are shown.
func (k *Catalog) Prefix() string {
	return k.prefix
}

// General returns the commands that work in every game.
func (k *Catalog) General() []*Command {
	return k.general
}

// Of returns all the commands that work in a game, its own first.
func (k *Catalog) Of(game *rounds.Game) []*Command {
	return k.all[game]
}

func (k *Catalog) privateNames() string {
	var names []string
	for _, command := range k.general {
		if command.InPrivate {
			names = append(names, command.Name)
		}
	}
	return rounds.Series(names, "and")
}

// Spell makes the commands in a text of one game's into ones that work as shown:
// with a configured prefix, and behind the game's name if it is not the current one.
func (k *Catalog) Spell(text speech.Text, game, current *rounds.Game) speech.Text {
	if k.prefix == "!" && game == current {
		return text
	}
	return text.Respell(func(command string) string {
		name, _, _ := strings.Cut(command, " ")
		if game != current && (k.spellings[game][name] != nil || k.spellings[game][command] != nil) {
			return k.prefix + game.Name + " " + command
		}
		return k.prefix + command
	})
}

// find looks up the command that a body starts with.
func (k *Catalog) find(body string, game *rounds.Game) (Request, bool) {
	name, args := parser.CutCommand(body)
	if second, rest := parser.CutCommand(args); second != "" {
		// "roll combat" is a command, and "roll combat skill" a roll with a remark.
		command, shorter := k.spellings[game][name+" "+second], k.spellings[game][name]
		if command != nil && (rest == "" || command.Args != nil || shorter == nil || shorter.Args == nil || phrasing.IsFlavour(rest)) {
			return Request{Game: game, Command: command, Args: rest, Body: body}, true
		}
	}
	command := k.spellings[game][name]
	if stopped := k.spellings[game][strings.TrimRight(name, ".!")]; command == nil && stopped != nil && stopped.isGames && stopped.Args == nil {
		command, args = stopped, "- "+args // As in "dodge! She leaps aside".
	}
	return Request{Game: game, Command: command, Args: args, Body: body}, command != nil
}

// Resolve returns what a line asks for, and whether to answer it at all. The
// bot shares its prefixes with other bots and with ordinary typing, so it
// answers an unknown command only if that was plainly meant for it.
func (k *Catalog) Resolve(line parser.Line, game *rounds.Game) (Request, bool) {
	name, rest := parser.CutCommand(line.Body)
	if i := slices.IndexFunc(k.games, func(g *rounds.Game) bool { return g.Name == name }); i >= 0 {
		game, line.Body = k.games[i], strings.TrimLeft(rest, "!/")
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
	if found, ok := k.find(kindFirst(line.Body, game), game); ok {
		return found, true
	}
	if line.Summons == parser.ByName || line.Summons == parser.Loosely && says(plainlyAsks) || line.Summons == parser.ByPrefix && says(howToPlay) {
		if found, ok := k.question(line.Body, game); ok {
			return found, true
		}
	}
	plain, refusal := k.unknown(line.Body, game)
	return Request{Game: game, Refusal: refusal, Body: line.Body}, line.Summons == parser.ByName || plain && line.Summons == parser.ByPrefix
}

var kindAndVerb = regexp.MustCompile(`(?i)^(?:(add|new|create|del|delete|remove)-?(\pL+)|(\pL+) (add|new|create|del|delete|remove)) (.+)`)

// kindFirst turns "power add Bolt" and "addpower Bolt" into "new power Bolt". It is empty for any other line.
func kindFirst(body string, game *rounds.Game) string {
	parts := kindAndVerb.FindStringSubmatch(body)
	if parts == nil || game.Kind(parser.Fold(parts[2]+parts[3])) == nil {
		return ""
	}
	if verb := parser.Fold(parts[1] + parts[4]); strings.HasPrefix(verb, "del") || verb == "remove" {
		return "delete " + parts[5]
	}
	return "new " + parts[2] + parts[3] + " " + parts[5]
}

// OfAnyGame returns the request that a line is in the first game that has its command.
func (k *Catalog) OfAnyGame(line parser.Line) (Request, bool) {
	for _, game := range k.games {
		if found, ok := k.find(line.Body, game); ok {
			return found, true
		}
	}
	return Request{}, false
}

// unknown refuses a body that is no command of a game, and reports whether it
// is close enough to one to have been meant as such.
func (k *Catalog) unknown(body string, game *rounds.Game) (near bool, refusal error) {
	name, rest := parser.CutCommand(body)
	if rest != "" && strings.HasSuffix(body, "?") {
		return false, rounds.Refusef("I know only commands, and !help lists them. %s", speech.Own(game.Start))
	}
	for _, other := range k.games {
		if _, ok := k.find(body, other); ok {
			return !slices.Contains(modestWords, name), rounds.Refusef("The %s game has no such command. %s", game.Name, speech.Own(cmp.Or(meaningOf(game, name), game.Start))+
				speech.Format(" (In %s, it is !%[1]s %s.)", other.Name, name))
		}
	}

	var candidates []string
	for _, command := range k.Of(game) {
		for _, spelling := range spellingsOf(command) {
			// Nearly any short word is one typo from "r" or "be".
			if len(spelling) >= 3 && len(spelling) <= len(name)+1 && !slices.Contains(modestWords, spelling) && !command.IsQuestion {
				candidates = append(candidates, spelling)
			}
		}
	}
	if nearest, typos := parser.Nearest(name, candidates); typos == 1 {
		return true, rounds.Refusef("There is no command %s. Did you mean !%s?", parser.Quote(name), k.spellings[game][nearest].Name)
	}
	if name == "" {
		return false, rounds.Refusef("I am listening. !help lists the commands.")
	}
	return false, rounds.Refusef("There is no command %s. !help lists them.", parser.Quote(name))
}
