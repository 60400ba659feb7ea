package commands

import (
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/journal"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/internal/textfile"
	"rollbot/parser"
	"rollbot/rounds"
)

const maxSystems = 20

var (
	gameArg    = &rounds.Arg{Name: "NAME", Form: rounds.Word, Optional: true}
	removalArg = &rounds.Arg{Name: "remove", Form: rounds.Keyword, Optional: true}
)

var gameCommand = &Command{
	Name: "game", Args: []*rounds.Arg{removalArg, gameArg},
	Summary: "Says which game the table runs. A CM changes it, to a game or to a system, or removes a system. " +
		"Each keeps its state, and answers with its name in front.",
	Examples:    []string{"game classic", "game rolloff", "game remove rolloff", "game"},
	RefusedInAs: true, Controls: gameControls,
	Uses: []Use{
		{When: withArgs, Right: onlyCMMay("change the game"), Reach: table.Arrangement, Run: chooseGame},
		{Reach: table.Lookup, Run: showGame},
	},
}

// choosableGames returns the table's games, and then the built-in systems of which it has no copy.
func choosableGames(c *Context) []*rounds.Game {
	others := lists.Filter(c.Site.BuiltInSystems(), func(game *rounds.Game) bool { return c.Settings.GameCalled(game.Name) == nil })
	return slices.Concat(c.Settings.Games(), others)
}

func gameChoices(c *Context) string {
	return rounds.Series(lists.Map(choosableGames(c), func(game *rounds.Game) string { return game.Name }), "or")
}

func showGame(c *Context) error {
	current := c.Settings.Current()
	c.Sayf("This table runs %s. %s A CM changes it with !game NAME: %s.", current.Name, current.Summary, gameChoices(c))
	return nil
}

func chooseGame(c *Context) error {
	name := parser.Fold(c.Text(gameArg))
	game := c.Settings.GameCalled(name)
	switch {
	case c.Has(removalArg):
		return removeSystem(c, game)
	case game != nil:
		return switchGame(c, game, c.Who()+" sets the game to")
	}
	game, err := operatorsSystem(c, name)
	if err != nil {
		return rounds.Refusef("Nothing was changed. %s", fitted(strings.Split(err.Error(), "\n"), " | ", listWidth-40))
	}
	if game == nil {
		game = table.GameCalled(c.Site.BuiltInSystems(), name)
	}
	if game == nil {
		return rounds.Refusef("There is no game %s. Choose %s.", parser.Quote(name), gameChoices(c))
	}
	// A file may be called otherwise than its system, which the table may have.
	if own := c.Settings.GameCalled(game.Name); own != nil {
		return switchGame(c, own, c.Who()+" sets the game to")
	}
	return adoptSystem(c, game, c.Who()+" sets the game to")
}

// operatorsSystem returns the one in the folder of packs that has a name, or whose file has. It may be nil.
func operatorsSystem(c *Context, name string) (*rounds.Game, error) {
	if c.Site.Packs == "" || c.Site.Systems.Read == nil {
		return nil, nil
	}
	root, err := os.OpenRoot(c.Site.Packs)
	if err != nil {
		c.Site.Log.Warn("cannot open the folder of packs", "error", err)
		return nil, nil
	}
	defer root.Close()
	for _, source := range packsIn(root.FS()) {
		text, isSystem := source.systemText()
		isNamed := sameName(source.name(), name)
		if !isSystem || !isNamed && !strings.Contains(parser.Fold(text), name) {
			continue
		}
		if game, err := c.Site.Systems.Read(source.file, text); isNamed || err == nil && game.Name == name {
			return game, err
		}
	}
	return nil, nil
}

var moveHeading = regexp.MustCompile(`(?im)^\s*\[+\s*moves?\s*\]`)

// systemText reads a file of the folder, if that is a system and no pack.
func (p packFile) systemText() (text string, isSystem bool) {
	file, err := p.folder.Open(p.file)
	if err != nil {
		return "", false
	}
	defer file.Close()
	text, _ = ReadSystemFile(file) // What cannot be read is no system.
	return text, strings.EqualFold(path.Ext(p.file), ".toml") && moveHeading.MatchString(text)
}

