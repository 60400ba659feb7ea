package commands

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
)

const (
	packSuffix    = ".toml"
	maxAboutShown = 300
)

var packArg = &rounds.Arg{Name: "PACK", Form: rounds.Phrase, Optional: true}

func loadCommand() *Command {
	return &Command{
		Name: "load", Aliases: []string{"packs"}, Args: []*rounds.Arg{packArg},
		Summary:   "Adds all the sheets of a pack, built in or from the operator's folder. Alone, it lists the packs.",
		Examples:  []string{"load aesir", "load"},
		ForNobody: true,
		Uses: []Use{
			{When: withArgs, Right: onlyCM, Reach: table.Move, Run: load},
			{Right: onlyCM, Reach: table.Lookup, Run: load},
		},
	}
}

// packFile is a pack that can be loaded.
type packFile struct {
	folder fs.FS
	file   string
}

func (p packFile) name() string {
	return p.file[:len(p.file)-len(packSuffix)]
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
		if err == nil && info.Mode().IsRegular() && strings.EqualFold(path.Ext(entry.Name()), packSuffix) {
			packs = append(packs, packFile{folder, entry.Name()})
		}
	}
	return packs
}

func findPack(packs []packFile, typed string) (packFile, bool) {
	name := strings.TrimSuffix(parser.Fold(typed), packSuffix)
	if i := slices.IndexFunc(packs, func(p packFile) bool { return parser.Fold(p.name()) == name }); i >= 0 {
		return packs[i], true
	}
	return packFile{}, false
}

func load(c *Context) error {
	packs := packsIn(c.Game.Packs)
	var trouble string
	if c.Site.Packs != "" {
		if root, err := os.OpenRoot(c.Site.Packs); err != nil {
			c.Site.Log.Warn("cannot open the folder of packs", "error", err)
			trouble = " I cannot open the operator's folder of packs; my log has the cause."
		} else {
			defer root.Close()
			packs = append(packsIn(root.FS()), packs...)
		}
	}
	var names []string
	for _, pack := range packs {
		if !slices.Contains(names, pack.name()) {
			names = append(names, pack.name())
		}
	}
	choices := speech.Command("load") + " takes " + fitted(names, ", ", speech.LineWidth/2) + "." + trouble

	if !c.Has(packArg) {
		c.Sayf("%s", choices)
		return nil
	}
	if pack, ok := findPack(packs, c.Text(packArg)); ok {
		return loadFile(c, pack)
	}
	for _, game := range c.Site.Games {
		if pack, ok := findPack(packsIn(game.Packs), c.Text(packArg)); ok {
			return otherGames(pack, game.Name)
		}
	}
	return rounds.Refusef("There is no pack %s. %s", parser.Quote(c.Text(packArg)), choices)
}

func otherGames(pack packFile, game string) error {
	return rounds.Refusef("The pack %s is for the %s game. Type !%[2]s load %[1]s", pack.name(), game)
}

func loadFile(c *Context, source packFile) error {
	file, err := source.folder.Open(source.file)
	if err != nil {
		c.Site.Log.Warn("cannot open a pack", "error", err)
		return rounds.Refusef("I cannot open %s. Tell whoever runs the bot; its log has the cause.", source.file)
	}
	defer file.Close()
	pack, err := powers.ReadPack(source.file, file)
	if err == nil && pack.Game != "" && pack.Game != c.Game.Name {
		if c.Site.Game(pack.Game) == nil {
			return rounds.Refusef("Nothing was loaded. %s: game: there is no game %s. !game lists them.", source.file, parser.Quote(pack.Game))
		}
		return otherGames(source, pack.Game)
	}
	var made []rounds.Record
	if err == nil {
		made, err = makeAll(c, pack.Sheets, nil)
	}
	if err != nil {
		return rounds.Refusef("Nothing was loaded. %s", cause(err))
	}
	c.Sayf("%s loads %s: %s.", c.Who(), source.name(), fitted(rounds.Names(made), ", ", speech.LineWidth-100))
	if pack.About != "" {
		c.Sayf("(%s)", speech.Own(parser.Shorten(pack.About, maxAboutShown)))
	}
	return nil
}

// makeAll makes a pack's sheets and all that they hold, and returns the former.
func makeAll(c *Context, sheets []powers.Sheet, holders []rounds.Record) ([]rounds.Record, error) {
	groups := make([][]rounds.Record, len(sheets))
	for i, sheet := range sheets {
		kind, err := findKind(c.Game, sheet.Kind)
		if err == nil {
			groups[i], err = makeSheets(c, order{kind: kind, name: sheet.Name, values: sheet.Values, holders: holders, packed: true})
		}
		if keyed, ok := errors.AsType[rounds.KeyError](err); ok {
			return nil, sheet.Fault(keyed.Key, keyed.Err)
		} else if err != nil {
			return nil, sheet.Fault("", err)
		}
	}
	// What they hold comes last, since it may name any of them, as a summon does.
	for i, sheet := range sheets {
		if _, err := makeAll(c, sheet.Holds, groups[i]); err != nil {
			return nil, err
		}
	}
	return slices.Concat(groups...), nil
}

// cause is a pack's fault as it stands, since it starts with the name of a file.
func cause(err error) string {
	if errors.As(err, new(rounds.Refusal)) {
		return rounds.Spoken(err)
	}
	return err.Error()
}
