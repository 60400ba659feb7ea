package commands

import (
	"rollbot/internal/journal"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
	"strings"
)

var (
	voiceArg  = &rounds.Arg{Name: "NAME", Noun: "character"}
	spokenArg = &rounds.Arg{Name: "TEXT", Form: rounds.Text}
)

var sayCommand = &Command{
	Name: "say", Args: []*rounds.Arg{voiceArg, spokenArg}, IsCommon: true, RefusedInAs: true,
	Summary:  "Speaks as a sheet that you play, in the room and in the recap. A CM plays those that have no player.",
	Examples: []string{"say Oni You should not have come."},
	RewriteArgs: func(c *Context, args string) string {
		if name, words, found := strings.Cut(args, ": "); found && len(c.Called(name)) > 0 {
			return `"` + name + `" ` + words
		}
		return args
	},
	Uses: []Use{{Reach: table.Arrangement, Paced: true, Run: say}},
}

func say(c *Context) error {
	voice := rounds.Given[rounds.Record](c.Call, voiceArg)
	sheet, words := voice.Head(), parser.Unquote(c.Text(spokenArg))
	// A command's last stop has been taken off, but speech keeps it.
	if _, after, found := strings.Cut(c.Log.Entry.Line, words); found {
		words += after[:len(after)-len(strings.TrimLeft(after, ".!"))]
	}
	switch {
	case !sameName(c.Text(voiceArg), sheet.Name) && len(c.Text(voiceArg)) < 3:
		// In "say I will", the first word is no start of a name.
		return rounds.Refusef("Say first who speaks, as in !say %s Hello.", rounds.Typed(sheet.Name))
	case c.KindOf(voice).SharesName || isGone(c.Table, voice):
		return noCharacter(voice)
	case !c.Controls(voice):
		return rounds.Refusef("You do not play %s, so you cannot speak as them.", sheet.Name)
	case sheet.Secret:
		return rounds.Refusef("%s is secret, so the room would not hear. !set %s secret=no reveals it.", sheet.Name, rounds.Typed(sheet.Name))
	}
	c.Emit(rounds.Event{Kind: journal.Said, Actor: sheet.Ref(), What: words})
	c.Sayf("%s: %s", sheet, speech.Typed(words))
	return nil
}
