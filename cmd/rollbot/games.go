package main

import (
	"rollbot/internal/commands"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/classic"
	"rollbot/rounds/divine"
	"rollbot/rounds/godwar"
	"rollbot/rounds/system"
	"rollbot/rounds/tiered"
)

// games returns what a table can run. The first is the default.
func games() []*rounds.Game {
	return []*rounds.Game{
		classic.Game(),
		tiered.Game(),
		divine.Game(),
		godwar.Game(),
	}
}

// systems returns what reads the file of a table's own game.
func systems() contract.Systems {
	names := lists.Map(games(), func(game *rounds.Game) string { return game.Name })
	return system.Files(names, commands.NewCatalog().General)
}
