package commands

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/sheetfile"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

const maxAboutShown = 300

var packArg = &rounds.Arg{Name: "PACK [NAME…]", Form: rounds.Text, Optional: true}

var loadCommand = &Command{
	Name: "load", Aliases: []string{"packs"}, Args: []*rounds.Arg{packArg},
	Summary:     "Adds the sheets of a pack, built in or from the operator's folder: all, or those named. Alone, it lists the packs.",
	Examples:    []string{"load aesir", "load docks Gantry, Sparks", "load"},
	RefusedInAs: true, Scope: Sheets, Controls: loadControls,
	Uses: []Use{
		{When: withArgs, Right: onlyCM, Reach: table.Move, Run: load},
		{Right: onlyCM, Reach: table.Lookup, Run: load},
	},
}

// packFile is a pack that can be loaded.
type packFile struct {
	folder fs.FS
	file   string
}

func (p packFile) name() string {
	return strings.TrimSuffix(p.file, path.Ext(p.file))
}

// packsIn lists a folder. What is typed is only ever compared with this list,
// so it cannot be a path.
func packsIn(folder fs.FS) []packFile {
	if folder == nil {
		return nil
	}
	var packs []packFile
	entries, _ := fs.ReadDir(folder, ".") // What cannot be listed is not offered.
	for _, entry := range entries {
		info, err := fs.Stat(folder, entry.Name())
		if err == nil && info.Mode().IsRegular() && sheetfile.IsPack(entry.Name()) {
			packs = append(packs, packFile{folder, entry.Name()})
		}
	}
	return packs
}

func findPack(packs []packFile, typed string) (packFile, bool) {
	return lists.Find(packs, func(pack packFile) bool { return sameName(pack.name(), typed) || sameName(pack.file, typed) })
}

func errOtherGame(pack packFile, game string) error {
	return rounds.Refusef("The pack %s is for the %s game. Type !%[2]s load %[1]s", pack.name(), game)
}

// faultText is a pack's fault as it stands, since it starts with the name of a file.
func faultText(err error) string {
	if errors.As(err, new(rounds.Refusal)) {
		return rounds.Spoken(err)
	}
	return err.Error()
}

// notLoaded refuses a pack with as many of its faults as chat has room for.
func notLoaded(err error) error {
	causes := []string{faultText(err)}
	if faults, ok := errors.AsType[sheetfile.Faults](err); ok {
		causes = faults.Lines(faultText, sheetfile.MaxFaultLines)
	}
	return rounds.Refusef("Nothing was loaded. %s", fitted(causes, " | ", listWidth-40))
}

// openPacks returns the operator's packs and then the game's, and says what is wrong with the former.
func openPacks(c *Context) (packs []packFile, trouble string, done func()) {
	packs = packsIn(c.Game.Packs)
	if c.Site.Packs == "" {
		return packs, "", func() {}
	}
	root, err := os.OpenRoot(c.Site.Packs)
	if err != nil {
		c.Site.Log.Warn("cannot open the folder of packs", "error", err)
		return packs, " I cannot open the operator's folder of packs; my log has the cause.", func() {}
	}
	return append(packsIn(root.FS()), packs...), "", func() { root.Close() }
}

func load(c *Context) error {
	packs, trouble, done := openPacks(c)
	defer done()
	var names []string
	for _, pack := range packs {
		names = lists.AppendNew(names, pack.name())
	}
	choices := speech.Command("load") + " takes " + fitted(names, ", ", c.lineWidth()/2) + "." + trouble
	if !c.Has(packArg) {
		c.Sayf("%s", choices)
		return nil
	}
	// A pack's name may have spaces, so the longest one that fits is taken.
	text := c.Text(packArg)
	ends := []int{len(text)}
	for _, word := range slices.Backward(parser.Words(text)[min(1, len(parser.Words(text))):]) {
		ends = append(ends, word.Offset)
	}
	for _, end := range ends {
		name := parser.Unquote(strings.TrimRight(text[:end], " ,:"))
		if pack, ok := findPack(packs, name); ok {
			return loadFile(c, pack, text[end:])
		}
		for _, game := range c.Settings.Games() {
			if pack, ok := findPack(packsIn(game.Packs), name); ok {
				return errOtherGame(pack, game.Name)
			}
		}
	}
	return rounds.Refusef("There is no pack %s. %s", parser.Quote(text), choices)
}