// ReadSystemFile returns a file's text, or more of it than a system may have.
func ReadSystemFile(file io.Reader) (string, error) {
	return textfile.Read(io.LimitReader(file, 256<<10))
}

// LoadSystem returns the request that makes a game, which has just been read from a file, the table's.
func LoadSystem(current, read *rounds.Game) Request {
	run := func(c *Context) error { return adoptSystem(c, read, "The game is now") }
	return internalRequest(current, "system", InRoom, Use{Right: onlyCMMay("load a system"), Reach: table.Arrangement, Run: run})
}

// adoptSystem has the table keep a copy of a game's file, and run it.
func adoptSystem(c *Context, game *rounds.Game, lead string) error {
	switch old := c.Settings.GameCalled(game.Name); {
	case old == nil && len(c.Settings.Systems) >= maxSystems:
		return rounds.Refusef("A table keeps at most %d systems. Make room with !game remove NAME", maxSystems)
	case old == nil:
	case contract.TraitsOf(old).System.Source == contract.TraitsOf(game).System.Source:
		return switchGame(c, old, lead)
	default:
		if err := closeSystem(c, old, "the new version of "+old.Name); err != nil {
			return err
		}
		lead += " a new version of"
	}
	return switchGame(c, c.Settings.Keep(game), lead)
}

// closeSystem readies a system for the loss of its file. Its steps of undo could bring back a fight that only that file can run.
func closeSystem(c *Context, game *rounds.Game, cause string) (err error) {
	if c.Table, err = c.Action.Switch(game); err != nil {
		return err
	}
	if len(c.Action.Fights) > 0 {
		return rounds.Refusef("Fight %d of %s is open. Let it finish, or !end it, and then try again.", c.Action.Fights[0], game.Name)
	}
	stopUndo(c.Action, cause)
	return nil
}

func removeSystem(c *Context, game *rounds.Game) (err error) {
	current := c.Settings.Current()
	switch {
	case game == nil || contract.TraitsOf(game).System == nil:
		return rounds.Refusef("Name one of this table's own systems, as in !game remove rolloff")
	case game == current:
		return rounds.Refusef("The table runs %s. Choose another game first.", game.Name)
	}
	if err := closeSystem(c, game, "the removal of "+game.Name); err != nil {
		return err
	}
	c.Settings.Drop(game.Name)
	c.Table, err = c.Action.Switch(current)
	c.Sayf("%s removes %s. Its sheets and records are kept, in case it returns.", c.Who(), game.Name)
	return err
}

func switchGame(c *Context, game *rounds.Game, lead string) (err error) {
	old := c.Settings.Current().Name
	c.Settings.Change(func(s *table.Stored) { s.Game = game.Name })
	if c.Table, err = c.Action.Switch(game); err != nil {
		return err
	}
	c.Emit(rounds.Event{Kind: journal.GameChosen, Old: old, New: game.Name})
	c.Sayf("%s %s.", lead, game.Name)
	if len(c.Action.Fights) > 0 {
		return sayStatus(c)
	}
	c.Sayf("%s", speech.Own(game.Start))
	return nil
}

func gameControls(c *Context) []Control {
	choose, remove := Box{Label: "Game", Type: Menu, Required: true}, Box{Label: "Which", Type: Menu, Required: true}
	for _, game := range choosableGames(c) {
		if game == c.Settings.Current() {
			continue
		}
		choose.Options = append(choose.Options, contract.Option{Value: game.Name, Label: game.Name + ": " + game.Summary})
		if contract.TraitsOf(game).System != nil && c.Settings.GameCalled(game.Name) != nil {
			remove.Options = append(remove.Options, optionsOf(game.Name)...)
		}
	}
	return append(
		withOptions(Control{Title: "Change the game", About: "Each game keeps its sheets.", Line: "game", Boxes: []Box{choose}}),
		withOptions(Control{Title: "Remove a system", Line: "game remove", Boxes: []Box{remove}, Warning: "Delete this table's copy of its file?"})...)
}
