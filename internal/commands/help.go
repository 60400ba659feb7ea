package commands

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var topicArg = &rounds.Arg{Name: "COMMAND", Form: rounds.Text, Optional: true}

func helpCommands() []*Command {
	return []*Command{{
		Name: "help", Aliases: []string{"commands"}, Args: []*rounds.Arg{topicArg},
		Summary:   "Explains a command, a word of the game, a power of yours, a kind of sheet, a field or a game. Asked in private, it goes through all the commands.",
		Examples:  []string{"help attack", "help power", "help"},
		InPrivate: true,
		Uses:      []Use{{Reach: table.Lookup, Run: help}},
	}}
}

func help(c *Context) error {
	topic := parser.Fold(strings.TrimLeft(c.Text(topicArg), "!/"))
	if slices.Contains([]string{"", "me", "play", "how to play"}, topic) {
		overview(c, c.Game)
		return nil
	}
	if game := c.Settings.GameCalled(topic); game != nil {
		overview(c, game)
		return nil
	}
	for _, game := range append([]*rounds.Game{c.Game}, c.Settings.Games()...) {
		var origin string
		if game != c.Game {
			origin = "In " + game.Name + ": "
		}
		if i := slices.IndexFunc(game.Glossary, func(d rounds.Definition) bool { return slices.Contains(d.Words, topic) }); i >= 0 {
			c.Sayf("%s%s: %s", origin, rounds.Bold(game.Glossary[i].Words[0]), speech.Own(game.Glossary[i].Meaning))
			return nil
		}
		if i := slices.IndexFunc(game.Commands, func(command *rounds.Command) bool { return slices.Contains(command.Verbs, topic) }); i >= 0 && game == c.Game {
			topic = game.Commands[i].Name
		}
		// "stamina" asks for health in any game, but is not a word of each.
		if found, ok := c.catalog.find(topic, game); ok && (!found.Command.IsQuestion || topic == found.Command.Name || !isDefined(c, topic)) {
			c.Sayf("%s%s", origin, explain(found.Command))
			return nil
		}
		kind := game.Kind(topic)
		if game == c.Game {
			kind = c.KindCalled(topic)
		}
		if kind != nil {
			c.Sayf("%s%s", origin, explainKind(kind, c.Fields(kind)))
			return nil
		}
		if game == c.Game && explainField(c, topic) {
			return nil
		}
	}
	if rule, err := findRule(c, topic); err == nil {
		c.Sayf("%s is a house rule, now %s. %s", rule.Name, c.RuleValue(rule), speech.Own(rule.Summary))
		return nil
	}
	if own := ownSheet(c, topic); own != nil {
		c.Sayf("%s", describe(c.Table, own))
		return nil
	}
	_, refusal := c.catalog.unknown(topic, c.Game, c.Settings.Games())
	return refusal
}

func isDefined(c *Context, word string) bool {
	return slices.ContainsFunc(c.Settings.Games(), func(game *rounds.Game) bool { return defines(game, word) })
}

func overview(c *Context, game *rounds.Game) {
	c.Sayf("%s: %s %s", rounds.Bold(game.Name), game.Summary, speech.Own(game.Start))
	if c.Room.ID.Private() {
		for _, command := range c.catalog.Of(game) {
			c.Sayf("%s", brief(command))
		}
		return
	}
	c.Sayf("Play: %s.", listed(c.catalog.Of(game)[:len(game.Commands)], false))
	c.Sayf("Dice and table: %s.", listed(c.catalog.general, false))
	if c.CM {
		c.Sayf("For a CM: %s.", listed(c.catalog.Of(game), true))
	}
	c.Sayf("!help COMMAND explains one, and help in private explains all.")
}

func listed(commands []*Command, cmOnly bool) string {
	var names []string
	for _, command := range commands {
		if command.syntax.CMOnly == cmOnly {
			names = append(names, rounds.Typed(command.Name))
		}
	}
	return strings.Join(names, " ")
}

func brief(command *Command) string {
	text := rounds.Bold(speech.Command(command.syntax.Usage())) + ": " + speech.Own(command.Summary)
	if command.syntax.CMOnly {
		text += " For a CM."
	}
	return text
}

func explain(command *Command) string {
	text := brief(command)
	if command.Aliases != nil {
		text += " Also " + rounds.Series(prefixed(command.Aliases), "or") + "."
	}
	if command.Args != nil {
		text += " Try " + speech.Command(command.Examples[0])
	}
	return text
}

func prefixed(commands []string) []string {
	spelled := slices.Clone(commands)
	for i := range spelled {
		spelled[i] = speech.Command(spelled[i])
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
	return rounds.Bold(kind.Name) + ": " + speech.Own(kind.Summary+" !new ") + kind.Name + " NAME takes " + strings.Join(keys, " ")
}

// explainField reports false if no kind of the game has such a field.
func explainField(c *Context, key string) bool {
	var summaries []string
	kinds := map[string][]string{}
	for _, kind := range c.Kinds() {
		if field, err := rounds.FindField(c.Fields(kind), key, kind.Name); err == nil {
			if kinds[field.Summary] == nil {
				summaries = append(summaries, field.Summary)
			}
			kinds[field.Summary] = append(kinds[field.Summary], kind.Name)
		}
	}
	for _, summary := range summaries {
		c.Sayf("%s, a field of %s: %s", rounds.Bold(key), rounds.Series(kinds[summary], "and"), speech.Own(summary))
	}
	return summaries != nil
}
