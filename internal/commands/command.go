// Package commands holds the commands that every table has, and finds, explains
// and authorizes those of the games too.
package commands

import (
	"slices"

	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// Command is declared once, and yields its parsing, its rights, what undo makes
// of it, its help and its reference.
type Command struct {
	Name string
	// Aliases may be one word or two.
	Aliases []string
	Args    []*rounds.Arg
	Summary string
	// Examples have no prefix. The first goes into usage errors. A command with no Args needs none.
	Examples []string
	// Uses are what the command can do. The first whose When holds is taken.
	Uses []Use

	Scope Scope
	// IsQuestion commands answer a question that has their name in it.
	IsQuestion bool
	// IsCommon commands are those of other bots too, to which a stranger's that cannot be read is left.
	IsCommon bool

	// Controls, if set, take the place of the one that a CM's command gets from its Args.
	Controls func(*Context) []Control
	// TakesFight commands may have "fight2" among their arguments.
	TakesFight bool
	// RefusedInAs commands are no character's doing, so !as does not run them.
	RefusedInAs bool
	// RewriteArgs, if set, puts the arguments into the form that Args declares.
	RewriteArgs func(c *Context, args string) string
	// AfterRefusal, if set, runs once a refusal has dropped the command's changes. What it writes is kept.
	AfterRefusal func(c *Context, args string)

	// belongsToGame is set for a game's own command.
	belongsToGame bool
	// syntax is the command as rounds reads its arguments.
	syntax *rounds.Command
}

// Scope says whether a command works by private message, and on what.
type Scope int

// The scopes.
const (
	// InRoom commands change a table only from its room. In private, their look-ups reach the sender's table.
	InRoom Scope = iota
	// Personal commands reach the sender's table in private too.
	Personal
	// Sheets commands do the same, and a CM's can find secret sheets.
	Sheets
	// AnyTable look-ups reach the sender's table in private if there is one, and work without.
	AnyTable
	// NoTable commands work in private, where they reach no table.
	NoTable
)

// Use is one thing that a command does. It is known before the command runs.
type Use struct {
	// When is nil for the last use.
	When  func(c *Context, args string) bool
	Right Right
	// Reach says what undo makes of it, and whether the game plays on afterwards.
	Reach table.Reach
	// Paced uses are rate-limited as look-ups are, although they change something.
	Paced bool
	Run   func(*Context) error
}

// Right refuses a speaker who may not use a command. A nil Right lets everyone.
type Right func(c *Context, command *Command) error

// onlyCM also points from a CM's command to the one that a player most likely wants.
func onlyCM(c *Context, command *Command) error {
	err := onlyCMMay(speech.Command(command.Name))(c, command)
	if own := c.traits().Words.ForPlayers[command.Name]; err != nil && own != "" {
		return rounds.Refusef("%s %s", rounds.Spoken(err), speech.Own(own))
	}
	return err
}

// onlyCMMay is the right to an override, which is journaled as one.
func onlyCMMay(what string) Right {
	return func(c *Context, _ *Command) error {
		if !c.CM {
			return rounds.Refusef("Only a CM may %s. %s", what, c.Room.WhomToAsk())
		}
		c.Override = true
		return nil
	}
}

func withArgs(_ *Context, args string) bool {
	return args != ""
}

// startsWith holds for arguments whose first word is one of some verbs.
func startsWith(verbs ...string) func(*Context, string) bool {
	return func(_ *Context, args string) bool {
		words := slices.DeleteFunc(parser.Words(args), parser.Word.IsFiller)
		return len(words) > 0 && slices.Contains(verbs, parser.Fold(words[0].Text))
	}
}

// declare completes some commands. One counts as CMOnly if every use of it has a Right.
func declare(commands ...*Command) []*Command {
	for _, c := range commands {
		if c.Args == nil {
			c.Examples = []string{c.Name}
		}
		c.syntax = &rounds.Command{
			Name: c.Name, Aliases: c.Aliases, Args: c.Args, Summary: c.Summary, Examples: c.Examples,
			CMOnly: !slices.ContainsFunc(c.Uses, func(use Use) bool { return use.Right == nil }),
		}
	}
	return commands
}

// ofGame gives a game's command the form of the others.
func ofGame(command *rounds.Command) *Command {
	use := Use{Reach: table.Move, Paced: command.Paced, Run: func(c *Context) error { return command.Run(c.Call) }}
	if agreed[command.Name] != "" && command.CMOnly {
		use.Right, use.Run = cmOrDuellist, withConsent(command)
	} else if command.CMOnly {
		use.Right = onlyCM
	}
	if command.Lookup {
		use.Reach = table.Lookup
	}
	return &Command{
		Name: command.Name, Aliases: command.Aliases, Args: command.Args,
		Uses: []Use{use}, syntax: command, belongsToGame: true,
		// Free text may say "fight 2" and mean nothing by it.
		TakesFight: !slices.ContainsFunc(command.Args, func(arg *rounds.Arg) bool { return arg.Form == rounds.Text }),
	}
}

// internalRequest returns the request for a command that nobody can type.
func internalRequest(game *rounds.Game, name string, scope Scope, uses ...Use) Request {
	return Request{Game: game, Command: declare(&Command{Name: name, Scope: scope, Uses: uses})[0]}
}
