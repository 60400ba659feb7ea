package contract

import (
	"context"
	"io/fs"

	"rollbot/rounds"
)

// Systems make a game of a table's own file.
type Systems struct {
	// Read makes a new game each time. An error has a line for each fault, which starts with the file's name.
	Read func(file, text string) (*rounds.Game, error)
	// BuiltIn holds some files, as NAME.toml.
	BuiltIn fs.FS
}

// System is what a game that was read from a file has besides.
type System struct {
	Source string
	// Manual explains it, part by part.
	Manual []rounds.Definition
	// Check plays many duels, and says how they went. It is slow, and stops early when ctx ends.
	Check func(context.Context) []string
	// Try tells one duel. Each seed gives another.
	Try func(seed uint64) []string
}
