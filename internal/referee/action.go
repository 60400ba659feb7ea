package referee

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"rollbot/chat"
	"rollbot/internal/budget"
	"rollbot/internal/journal"
	"rollbot/rounds"
	"rollbot/storage"
)

// settings are what a table's CMs have arranged. They lie outside undo.
type settings struct {
	Game    string            `json:"game,omitempty"`
	Rules   map[string]string `json:"rules,omitempty"`
	CMs     []rounds.PersonID `json:"cms,omitempty"`
	Ignored []rounds.PersonID `json:"ignored,omitempty"`
	// Fights counts those ever opened, in all games.
	Fights int `json:"fights,omitempty"`
	// Scenes counts those ever started. Only the last can be open.
	Scenes int `json:"scenes,omitempty"`
	// Recording is set while a scene is open and not paused.
	Recording bool `json:"recording,omitempty"`
}

func settingsNote(table storage.TableID) note[settings] {
	return note[settings]{table, "table", "settings"}
}

// effect is how far an action reaches.
type effect int

const (
	// moves may change the game: it is settled afterwards, and is a step for undo.
	moves effect = iota
	// arranges changes the table around the game, or its history.
	arranges
	// looksUp changes nothing, and counts toward the per-person limit.
	looksUp
)

// action is one command or deadline at one table. It is the game's rounds.Host.
type action struct {
	*batch
	book     *notebook
	room     roomID
	tableID  storage.TableID
	settings settings

	user chat.User
	// known is who the user was before the action, if anybody. speaker is set once they give a command.
	known, speaker rounds.PersonID
	botNick        string

	game  *rounds.Game
	table *rounds.Table
	// fights are those that were open beforehand.
	fights []int
	effect effect
	// deed names the action to whoever undoes it.
	deed  string
	dice  drawer
	entry journal.Entry
	job   *job

	// budget is nil where the work must be done whatever it takes.
	budget *budget.Line
	// fromAnyone is set for a line that has no prefix, as another bot's answer would be.
	fromAnyone bool
	// paced is set for a command that sets play going without asking anyone.
	paced bool
	// knownMacros spares a line from reading the speaker's macros again.
	knownMacros map[string]macro
	// makesNPC is set if the command is one that makes an NPC.
	makesNPC bool
}

// begin starts an action on a draft of its own.
func (b *batch) begin(room roomID, table storage.TableID, at time.Time) *action {
	a := &action{batch: b, book: b.notebook(), room: room, tableID: table}
	a.settings = settingsNote(table).read(a.book)
	a.entry = journal.Entry{Table: table, Time: at}
	return a
}

// current returns the table's current game.
func (a *action) current() *rounds.Game {
	return cmp.Or(a.Referee.game(a.settings.Game), a.options.Games[0])
}

// open turns the action to one of the table's games.
func (a *action) open(game *rounds.Game) {
	a.game, a.entry.Game = game, game.Name
	a.table = rounds.NewTable(rounds.Env{
		Host: a, Game: game, Now: a.entry.Time, Speaker: a.speaker, Budget: a.budget,
		Records: a.records(), Notes: a.book.draft.Notes(a.tableID, "game:"+game.Name),
	})
}

func (a *action) records() *storage.Space {
	return a.book.draft.Records(a.tableID, a.game.Name)
}

func (a *action) history() *storage.History {
	return a.book.draft.History(a.tableID, a.game.Name)
}

func (a *action) saveSettings() {
	settingsNote(a.tableID).write(a.book, a.settings)
}

// NextFight implements rounds.Host.
func (a *action) NextFight() int {
	a.settings.Fights++
	a.saveSettings()
	return a.settings.Fights
}

// errFault marks what is the program's or the file's fault, not the player's.
var errFault = errors.New("internal fault")

// guarded runs a game's code, and turns a panic or a damaged record into errFault.
func (a *action) guarded(run func() error) (err error) {
	defer func() {
		cause := recover()
		switch damage := cmp.Or(a.book.damage(), a.table.Err()); {
		case damage != nil:
			err = fmt.Errorf("%w: %w", errFault, damage)
		case cause == budget.ErrTooMuch: //nolint:errorlint // It is the panic's own value.
			err = budget.ErrTooMuch
		case cause != nil:
			err = fmt.Errorf("%w: %v\n%s", errFault, cause, debug.Stack())
		}
	}()
	return run()
}

// play runs a handler, lets the game play on from there, and writes the result
// into the draft.
func (a *action) play(handler func() error) error {
	return a.guarded(func() error {
		last, err := a.tx.LastEntry(a.tableID)
		if err != nil {
			return fmt.Errorf("%w: %w", errFault, err)
		}
		a.entry.Number = last + 1
		a.fights, _ = a.game.Fights(a.table)
		if err := handler(); err != nil {
			return err
		}
		a.budget.Finalize()
		if a.effect == moves {
			a.game.Settle(a.table)
		}
		if a.effect != looksUp {
			a.schedule()
			a.indexFights()
		}
		a.entry.Events = a.table.Events()
		return a.table.Save()
	})
}

func (a *action) index() journal.Index {
	return journal.IndexOf(a.book.draft, a.tableID)
}

func (a *action) indexFights() {
	now, _ := a.game.Fights(a.table)
	for _, fight := range slices.Concat(a.fights, now) {
		if open := slices.Contains(now, fight); open != slices.Contains(a.fights, fight) {
			a.book.fail("fight", a.index().MarkFight(fight, open, &a.entry))
		}
	}
}

// remember makes a step for undo of what the action changed in the game.
func (a *action) remember(label string) {
	if a.effect == moves && a.records().Changed() {
		a.history().Push(storage.Step{Entry: a.entry.Number, Label: label})
	}
}

// conclude journals the action, merges its draft and queues its replies.
func (a *action) conclude(speech []rounds.Speech) {
	a.entry.Draws = a.dice.draws
	if a.dice.unsaved != nil {
		a.entry.Draws = slices.Concat(a.dice.unsaved, a.dice.draws)
	}
	outcome := Outcome{Network: a.room.network, Refused: a.entry.Refused, Replies: a.compose(speech)}
	if a.options.Script != nil {
		outcome.Draws = a.dice.draws
	}
	a.saveDice()
	if !a.entry.Refused {
		a.fail(a.book.damage()) // What cannot be saved must not be announced.
	}
	a.merge(a.book)
	if a.entry.Number != 0 {
		a.fail(journal.Append(a.tx, &a.entry))
	}
	if a.job != nil && !a.entry.Refused {
		a.jobs = append(a.jobs, a.job)
	}
	a.wrote = true
	a.outcomes = append(a.outcomes, outcome)
}
