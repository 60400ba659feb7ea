package live

import (
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/rounds"
)

// System is the rules of a table's own game, and its file.
type System struct {
	// Table has no panels.
	Table
	Name, About, Source string
	Manual              []rounds.Definition
}

// System returns the one that the table runs.
func (s Snapshot) System() (System, error) {
	v, err := s.viewer()
	if err != nil {
		return System{}, err
	}
	game := v.Settings.Current()
	own := contract.TraitsOf(game).System
	if own == nil {
		return System{}, rounds.Refusef("This table runs %s, which has no file.", game.Name)
	}
	manual := lists.Map(own.Manual, func(part rounds.Definition) rounds.Definition {
		return rounds.Definition{Words: part.Words, Meaning: speech.Text(part.Meaning).Plain()}
	})
	return System{v.outline(), game.Name, game.Summary, own.Source, manual}, nil
}

// Editor is where a CM writes a system.
type Editor struct {
	// Own and BuiltIn are the files to start from. Source is that of the Chosen one.
	Own, BuiltIn   []string
	Chosen, Source string
}

// Editor returns it with a file: one of the table's own, or a built-in one. With no name it is the table's game's, if that has any.
func (v Viewer) Editor(name string, builtIn bool) (Editor, error) {
	if !v.isCM() {
		return Editor{}, rounds.Refusef("Only a CM has that screen.")
	}
	site, _ := v.Shared()
	own := lists.Filter(v.Settings.Games(), func(game *rounds.Game) bool { return contract.TraitsOf(game).System != nil })
	nameOf := func(game *rounds.Game) string { return game.Name }
	editor := Editor{Own: lists.Map(own, nameOf), BuiltIn: lists.Map(site.BuiltInSystems(), nameOf)}
	if name == "" {
		name = v.Settings.Current().Name
	}
	if builtIn {
		own = nil
	}
	if game := table.GameCalled(slices.Concat(own, site.BuiltInSystems()), name); game != nil {
		editor.Chosen, editor.Source = game.Name, contract.TraitsOf(game).System.Source
	}
	return editor, nil
}
