package table

import (
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"

	"rollbot/dice"
	"rollbot/internal/journal"
	"rollbot/internal/notes"
	"rollbot/rounds"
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

// EncodeJSON implements notes.Encoder, since every roll stores the state.
func (s *diceState) EncodeJSON() []byte {
	text := hex.AppendEncode(append(make([]byte, 0, 112), `{"seed":"`...), s.Seed[:])
	text = strconv.AppendInt(append(text, `","seed_number":`...), int64(s.SeedNumber), 10)
	text = strconv.AppendUint(append(text, `,"next":`...), s.Next, 10)
	if len(s.Forced) > 0 {
		faces, _ := json.Marshal(s.Forced) // Numbers cannot fail.
		text = append(append(text, `,"forced":`...), faces...)
	}
	return append(text, '}')
}

// streamMark is how far a table's stream has been worked out, saved or not.
type streamMark struct {
	seed dice.Seed
	next uint64
}

// Dice is the source of one action's dice.
type Dice struct {
	// Draws are those made so far.
	Draws []journal.Draw
	// Adopted are the network's own faces, for the roll that is being made.
	Adopted []journal.Draw

	action *Action
	// loaded is set once the action needs dice. Only then is the state saved.
	loaded       bool
	state        diceState
	stream       dice.Stream
	forcedBefore []int
	forced       int
	// unsaved stand for the draws that were worked out earlier, and never journaled.
	unsaved []journal.Draw
}

func (d *Dice) note() notes.Note[diceState] {
	return notes.At[diceState](d.action.ID(), "table", "dice")
}

// HasSeed reports whether the table has ever needed dice.
func (d *Dice) HasSeed() bool {
	return d.note().Read(&d.action.Book).SeedNumber != 0
}

func (d *Dice) load() *diceState {
	state := &d.state
	if d.loaded {
		return state
	}
	d.loaded, *state = true, d.note().Read(&d.action.Book)
	if state.SeedNumber == 0 {
		state.Seed, state.SeedNumber = dice.NewSeed(), 1
	}
	// The draws of a commit that failed are spent. They are journaled as void dice
	// of one side, so that the stream has no gap.
	for mark := d.action.tx.Memory.marks[d.action.ID()]; mark.seed == state.Seed && state.Next < mark.next; state.Next++ {
		d.unsaved = append(d.unsaved, journal.Draw{Sides: 1, Face: 1, Purpose: "unsaved", Source: journal.Void, Seed: state.SeedNumber, Number: state.Next})
	}
	d.stream, d.forcedBefore = *dice.NewStream(state.Seed, state.Next), state.Forced
	return state
}

func (d *Dice) save() {
	// Without their entry, the draws would leave a gap in the journal.
	if d.loaded && (d.action.Log.Entry.Draws != nil || d.unsaved == nil && d.Draws == nil) {
		d.note().Write(&d.action.Book, d.state)
	}
}

func (d *Dice) journaled() []journal.Draw {
	if d.unsaved == nil {
		return d.Draws
	}
	return slices.Concat(d.unsaved, d.Draws)
}

// forGame takes a forced face if there is one, and then one that the network rolled.
func (d *Dice) forGame(roller rounds.PersonID, purpose string, sides int) int {
	draw := journal.Draw{Sides: sides, Purpose: purpose, Person: roller}
	if len(d.Adopted) > 0 && d.Adopted[0].Sides == sides {
		draw.Face, draw.Source, d.Adopted = d.Adopted[0].Face, journal.Adopted, d.Adopted[1:]
	}
	for state := d.load(); len(state.Forced) > 0; {
		face := state.Forced[0]
		state.Forced = state.Forced[1:]
		if face <= sides {
			draw.Face, draw.Source = face, journal.Forced
			d.forced++
			break
		}
		d.action.Table.Sayf("The forced %d does not fit a d%d, and is dropped.", face, sides)
	}
	return d.draw(draw)
}

// Free returns the source of a roll that no game asked for.
func (d *Dice) Free(private bool) dice.Source {
	if private {
		return privateDice{d}
	}
	return publicDice{d}
}

type (
	publicDice  struct{ *Dice }
	privateDice struct{ *Dice }
)

func (d publicDice) Draw(sides int) int {
	return d.draw(journal.Draw{Sides: sides, Purpose: "roll", Person: d.action.Room.Speaker})
}

func (d privateDice) Draw(sides int) int {
	return d.draw(journal.Draw{Sides: sides, Purpose: "roll", Person: d.action.Room.Speaker, Private: true})
}

// draw journals a die, and gives it a face if it has none yet.
func (d *Dice) draw(draw journal.Draw) int {
	if draw.Face == 0 {
		draw.Face, draw.Source = d.scripted(draw.Sides), journal.Scripted
	}
	switch {
	case draw.Face != 0:
	case draw.Private:
		draw.Face, draw.Source = dice.System.Draw(draw.Sides), journal.Secret
	default:
		state := d.load()
		draw.Source, draw.Seed, draw.Number = journal.Fair, state.SeedNumber, state.Next
		draw.Face = d.stream.Draw(draw.Sides)
		state.Next = d.stream.Next()
		d.action.tx.Memory.marks[d.action.ID()] = streamMark{state.Seed, state.Next}
	}
	d.action.Budget.Draw(draw.Sides)
	if d.Draws == nil {
		d.Draws = make([]journal.Draw, 0, 2)
	}
	d.Draws = append(d.Draws, draw)
	return draw.Face
}

func (d *Dice) scripted(sides int) int {
	tx := d.action.tx
	if tx.Site.Script == nil || tx.Err != nil {
		return 0
	}
	face, err := tx.Site.Script(sides)
	tx.Fail(err)
	return face
}

// void keeps the stream's draws of a refused command spent. Otherwise
// "1/(1d2-1)" would tell a player what the next die will be.
func (d *Dice) void() {
	d.state.Forced = d.forcedBefore
	for i := range d.Draws {
		if d.Draws[i].Source == journal.Fair {
			d.Draws[i].Source = journal.Void
		}
	}
}

// Force chooses the faces of the game's next dice.
func (d *Dice) Force(faces []int) {
	d.load().Forced = faces
}

// Seed returns the seed in use, as it would be published.
func (d *Dice) Seed() journal.Seed {
	state := d.load()
	return journal.Seed{Number: state.SeedNumber, Seed: state.Seed, Draws: state.Next}
}

// DropSeed starts a new seed, and never publishes the old one.
func (d *Dice) DropSeed() {
	state := d.load()
	state.Seed, state.SeedNumber, state.Next = dice.NewSeed(), state.SeedNumber+1, 0
	d.stream = *dice.NewStream(state.Seed, 0)
}

// Reveal publishes the seed, tells the room, and starts a new one.
func (d *Dice) Reveal(t *rounds.Table) {
	old, log := d.Seed(), &d.action.Log
	old.Revealed = log.Entry.Number
	d.action.Book.Fail("seed", log.Index().AddSeed(old))
	seed := hex.EncodeToString(old.Seed[:])
	t.Emit(rounds.Event{Kind: rounds.SeedRevealed, Amount: old.Number, New: seed})
	t.Sayf("The seed was %s, for %s.", seed, rounds.Count(int(old.Draws), "draw"))

	d.DropSeed()
	state := d.load()
	t.Emit(rounds.Event{Kind: rounds.SeedAnnounced, Amount: state.SeedNumber, New: state.Seed.Commitment()})
	t.Sayf("The next has the SHA-256 %s.", state.Seed.Commitment())
}
