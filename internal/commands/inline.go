package commands

import (
	"strings"

	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var inlineRolls = rounds.FlagSetting(rounds.Rule{
	Name: "inline", Default: "on",
	Summary: "Whether dice in double brackets are rolled in ordinary talk, as in: I swing [[1d20+5]] at it.",
})

// inlineCommand is what talk with dice in it amounts to. Nobody types its name.
var inlineCommand = declare(&Command{
	Name: "roll", Args: []*rounds.Arg{rollArg}, Scope: NoTable, Uses: []Use{{Reach: table.Lookup, Run: rollInline}},
})[0]

// Inline returns the request to roll the dice in a line of talk, if it has any.
// Its Args are just the dice, brackets and all: the talk is not for the journal.
func Inline(text string, game *rounds.Game, settings *table.Settings, macros *table.Macros) (Request, bool) {
	if !strings.Contains(text, "[[") || !settings.IsOn(inlineRolls) {
		return Request{}, false
	}
	var found []string
	for _, inline := range parser.InlineDice(text, macros.Dice) {
		found = append(found, text[inline.Start:inline.End])
	}
	return Request{Game: game, Command: inlineCommand, Args: strings.Join(found, " ")}, found != nil
}

func rollInline(c *Context) error {
	var requests []parser.Roll
	reader := newDiceReader(c)
	for _, inline := range parser.InlineDice(c.Text(rollArg), c.Macro) {
		rolls, err := reader.Rolls(inline.Text)
		if err != nil {
			return err
		}
		requests = append(requests, rolls...)
	}
	note := freeRollNote(c)
	shown, err := freeRolls(c, rounds.ToRoom, rollWidth-len(note), requests...)
	c.Sayf("%s%s", shown, note)
	return err
}
