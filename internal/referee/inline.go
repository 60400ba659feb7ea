package referee

import (
	"strings"

	"rollbot/parser"
	"rollbot/rounds"
)

var inlineRolls = rounds.FlagSetting(rounds.Rule{
	Name: "inline", Default: "on",
	Summary: "Whether dice in double brackets are rolled in ordinary talk, as in: I swing [[1d20+5]] at it.",
})

// inlineCommand is what talk with dice in it amounts to. Nobody types its name.
var inlineCommand = &rounds.Command{Name: "roll", Args: []*rounds.Arg{rollArg}, Lookup: true, Run: general((*action).rollInline)}

// inlineDice returns just the dice in a line that is no command, brackets and
// all. The talk around them is not for the journal.
func (a *action) inlineDice(text string, request request) string {
	if request.command != nil || !strings.Contains(text, "[[") {
		return ""
	}
	if a.open(request.game); !inlineRolls.In(a.table) {
		return ""
	}
	a.speaker = a.known
	var found []string
	for _, inline := range parser.InlineDice(text, a.Macro) {
		found = append(found, text[inline.Start:inline.End])
	}
	return strings.Join(found, " ")
}

func (a *action) rollInline(c *rounds.Call) error {
	var requests []parser.Roll
	reader := a.diceReader()
	for _, inline := range parser.InlineDice(c.Text(rollArg), a.Macro) {
		rolls, err := reader.Rolls(inline.Text)
		if err != nil {
			return err
		}
		requests = append(requests, rolls...)
	}
	note := a.freeRollNote()
	shown, err := a.freeRolls(c, rounds.ToRoom, rollWidth-len(note), requests...)
	c.Sayf("%s%s", shown, note)
	return err
}
