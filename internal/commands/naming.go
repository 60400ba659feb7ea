package commands

import (
	"slices"
	"strings"

	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// isOnlyAName reports whether the first word after //new starts a character's name,
// and is no attempt at a kind or a command.
func isOnlyAName(c *Context, first, rest string) bool {
	var kinds []string
	for _, game := range c.Settings.Games() {
		for _, kind := range game.Kinds {
			kinds = append(append(kinds, kind.Name), kind.Aliases...)
		}
	}
	for _, kind := range c.Kinds() {
		kinds = append(kinds, kind.Name)
	}
	_, typos := parser.Nearest(first, kinds)
	_, isCommand := c.catalog.find(first, c.Game)
	// In "spell Fireball", the word in lower case is meant for a kind.
	labels := first == strings.ToLower(first) && !strings.HasPrefix(first, `"`) && rest != "" && !parser.StartsAssignment(rest)
	playable := slices.ContainsFunc(c.Game.Kinds, func(k *rounds.Kind) bool { return k.Playable })
	return playable && first != "" && typos > min(1, len(first)/4) && !isCommand && !labels && !parser.StartsAssignment(first+" "+rest)
}

var renamedArg = &rounds.Arg{Name: "NAME to NEW", Form: rounds.Text}

func renameCommand() *Command {
	return &Command{
		Name: "rename", Args: []*rounds.Arg{renamedArg}, EditsSheets: true,
		Summary:  "Gives a sheet another name, as !set NAME name=NEW does.",
		Examples: []string{"rename Bolt to Zap"},
		Uses:     []Use{{Reach: table.Inherited, Run: rename}},
	}
}

func rename(c *Context) error {
	text := c.Text(renamedArg)
	// Either name may hold a "to" too, so the first that follows a sheet's name is taken.
	for at := range len(text) {
		if !strings.HasPrefix(text[at:], " to ") {
			continue
		}
		old := parser.Unquote(text[:at])
		if len(c.Called(old[strings.LastIndex(old, ".")+1:])) > 0 || !strings.Contains(text[at+1:], " to ") {
			edit, _ := c.catalog.find(`set "`+old+`" name="`+parser.Unquote(text[at+len(" to "):])+`"`, c.Game)
			return edit.Plan(c).Execute(c)
		}
	}
	return rounds.Refusef("Give both names, as in !rename Bolt to Zap")
}