func readPack(c *Context, source packFile) (sheetfile.Pack, error) {
	file, err := source.folder.Open(source.file)
	if err != nil {
		c.Site.Log.Warn("cannot open a pack", "error", err)
		return sheetfile.Pack{}, rounds.Refusef("I cannot open %s. Tell whoever runs the bot; its log has the cause.", source.file)
	}
	defer file.Close()
	pack, err := sheetfile.Read(source.file, file, "")
	if err != nil {
		if _, isSystem := source.systemText(); isSystem {
			return pack, rounds.Refusef("%s is a system, and no pack. Type !game %s", source.file, rounds.Typed(source.name()))
		}
	}
	switch {
	case err != nil:
		return pack, notLoaded(err)
	case pack.Game == "" || pack.Game == c.Game.Name:
		pack.Sheets = nest(pack.Sheets)
		return pack, nil
	case c.Settings.GameCalled(pack.Game) == nil:
		return pack, rounds.Refusef("Nothing was loaded. %s: game: there is no game %s. !game lists them.",
			source.file, parser.Quote(pack.Game))
	}
	return pack, errOtherGame(source, pack.Game)
}

func loadFile(c *Context, source packFile, wanted string) error {
	pack, err := readPack(c, source)
	if err == nil && wanted != "" {
		pack.About = ""
		pack.Sheets, err = chosenSheets(c, pack.Sheets, wanted)
	}
	if err != nil {
		return err
	}
	say := c.Reserve()
	made, err := unpack(c, pack.Sheets)
	if err != nil {
		return err
	}
	names := fitted(rounds.Names(made), ", ", c.lineWidth()-100)
	say("%s loads %s.", c.Who(), strings.TrimSuffix(source.name()+": "+names, ": "))
	if pack.About != "" {
		c.Sayf("(%s)", speech.Own(parser.Shorten(pack.About, maxAboutShown)))
	}
	if pack.Warning != "" {
		c.Sayf("%s", pack.Warning)
	}
	return nil
}

// chosenSheets returns those of a pack that a text names, with what they need.
func chosenSheets(c *Context, sheets []sheetfile.Sheet, text string) ([]sheetfile.Sheet, error) {
	var chosen []sheetfile.Sheet
	words := parser.Words(text)
	for len(words) > 0 {
		length, at, name := 0, -1, ""
		for i, word := range words[:min(len(words), 8)] {
			name = strings.TrimSpace(name + " " + word.Text)
			if found := sheetCalled(sheets, strings.TrimSuffix(name, "*")); found >= 0 {
				length, at = i+1, found
			}
		}
		switch {
		case at >= 0:
			chosen = append(chosen, sheets[at])
		case !words[0].IsFiller():
			names := lists.Map(sheets, func(sheet sheetfile.Sheet) string { return sheet.Name })
			has := fitted(names, ", ", c.lineWidth()/2)
			return nil, rounds.Refusef("That pack has no %s. It has %s.", parser.Quote(words[0].Text), has)
		}
		words = words[max(1, length):]
	}
	return append(neededBy(c, sheets, chosen), chosen...), nil
}

func sheetCalled(sheets []sheetfile.Sheet, name string) int {
	return slices.IndexFunc(sheets, func(s sheetfile.Sheet) bool { return sameName(s.Name, name) && !isDefinition(s) })
}

// neededBy returns a pack's own kinds and fields, and those of its sheets that
// some others refer to and that the table lacks.
func neededBy(c *Context, sheets, chosen []sheetfile.Sheet) []sheetfile.Sheet {
	needed := lists.Filter(sheets, func(row sheetfile.Sheet) bool { return isDefinition(row) || newUnpacking(c).isCondition(row) })
	var visit func([]sheetfile.Sheet)
	visit = func(some []sheetfile.Sheet) {
		for _, sheet := range some {
			for _, value := range sheet.Values {
				at := sheetCalled(sheets, value.Value)
				refers := at >= 0 && slices.Contains(c.traits().Fields.References, value.Key)
				if refers && len(c.Called(value.Value)) == 0 && sheetCalled(slices.Concat(needed, chosen), value.Value) < 0 {
					needed = append(needed, sheets[at])
					visit(sheets[at : at+1])
				}
			}
			visit(sheet.Holds)
		}
	}
	visit(chosen)
	return needed
}

// readablePacks yields the game's packs, by name. Loading one tells of the faults of the others.
func readablePacks(c *Context) iter.Seq2[string, sheetfile.Pack] {
	return func(yield func(string, sheetfile.Pack) bool) {
		packs, _, done := openPacks(c)
		defer done()
		for _, source := range packs {
			if pack, err := readPack(c, source); err == nil && !yield(source.name(), pack) {
				return
			}
		}
	}
}

// fromAnyPack returns the first sheet of a name in the game's packs, and loads what it needs.
func fromAnyPack(c *Context, name string) (data sheetfile.Sheet, found bool, err error) {
	for _, pack := range readablePacks(c) {
		if at := sheetCalled(pack.Sheets, name); at >= 0 {
			_, err = unpack(c, neededBy(c, pack.Sheets, pack.Sheets[at:at+1]))
			return pack.Sheets[at], true, err
		}
	}
	return data, false, nil
}
