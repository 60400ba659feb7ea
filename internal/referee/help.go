package referee

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/parser"
	"rollbot/rounds"
)

var topicArg = &rounds.Arg{Name: "COMMAND", Form: rounds.Text, Optional: true}

func helpCommands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "help", Aliases: []string{"commands"}, Args: []*rounds.Arg{topicArg}, Lookup: true,
		Summary:  "Explains a command, a kind of sheet or a game. Asked in private, it goes through all the commands.",
		Examples: []string{"help attack", "help power", "help"},
		Run:      general((*action).help),
	}}
}

func (a *action) help(c *rounds.Call) error {
	topic := parser.Fold(strings.TrimLeft(c.Text(topicArg), "!/"))
	if topic == "" || topic == "me" {
		a.overview(c, a.game)
		return nil
	}
	if game := a.Referee.game(topic); game != nil {
		a.overview(c, game)
		return nil
	}
	for _, game := range append([]*rounds.Game{a.game}, a.options.Games...) {
		var origin string
		if game != a.game {
			origin = "In " + game.Name + ": "
		}
		if found, ok := a.commands.find(topic, game); ok {
			c.Sayf("%s%s", origin, explain(found.command))
			return nil
		}
		if kind, err := findKind(game, topic); err == nil {
			c.Sayf("%s%s", origin, explainKind(kind, c.Fields(kind)))
			return nil
		}
	}
	if rule, err := a.findRule(topic); err == nil {
		c.Sayf("%s is a house rule, now %s. %s", rule.Name, a.RuleValue(rule), rule.Summary)
		return nil
	}
	refusal, _ := a.commands.unknown(topic, a.game)
	return refusal
}

func (a *action) overview(c *rounds.Call, game *rounds.Game) {
	c.Sayf("%s: %s %s", rounds.Bold(game.Name), game.Summary, game.Start)
	if a.room.private() {
		for _, command := range a.commands.of(game) {
			c.Sayf("%s", brief(command))
		}
		return
	}
	c.Sayf("Play: %s.", listed(game.Commands, false))
	c.Sayf("Dice and table: %s.", listed(a.commands.general, false))
	if c.CM {
		c.Sayf("For a CM: %s.", listed(a.commands.of(game), true))
	}
	c.Sayf("!help COMMAND explains one, and help in private explains all.")
}

func listed(commands []*rounds.Command, cmOnly bool) string {
	var names []string
	for _, command := range commands {
		if command.CMOnly == cmOnly {
			names = append(names, rounds.Typed(command.Name))
		}
	}
	return strings.Join(names, " ")
}

func brief(command *rounds.Command) string {
	text := rounds.Bold("!"+command.Usage()) + ": " + command.Summary
	if command.CMOnly {
		text += " For a CM."
	}
	return text
}

func explain(command *rounds.Command) string {
	text := brief(command)
	if command.Aliases != nil {
		text += " Also " + rounds.Series(prefixed(command.Aliases), "or") + "."
	}
	if command.Args != nil {
		text += " Try !" + command.Examples[0]
	}
	return text
}

func prefixed(commands []string) []string {
	spelled := slices.Clone(commands)
	for i := range spelled {
		spelled[i] = "!" + spelled[i]
	}
	return spelled
}

func explainKind(kind *rounds.Kind, fields []*rounds.Field) string {
	var keys []string
	for _, field := range fields {
		if field.Set != nil {
			keys = append(keys, field.Name+"="+cmp.Or(rounds.Typed(field.Default), "…"))
		}
	}
	return rounds.Bold(kind.Name) + ": " + kind.Summary + " !new " + kind.Name + " NAME takes " + strings.Join(keys, " ")
}
