package main

import (
	"rollbot/rounds"
	"rollbot/rounds/classic"
	"rollbot/rounds/divine"
	"rollbot/rounds/godwar"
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
