package commands

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var topicArg = &rounds.Arg{Name: "COMMAND", Form: rounds.Text, Optional: true}

var helpCommands = []*Command{{
	Name: "help", Aliases: []string{"commands"}, Args: []*rounds.Arg{topicArg},
	Summary:  "Explains a command, a word of the game, a power of yours, a kind of sheet, a field or a game. Asked in private, it goes through all the commands.",
	Examples: []string{"help attack", "help power", "help"},
	Scope:    NoTable,
	Uses:     []Use{{Reach: table.Lookup, Run: help}},
}}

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
	asked := topic
	for _, game := range append([]*rounds.Game{c.Game}, c.Settings.Games()...) {
		var origin string
		if game != c.Game {
			origin = "In " + game.Name + ": "
		}
		if d := definitionOf(game, topic); d.Words != nil {
			c.Sayf("%s%s: %s", origin, rounds.Bold(d.Words[0]), speech.Own(d.Meaning))
			explainTerm(c, game, topic)
			return nil
		}
		hasVerb := func(command *rounds.Command) bool { return slices.Contains(command.Verbs, topic) }
		if command, ok := lists.Find(game.Commands, hasVerb); ok && game == c.Game {
			topic = command.Name
		}
		// A question's alias works in any game, but another game's glossary may say more about the word.
		found, ok := c.catalog.find(topic, game)
		ok = ok && (topic == found.Command.Name || game.Kind(topic) == nil)
		if ok && (!found.Command.IsQuestion || topic == found.Command.Name || !isDefined(c, topic)) {
			explainTerm(c, game, asked)
			c.Sayf("%s%s", origin, explain(found.Command.syntax))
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
	if contract.TraitsOf(game).System != nil {
		c.Sayf("%s", speech.Own(definitionOf(game, contract.PlayTopic).Meaning))
	}
	list := func(title string, commands []*rounds.Command, cmOnly bool) {
		names := commandNames(commands, func(command *rounds.Command) bool { return command.CMOnly == cmOnly })
		c.Sayf("%s: %s.", title, strings.Join(lists.Map(names, rounds.Typed), " "))
	}
	list("Play", game.Commands, false)
	list("Dice and table", c.catalog.General, false)
	if c.CM {
		list("For a CM", c.catalog.Of(game), true)
	}
	if contract.TraitsOf(game).HasTurns && c.Room.CMNicks() == nil {
		c.Sayf("With no CM here, the two in a duel can agree to !pause, !undo or !truce.")
	}
	c.Sayf("!help COMMAND explains one, and help in private explains all.")
}

func commandNames(commands []*rounds.Command, wanted func(*rounds.Command) bool) []string {
	return lists.Map(lists.Filter(commands, wanted), func(command *rounds.Command) string { return command.Name })
}

func brief(command *rounds.Command) string {
	text := rounds.Bold(speech.Command(command.Usage())) + ": " + speech.Own(command.Summary)
	if command.CMOnly {
		text += " For a CM."
	}
	return text
}

func explain(command *rounds.Command) string {
	text := brief(command)
	if command.Aliases != nil {
		text += " Also " + rounds.Series(lists.Map(command.Aliases, speech.Command), "or") + "."
	}
	if command.Args != nil {
		text += " Try " + speech.Command(command.Examples[0])
	}
	return text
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
	var kinds lists.Groups[string] // by the summary of their field
	for _, kind := range c.Kinds() {
		if field, err := rounds.FindField(c.Fields(kind), key, kind.Name); err == nil {
			kinds.Add(field.Summary, kind.Name)
		}
	}
	for _, summary := range kinds.Keys {
		c.Sayf("%s, a field of %s: %s", rounds.Bold(key), rounds.Series(kinds.Of[summary], "and"), speech.Own(summary))
	}
	return kinds.Keys != nil
}

// explainTerm adds what a word means on a power or an item, where it has meant something else first.
func explainTerm(c *Context, game *rounds.Game, word string) {
	for _, kind := range game.Kinds {
		if field, err := rounds.FindField(kind.Fields, word, kind.Name); err == nil && kind.SharesName && field.Set != nil {
			c.Sayf("%s, a field of %s: %s", rounds.Bold(word), kind.Name, speech.Own(field.Summary))
		}
	}
}
