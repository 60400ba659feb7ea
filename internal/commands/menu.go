package commands

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/internal/transport"
	"rollbot/parser"
	"rollbot/rounds"
)

// menuCommands are those of every table that a network's own menu has.
var menuCommands = strings.Fields("roll odds status show new help recap history seat undo")

// Menu returns the commonest commands. It is the same for all tables, so it has the moves of only one game.
func (k *Catalog) Menu(game *rounds.Game) (menu []transport.Command) {
	for _, name := range slices.Concat(contract.TraitsOf(game).Words.Commonest, menuCommands) {
		syntax := k.spelled(game, name).syntax
		summary := speech.Text(PlainWords(syntax.Summary)).FirstSentence().Plain()
		menu = append(menu, transport.Command{Name: name, Summary: summary, Arguments: lists.Map(syntax.Args, func(arg *rounds.Arg) transport.Argument {
			return transport.Argument{Name: argumentName(arg), Usage: cmp.Or(arg.Noun, arg.Name), Required: !arg.Optional, Keyword: arg.Form == rounds.Keyword}
		})})
	}
	return menu
}

var oneWordName = regexp.MustCompile(`^[A-Za-z]+$|^[A-Z]+\b`)

func argumentName(arg *rounds.Arg) string {
	if arg.Form == rounds.Assignments {
		return "fields"
	}
	return strings.ToLower(cmp.Or(oneWordName.FindString(arg.Name), "which"))
}

// Complete returns what the speaker might give for an argument of the Menu's, or with no command
// for a whole line. own are their questions.
func (c *Context) Complete(command, argument string, own []transport.Question) (found []transport.Completion) {
	add := func(label, value string) {
		if !slices.ContainsFunc(found, func(known transport.Completion) bool { return known.Value == value }) {
			found = append(found, transport.Completion{Label: label, Value: value})
		}
	}
	for _, choice := range lists.FlatMap(own, func(q transport.Question) []rounds.Choice { return q.Choices }) {
		line := strings.TrimPrefix(choice.Command, c.catalog.Prefix)
		switch name, rest := parser.CutCommand(line); {
		case command == "":
			add(transport.Label(choice, true), line)
		case name == command && argument == "nick" && rest != "":
			add(cmp.Or(choice.Target.Name, rest), rest)
		}
	}
	if command == "" || argument == "command" {
		for _, known := range c.catalog.Of(c.Game) {
			if c.CM || !known.CMOnly {
				add(known.Usage(), known.Name)
			}
		}
	}
	for _, option := range c.optionsFor(command, argument) {
		add(option.Label, option.Value)
	}
	return found
}

// optionsFor returns what a control would offer. The table's game may have other names for its arguments than the Menu's.
func (c *Context) optionsFor(name, argument string) (options []contract.Option) {
	command := c.catalog.spelled(c.Game, name)
	switch {
	case argument == "kind":
		return optionsOf(kindNames(c.Kinds())...)
	case command == nil || command.syntax.Ready != nil && command.syntax.Ready(c.Call) != nil:
		return nil
	}
	args := lists.Filter(command.Args, func(arg *rounds.Arg) bool { return argumentName(arg) == argument })
	if args == nil {
		args = command.Args
	}
	for _, arg := range args {
		boxes, _ := c.boxesFor(arg, c.engine().InputFor(c.Call, command.syntax, arg))
		options = append(options, lists.FlatMap(boxes, func(box Box) []contract.Option { return box.Options })...)
	}
	return options
}
