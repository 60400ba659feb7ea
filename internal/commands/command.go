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
	// Examples have no prefix. The first goes into usage errors.
	Examples []string
	// Uses are what the command can do. The first whose When holds is taken.
	Uses []Use

	// InPrivate commands work outside a room too.
	InPrivate bool
	// EditsSheets commands reach a table in private too, as look-ups do, and a CM's meet secret sheets.
	EditsSheets bool
	// Anywhere commands reach a table in private if there is one, and work without.
	Anywhere bool
	// Personal commands reach a table in private too, although they edit no sheet.
	Personal bool
	// IsQuestion commands answer a question that has their name in it.
	IsQuestion bool
	// Tool commands have a form on the CM's screen.
	Tool bool
	// TakesFight commands may have "fight2" among their arguments.
	TakesFight bool
	// ForNobody commands make no sense within //as.
	ForNobody bool
	// Respell, if set, rewrites the arguments before they are read.
	Respell func(c *Context, args string) string
	// Refused, if set, follows a refusal. What it writes is kept.
	Refused func(c *Context, args string)

	// belongsToGame is set for a game's own command.
	belongsToGame bool
	// syntax is the command as rounds reads its arguments.
	syntax *rounds.Command
}

// Use is one thing that a command does. It is known before the command runs.
type Use struct {
	// When is nil for the last use.
	When  func(c *Context, args string) bool
	Right Right
	// Reach says what undo makes of it, and whether the game plays on afterwards.
	Reach table.Reach
	// Paced uses set play going without asking anyone.
	Paced bool
	Run   func(*Context) error
}

// Right refuses a speaker who may not use a command. A nil Right lets everyone.
type Right func(c *Context, command *Command) error

func onlyCM(c *Context, command *Command) error {
	if err := onlyCMMay(speech.Command(command.Name))(c, command); err != nil {
		return rounds.Refusef("%s%s", rounds.Spoken(err), whatPlayersHave(c, command))
	}
	return nil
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

// Syntax returns the command as rounds declares one. CMOnly is set if every use is a CM's.
func (c *Command) Syntax() *rounds.Command {
	return c.syntax
}

func declare(commands ...*Command) []*Command {
	for _, c := range commands {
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
	if command.CMOnly {
		use.Right = onlyCM
	}
	if command.Lookup {
		use.Reach = table.Lookup
	}
	return &Command{
		Name: command.Name, Aliases: command.Aliases, Args: command.Args, Summary: command.Summary, Examples: command.Examples,
		Uses: []Use{use}, Tool: command.Tool, syntax: command, belongsToGame: true,
		// Free text may say "fight 2" and mean nothing by it.
		TakesFight: !slices.ContainsFunc(command.Args, func(arg *rounds.Arg) bool { return arg.Form == rounds.Text }),
	}
}
