package commands

import (
	"regexp"
	"slices"

	"rollbot/internal/lists"
	"rollbot/internal/sheetfile"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	copiedArg     = &rounds.Arg{Name: "NAME"}
	asArg         = &rounds.Arg{Name: "as", Form: rounds.Keyword, Optional: true}
	copyNameArg   = &rounds.Arg{Name: "NEW", Form: rounds.Phrase, Optional: true}
	copyValuesArg = &rounds.Arg{Name: "key=value…", Form: rounds.Assignments, Optional: true}
	spawnedArg    = &rounds.Arg{Name: "NAME [N]", Form: rounds.Text}

	numberAfterName = regexp.MustCompile(`^(.+?),? (?:[x×]|count=)?(\d+)$`)
)

var copyCommands = []*Command{{
	Name: "copy", Aliases: []string{"clone"}, Args: []*rounds.Arg{copiedArg, asArg, copyNameArg, copyValuesArg}, Scope: Sheets,
	Summary:     "Copies a sheet with all that it holds, under the rules of !new. A player copies only their own.",
	Examples:    []string{"copy Volt as Amp", "copy Goblin1 count=3", "copy Ann.Bolt for=Bob"},
	RewriteArgs: func(c *Context, args string) string { return c.SpellFields(nil, args) },
	Uses:        []Use{{Reach: table.Move, Run: copySheet}},
}, {
	Name: "spawn", Args: []*rounds.Arg{spawnedArg}, Scope: Sheets, TakesFight: true, RefusedInAs: true, Controls: spawnControls,
	Summary: "Makes numbered copies of an NPC, at full strength, from this table, your library or any pack. " +
		"They enter the open fight. Copies of a secret one stay secret until they do.",
	Examples: []string{"spawn Wharfrat 3", "spawn Gantry"},
	Uses:     []Use{{Right: onlyCM, Reach: table.Move, Run: spawn}},
}}

func copySheet(c *Context) error {
	source := rounds.Given[rounds.Record](c.Call, copiedArg)
	sheet := source.Head()
	wanted := sheetOrder{name: c.Text(copyNameArg), values: c.Assignments(copyValuesArg)}
	count, holder := valueOf(wanted.values, "count"), valueOf(wanted.values, "for")
	switch {
	case !c.CM && c.Root(source).Player != c.Speaker:
		return rounds.Refusef("%s is not yours. Ask a CM to copy it.", c.FullName(source))
	case isGone(c.Table, source):
		return rounds.Refusef("%s is gone, and cannot be copied.", sheet.Name)
	case wanted.name == "" && count != "":
		wanted.name = stem(sheet.Name)
	case wanted.name == "" && holder == "" && !c.KindOf(source).SharesName:
		return rounds.Refusef("Give the copy a name, as in !copy %s as NAME", rounds.Typed(sheet.Name))
	}
	if sheet.Holder != 0 {
		wanted.holders = []rounds.Record{c.Sheet(sheet.Holder)}
	}
	withholdLineIfHidden(c, []rounds.Record{source}, nil)
	say := c.Reserve()
	made, err := remake(c, captureAfresh(c, source), wanted)
	if err == nil {
		say("%s copies %s as %s.", c.Who(), c.FullName(source), rounds.Some(lists.Map(made, c.FullName), "and"))
	}
	return err
}

func spawn(c *Context) error {
	name, count := parser.Unquote(c.Text(spawnedArg)), "1"
	if match := numberAfterName.FindStringSubmatch(c.Text(spawnedArg)); match != nil {
		name, count = parser.Unquote(match[1]), match[2]
	}
	data, err := findNPC(c, name)
	if err != nil {
		return err
	}
	kind, err := findKind(c.Table, data.Kind)
	if err != nil {
		return err
	}
	if !kind.NPC {
		return rounds.Refusef("%s is no NPC. !copy copies any sheet.", data.Name)
	}
	say := c.Reserve()
	wanted := sheetOrder{name: stem(data.Name), values: []parser.Assignment{{Key: "count", Value: count}}, ownerless: true}
	made, err := remake(c, atFullStrength(c, kind, withoutKeys(data, "player", "count")), wanted)
	if err != nil {
		return err
	}
	say("%s spawns %s.", c.Who(), rounds.Some(withHealth(c, made), "and"))
	if open, _ := c.Game.Fights(c.Table); !c.Private && (len(open) == 1 && c.Focus == 0 || slices.Contains(open, c.Focus)) {
		return c.engine().Add(c.Call, made)
	}
	return nil
}

// findNPC finds what to spawn: at the table, in the speaker's library, or in a pack.
// A whole name anywhere goes before the start of one at the table.
func findNPC(c *Context, name string) (sheetfile.Sheet, error) {
	if named := c.Called(name); len(named) > 0 && c.KindOf(named[0]).Playable {
		return capture(c.Table, named[0]), nil
	}
	if saved, err := findSaved(c, name); err == nil && saved.Game == c.Game.Name {
		return saved.read(c), nil
	}
	if data, ok, err := fromAnyPack(c, name); ok {
		return data, err
	}
	// Earlier copies come last, since a fight may have stripped them.
	if first := c.Called(name + "1"); len(first) > 0 {
		return capture(c.Table, first[0]), nil
	}
	if found, err := c.Find(name); err == nil && len(found) == 1 {
		return capture(c.Table, found[0]), nil
	}
	return sheetfile.Sheet{}, rounds.Refusef("No one NPC is called %s at this table, in your library or in a pack.", parser.Quote(name))
}

func sameName(a, b string) bool {
	return parser.Fold(a) == parser.Fold(b)
}
