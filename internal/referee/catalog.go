package referee

import (
	"slices"
	"strings"

	"rollbot/parser"
	"rollbot/rounds"
)

// catalog finds commands by what was typed.
type catalog struct {
	games []*rounds.Game
	// general commands work in every game, and private ones outside a room too.
	general []*rounds.Command
	private map[*rounds.Command]bool
	// bareLookups only look something up if they are given no arguments.
	bareLookups map[*rounds.Command]bool
	roll        *rounds.Command
	// spellings holds each game's commands, general ones included, by name and alias.
	spellings map[*rounds.Game]map[string]*rounds.Command
}

func newCatalog(games []*rounds.Game) *catalog {
	anywhere := slices.Concat(diceCommands(), oddsCommands(), macroCommands(), helpCommands())
	c := &catalog{
		games:     games,
		general:   slices.Concat(anywhere, fairnessCommands(), lookupCommands(), sheetCommands(), sceneCommands(), recapCommands(), boardCommands(), tableCommands(), overrideCommands()),
		private:   map[*rounds.Command]bool{},
		spellings: map[*rounds.Game]map[string]*rounds.Command{},
	}
	for _, command := range anywhere {
		c.private[command] = true
	}
	c.roll, c.bareLookups = anywhere[0], map[*rounds.Command]bool{}
	for _, command := range c.general {
		c.bareLookups[command] = slices.Contains([]string{"rule", "game", "cm", "scene", "fair", "board", "macro", "load"}, command.Name)
	}
	for _, game := range games {
		c.spellings[game] = map[string]*rounds.Command{}
		for _, command := range c.of(game) {
			for _, spelling := range spellingsOf(command) {
				c.spellings[game][spelling] = command
			}
		}
	}
	return c
}

// general adapts a handler that needs the referee as well as the game.
func general(run func(*action, *rounds.Call) error) func(*rounds.Call) error {
	return func(c *rounds.Call) error { return run(c.Host.(*action), c) }
}

func spellingsOf(command *rounds.Command) []string {
	return append([]string{command.Name}, command.Aliases...)
}

// of returns all the commands that work in a game.
func (c *catalog) of(game *rounds.Game) []*rounds.Command {
	return slices.Concat(game.Commands, c.general)
}

func (c *catalog) privateNames() string {
	var names []string
	for _, command := range c.general {
		if c.private[command] {
			names = append(names, command.Name)
		}
	}
	return rounds.Series(names, "and")
}

// request is a command for a game, or the refusal to give instead.
type request struct {
	game    *rounds.Game
	command *rounds.Command
	args    string
	refusal error
}

// find looks up the command that a body starts with.
func (c *catalog) find(body string, game *rounds.Game) (request, bool) {
	name, args := parser.CutCommand(body)
	if second, rest := parser.CutCommand(args); second != "" {
		// "roll combat" is a command, and "roll combat skill" a roll with a remark.
		command, shorter := c.spellings[game][name+" "+second], c.spellings[game][name]
		if command != nil && (rest == "" || command.Args != nil || shorter == nil || shorter.Args == nil) {
			return request{game: game, command: command, args: rest}, true
		}
	}
	command := c.spellings[game][name]
	return request{game: game, command: command, args: args}, command != nil
}

// resolve returns what a line asks for, and whether to answer it at all. The
// bot shares its prefixes with other bots and with ordinary typing, so it
// answers an unknown command only if that was plainly meant for it.
func (c *catalog) resolve(line parser.Line, game *rounds.Game) (request, bool) {
	name, rest := parser.CutCommand(line.Body)
	if i := slices.IndexFunc(c.games, func(g *rounds.Game) bool { return g.Name == name }); i >= 0 {
		if game, line.Body = c.games[i], strings.TrimLeft(rest, "!/"); rest == "" {
			line.Body = "status"
		}
		if line.Summons != parser.Loosely {
			line.Summons = parser.ByName
		}
	}
	if found, ok := c.find(line.Body, game); ok {
		return found, true
	}
	refusal, plain := c.unknown(line.Body, game)
	return request{game: game, refusal: refusal}, line.Summons == parser.ByName || plain && line.Summons == parser.ByPrefix
}

// unknown refuses a body that is no command of a game, and reports whether it
// is close enough to one to have been meant as such.
func (c *catalog) unknown(body string, game *rounds.Game) (refusal rounds.Refusal, near bool) {
	name, rest := parser.CutCommand(body)
	if rest != "" && strings.HasSuffix(body, "?") {
		return rounds.Refusal("I know only commands, and !help lists them. " + game.Start), false
	}
	for _, other := range c.games {
		if _, ok := c.find(body, other); ok {
			return rounds.Refusal("That is no " + game.Name + " command; !status says what to type. For the " + other.Name + " game, type !" + other.Name + " " + name), true
		}
	}

	var candidates []string
	for _, command := range c.of(game) {
		for _, spelling := range spellingsOf(command) {
			// Nearly any short word is one typo from "r" or "be".
			if len(spelling) >= 3 && len(spelling) <= len(name)+1 {
				candidates = append(candidates, spelling)
			}
		}
	}
	if nearest, typos := parser.Nearest(name, candidates); typos == 1 {
		return rounds.Refusal("There is no command " + parser.Quote(name) + ". Did you mean !" + c.spellings[game][nearest].Name + "?"), true
	}
	if name == "" {
		return "I am listening. !help lists the commands.", false
	}
	return rounds.Refusal("There is no command " + parser.Quote(name) + ". !help lists them."), false
}

// Commands returns all the commands that work in a game.
func Commands(game *rounds.Game) []*rounds.Command {
	return newCatalog(nil).of(game)
}
