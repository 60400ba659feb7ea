package referee

import (
	"slices"

	"rollbot/dice"
	"rollbot/internal/journal"
	"rollbot/rounds"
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
	// adopted are the network's faces for the roll that is being made.
	adopted []journal.Draw
	draws   []journal.Draw
	// unsaved stand for the draws that were worked out earlier, and never journaled.
	unsaved []journal.Draw
	forced  int
}

// streamMark is how far a table's stream has been worked out, saved or not.
type streamMark struct {
	seed dice.Seed
	next uint64
}

// skipUnsaved moves past the draws of commands whose commit failed. They are
// journaled as void dice of one side, so that the stream has no gap.
func (a *action) skipUnsaved(state *diceState) {
	for mark := a.marks[a.tableID]; mark.seed == state.Seed && state.Next < mark.next; state.Next++ {
		a.dice.unsaved = append(a.dice.unsaved, journal.Draw{Sides: 1, Face: 1, Purpose: "unsaved", Source: journal.Void, Seed: state.SeedNumber, Number: state.Next})
	}
}

// ForcedFaces lets a game's roll say that it was forced.
func (a *action) ForcedFaces() int {
	return a.dice.forced
}

func (a *action) diceState() *diceState {
	d := &a.dice
	if d.state == nil {
		d.state = new(diceNote(a.tableID).read(a.book))
		if d.state.SeedNumber == 0 {
			d.state.Seed, d.state.SeedNumber = dice.NewSeed(), 1
		}
		a.skipUnsaved(d.state)
		d.stream, d.forcedBefore = dice.NewStream(d.state.Seed, d.state.Next), slices.Clone(d.state.Forced)
	}
	return d.state
}

func (a *action) saveDice() {
	if a.dice.state != nil {
		diceNote(a.tableID).write(a.book, *a.dice.state)
	}
}

// Draw implements rounds.Host. A game's die takes a forced face if there is
// one, and then one that the network rolled for it.
func (a *action) Draw(roller rounds.PersonID, purpose string, sides int) int {
	draw := journal.Draw{Sides: sides, Purpose: purpose, Person: roller}
	if adopted := a.dice.adopted; len(adopted) > 0 && adopted[0].Sides == sides {
		draw.Face, draw.Source, a.dice.adopted = adopted[0].Face, journal.Adopted, adopted[1:]
	}
	for state := a.diceState(); len(state.Forced) > 0; {
		face := state.Forced[0]
		state.Forced = state.Forced[1:]
		if face <= sides {
			draw.Face, draw.Source = face, journal.Forced
			a.dice.forced++
			break
		}
		a.table.Sayf("The forced %d does not fit a d%d, and is dropped.", face, sides)
	}
	return a.draw(draw)
}

// freeDice is the source of a roll that no game asked for.
func (a *action) freeDice(private bool) dice.Source {
	return sourceFunc(func(sides int) int {
		return a.draw(journal.Draw{Sides: sides, Purpose: "roll", Person: a.speaker, Private: private})
	})
}

// draw journals a die, and gives it a face if it has none yet.
func (a *action) draw(draw journal.Draw) int {
	if draw.Face == 0 {
		draw.Face, draw.Source = a.scripted(draw.Sides), journal.Scripted
	}
	switch {
	case draw.Face != 0:
	case draw.Private:
		draw.Face, draw.Source = dice.System.Draw(draw.Sides), journal.Secret
	default:
		state := a.diceState()
		draw.Source, draw.Seed, draw.Number = journal.Fair, state.SeedNumber, state.Next
		draw.Face = a.dice.stream.Draw(draw.Sides)
		state.Next = a.dice.stream.Next()
		a.marks[a.tableID] = streamMark{state.Seed, state.Next}
	}
	a.budget.Draw(draw.Sides)
	a.dice.draws = append(a.dice.draws, draw)
	return draw.Face
}

func (a *action) scripted(sides int) int {
	if a.options.Script == nil || a.err != nil {
		return 0
	}
	face, err := a.options.Script(sides)
	a.fail(err)
	return face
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
