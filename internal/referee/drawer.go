package referee

import (
	"slices"

	"rollbot/dice"
	"rollbot/internal/journal"
	"rollbot/storage"
)

// diceState is a table's place in its stream. Undo never rewinds it.
type diceState struct {
	Seed dice.Seed `json:"seed"`
	// SeedNumber counts the table's seeds from 1.
	SeedNumber int    `json:"seed_number"`
	Next       uint64 `json:"next"`
	// Forced are faces that a CM has chosen for the game's next dice.
	Forced []int `json:"forced,omitempty"`
}

func diceNote(table storage.TableID) note[diceState] {
	return note[diceState]{table, "table", "dice"}
}

// drawer is the dice of one action.
type drawer struct {
	// state is nil until the action needs dice.
	state        *diceState
	stream       *dice.Stream
	forcedBefore []int
	draws        []journal.Draw
}

func (a *action) diceState() *diceState {
	d := &a.dice
	if d.state == nil {
		d.state = new(diceNote(a.tableID).read(a.book))
		if d.state.SeedNumber == 0 {
			d.state.Seed, d.state.SeedNumber = dice.NewSeed(), 1
		}
		d.stream, d.forcedBefore = dice.NewStream(d.state.Seed, d.state.Next), slices.Clone(d.state.Forced)
	}
	return d.state
}

func (a *action) saveDice() {
	if a.dice.state != nil {
		diceNote(a.tableID).write(a.book, *a.dice.state)
	}
}

// Draw implements rounds.Host. A game's die takes a forced face if there is one.
func (a *action) Draw(purpose string, sides int) int {
	for state := a.diceState(); len(state.Forced) > 0; {
		face := state.Forced[0]
		state.Forced = state.Forced[1:]
		if face <= sides {
			return a.record(journal.Draw{Sides: sides, Face: face, Purpose: purpose, Source: journal.Forced})
		}
		a.table.Sayf("The forced %d does not fit a d%d, and is dropped.", face, sides)
	}
	return a.drawUnforced(purpose, sides)
}

func (a *action) drawUnforced(purpose string, sides int) int {
	if face := a.scripted(sides); face != 0 {
		return a.record(journal.Draw{Sides: sides, Face: face, Purpose: purpose, Source: journal.Scripted})
	}
	state := a.diceState()
	draw := journal.Draw{Sides: sides, Purpose: purpose, Source: journal.Fair, Seed: state.SeedNumber, Number: state.Next}
	draw.Face = a.dice.stream.Draw(sides)
	state.Next = a.dice.stream.Next()
	return a.record(draw)
}

func (a *action) scripted(sides int) int {
	if a.options.Script == nil || a.err != nil {
		return 0
	}
	face, err := a.options.Script(sides)
	a.fail(err)
	return face
}

func (a *action) record(draw journal.Draw) int {
	a.dice.draws = append(a.dice.draws, draw)
	return draw.Face
}

// void keeps the stream's draws of a refused command spent. Otherwise
// "1/(1d2-1)" would tell a player what the next die will be.
func (d *drawer) void() {
	if d.state != nil {
		d.state.Forced = d.forcedBefore
	}
	for i := range d.draws {
		if d.draws[i].Source == journal.Fair {
			d.draws[i].Source = journal.Void
		}
	}
}

// sourceFunc adapts a function to dice.Source.
type sourceFunc func(sides int) int

func (f sourceFunc) Draw(sides int) int {
	return f(sides)
}
