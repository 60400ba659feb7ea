package contract

import "rollbot/rounds"

// Forms say how a page asks for a game's sheets, where a box under each field's name would not do.
type Forms struct {
	Inputs  []Input
	Presets []Preset
	// Titles are those of the controls for some commands, in the order that a page has them.
	Titles []Option
	// LeagueTitles do the same for the controls that run the league.
	LeagueTitles []Option
}

// Input says how a page asks for a field or an argument. Each part may be left out.
type Input struct {
	// Field is the name of the one that it is for, in any kind.
	Field string
	Label string
	// Options are picked from: one, or with Ticks any number. Those are then set as "none, a, b".
	Options []Option
	Ticks   bool
	// Kind is that of the sheets which a field names.
	Kind string

	// Value is what an argument starts with, or the field of a new NPC.
	Value string

	// The rest is for arguments.
	// Suits narrows the sheets that are offered. If it leaves none, the command has no control. One
	// must be chosen, unless a Label says what none means.
	Suits func(rounds.Record) bool
	// Keys are those that an argument of assignments takes.
	Keys []*rounds.Field
	// Parts ask for an argument of free text piece by piece. Each has a Label, and may have Options or a Kind.
	Parts []Input
	// Before is the word that goes before a part. An Optional one may be left out.
	Before   string
	Optional bool
}

// Option is a value, with the words that a page shows for it.
type Option struct {
	Value, Label string
}

// Preset is a start for a new sheet, by what it is to do.
type Preset struct {
	Kind, Name, About string
	// Values are the fields that it asks for, in order, as they would be typed in //new.
	Values string
}

// Input returns how a field is asked for.
func (f *Forms) Input(field string) Input {
	for _, input := range f.Inputs {
		if input.Field == field {
			return input
		}
	}
	return Input{}
}

// Closed is a move that its fighter cannot make now.
type Closed struct {
	Name, Reason string
}

// Urgent starts the key of an offer that someone is waiting on, as of a challenge.
const Urgent = "!"

// InputFor leaves each argument to its declaration.
func (Defaults) InputFor(*rounds.Call, *rounds.Command, *rounds.Arg) Input { return Input{} }

// Explain has nothing to add to a sheet's fields.
func (Defaults) Explain(*rounds.Table, rounds.Record) string { return "" }

// Closed has no moves.
func (Defaults) Closed(*rounds.Table, rounds.ID) []Closed { return nil }
