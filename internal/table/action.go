package table

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"rollbot/internal/budget"
	"rollbot/internal/jobs"
	"rollbot/internal/journal"
	"rollbot/internal/notes"
	"rollbot/internal/people"
	"rollbot/rounds"
	"rollbot/storage"
)

// Reach is how far an action's changes go.
type Reach int

// The reaches, from the furthest.
const (
	// Move may change the game. The game then plays on, and it is a step for undo.
	Move Reach = iota
	// Arrangement changes the table around the game, such as its rules, roles or history. Undo passes over it.
	Arrangement
	// Lookup changes nothing.
	Lookup
	// Inherited is for a command that only runs others, and has their reach.
	Inherited
)

// Action is one command or deadline at one table.
type Action struct {
	Book     notes.Book
	Room     people.Room
	Settings Settings
	Dice     Dice
	Macros   Macros
	Log      Log
	// Budget is nil where the work must be done whatever it takes.
	Budget *budget.Line
	Reach  Reach
	// Private is set if only the speaker may hear the answer, although the table is a room's.
	Private bool

	// Flavour is role-play that was typed beside the command. It joins the entry's label, but is not echoed.
	Flavour string

	// Table is the game that the action has opened.
	Table *rounds.Table
	// Fights are those that were open in it beforehand.
	Fights []int
	// Job is the slow work that the action has asked for.
	Job *jobs.Job
	// Absent are those whom its game wants, and who are out of the room.
	Absent []rounds.PersonID

	tx *Tx
	// attempts counts those in progress, and puts holds what they have changed.
	attempts int
	puts     []put
}

// Begin starts an action in a room, which may have no table yet.
func (tx *Tx) Begin(room people.RoomID, now time.Time) *Action {
	a := &Action{tx: tx, Book: tx.Book()}
	a.Log = Log{Entry: journal.Entry{Table: tx.TableOf(room), Time: now}, action: a}
	a.Room = tx.Memory.Presence.Room(room, &a.Book, &a.Settings.Roles)
	a.Room.Passes = people.PassesAt(&a.Book, a.ID(), now)
	a.Settings.load(a)
	a.Dice.action, a.Macros.action = a, a
	return a
}

// Shared returns what the action has in common with all others: the site, and the quotas if there are any.
func (a *Action) Shared() (*Site, *people.Quotas) {
	return a.tx.Site, a.tx.Memory.Quotas
}

// ID returns the table's id, which is storage.Everywhere until it has one.
func (a *Action) ID() storage.TableID {
	return a.Log.Entry.Table
}

// EnsureTable gives the room a table if it has none. It must precede all other changes.
func (a *Action) EnsureTable(name string) {
	if a.ID() != storage.Everywhere {
		return
	}
	id, err := a.tx.AddTable(a.Room.ID.Network, a.Room.ID.Key)
	a.tx.Fail(err)
	a.Log.Entry.Table, a.Room.Passes = id, people.PassesAt(&a.Book, id, a.Log.Entry.Time)
	a.Log.Index().SetRoom(name)
}

// Register makes sure that the table and the speaker exist. That much lasts even if
// the command is refused, since the journal names both.
func (a *Action) Register(roomName string) {
	a.EnsureTable(roomName)
	if a.Room.ID.Numbered() && a.Log.Index().Room() != roomName {
		a.Log.Index().SetRoom(roomName)
	}
	if a.Room.Speaker == 0 {
		a.Room.Speaker = a.Room.Identify(a.Room.User)
	}
	if !people.AtSeat(a.Room.User) {
		a.Room.SetNick(a.Room.Speaker, a.Room.User.Nick)
	}
	if !a.Private {
		a.Room.NoteCommand()
	}
	a.tx.Save(&a.Book)
	a.Log.Entry.Person, a.Log.Entry.Nick = a.Room.Speaker, a.Room.User.Nick
}

// Open turns the action to one of the table's games. The game's decoded records
// are taken out of memory, and go back only if the action is saved.
func (a *Action) Open(game *rounds.Game) {
	a.Log.Entry.Game = game.Name
	decoded, _ := a.tx.Memory.games.Take(gameKey{a.ID(), game})
	stores := &[...]watchedStore{{a.records(game), a}, {a.Book.Draft.Notes(a.ID(), "game:"+game.Name), a}}
	a.Table = rounds.NewTable(rounds.Env{
		Host: (*host)(a), Game: game, Now: a.Log.Entry.Time, Speaker: a.Room.Speaker, Budget: a.Budget, Cache: decoded,
		Records: &stores[0], Notes: &stores[1],
	})
	if a.Log.Entry.Label != "" && a.Room.IsCM(a.Room.User) {
		a.Table.Label = a.Log.Entry.Label
	}
}

func (a *Action) records(game *rounds.Game) *storage.Space {
	return a.Book.Draft.Records(a.ID(), game.Name)
}

// Switch saves the open game, and opens another.
func (a *Action) Switch(game *rounds.Game) (*rounds.Table, error) {
	if err := a.Table.Save(); err != nil {
		return nil, err
	}
	a.Open(game)
	a.Fights, _ = game.Fights(a.Table)
	return a.Table, nil
}

// EachGame runs change on each of the table's games, and looks at their deadlines again.
func (a *Action) EachGame(change func(*rounds.Table) error) error {
	own := a.Table
	defer func() { a.Table, a.Log.Entry.Game = own, own.Game.Name }()
	for _, game := range a.Settings.Games() {
		a.Table = own
		if game != own.Game {
			a.Open(game)
		}
		if err := cmp.Or(change(a.Table), a.Table.Save()); err != nil {
			return err
		}
		a.schedule()
	}
	return nil
}

// Guarded runs a game's code. A panic or a damaged record becomes a journal.ErrFault.
func (a *Action) Guarded(run func() error) (err error) {
	defer func() {
		cause := recover()
		damage := cmp.Or(a.Book.Damage(), a.Table.Err())
		switch {
		case damage != nil:
			err = journal.Fault(damage)
		case cause == budget.ErrTooMuch: //nolint:errorlint // It is the panic's own value.
			err = budget.ErrTooMuch
		case cause != nil:
			err = journal.Fault(fmt.Errorf("%v\n%s", cause, debug.Stack()))
		}
	}()
	return run()
}

// Look runs a game's code that only asks, on a budget of its own, so that it is never refused as too much.
func (a *Action) Look(look func()) error {
	own, line := a.Budget, budget.Final(false)
	a.Budget, a.Table.Budget = line, line
	defer func() { a.Budget, a.Table.Budget, a.tx.Work = own, own, a.tx.Work+line.Work() }()
	return a.Guarded(func() error {
		look()
		return nil
	})
}

// Play runs a handler, lets the game play on as far as the action's Reach calls
// for, and writes the result into the draft.
func (a *Action) Play(handler func() error) error {
	return a.Guarded(func() error {
		last, err := a.tx.Journal.Last(a.ID())
		if err != nil {
			return journal.Fault(err)
		}
		a.Log.Entry.Number = last + 1
		a.Fights, _ = a.Table.Game.Fights(a.Table)
		if err := handler(); err != nil {
			return err
		}
		a.Budget.Finalize()
		if a.Reach == Move {
			a.Table.Game.Settle(a.Table)
		}
		a.Log.Entry.Events = a.Table.SpokenEvents()
		if a.Reach < Lookup {
			a.schedule()
			a.indexFights()
		}
		return a.Table.Save()
	})
}

func (a *Action) indexFights() {
	a.Book.Fail("fight", a.Log.Index().MarkUndoneFights(a.Settings.Fights, &a.Log.Entry))
	now, _ := a.Table.Game.Fights(a.Table)
	if slices.Equal(now, a.Fights) {
		return
	}
	for _, fight := range slices.Concat(a.Fights, now) {
		if open := slices.Contains(now, fight); open != slices.Contains(a.Fights, fight) {
			a.Book.Fail("fight", a.Log.Index().MarkFight(fight, open, &a.Log.Entry))
		}
	}
}

// Changed reports whether the action has changed the game.
func (a *Action) Changed() bool {
	return a.records(a.Table.Game).Changed()
}

// Remember makes a step for undo of what a move changed. label names it to
// whoever undoes it.
func (a *Action) Remember(label string) error {
	return a.Guarded(func() error {
		if a.Reach == Move && a.Changed() {
			fight := cmp.Or(a.Table.FightsTouched()...)
			a.Log.History().Push(storage.Step{Entry: a.Log.Entry.Number, Label: label, Fight: fight})
		}
		return nil
	})
}

// Refuse drops all that the action did, except that the dice it drew stay spent.
func (a *Action) Refuse() {
	a.Book, a.Job, a.Absent = a.tx.Book(), nil, nil
	a.Settings.load(a)
	a.Dice.void()
	entry := &a.Log.Entry
	entry.Refused, entry.Override, entry.Events, entry.Struck, entry.Restored = true, false, nil, nil, nil
	a.Budget = budget.Final(false)
	a.Open(a.Table.Game)
}

// SaveState saves the action without an entry in the journal.
func (a *Action) SaveState() {
	a.Dice.save()
	a.tx.Save(&a.Book)
	a.KeepDecoded()
}

// KeepDecoded hands the open game's records on to the next action. They must be saved, or unchanged.
func (a *Action) KeepDecoded() {
	if a.Table != nil && a.Table.Err() == nil && a.Book.Damage() == nil {
		a.tx.Memory.games.Put(gameKey{a.ID(), a.Table.Game}, a.Table.Cache, a.Table.Cache.Size())
	}
}

// Save saves the action, and journals it.
func (a *Action) Save() {
	entry := &a.Log.Entry
	entry.Draws = a.Dice.journaled()
	if !entry.Refused {
		a.tx.Fail(a.Book.Damage()) // What cannot be saved must not be announced.
	}
	a.SaveState()
	if entry.Number != 0 {
		a.tx.Journal.Add(entry)
	}
}

// NextDeadline returns the game's earliest deadline that may fire.
func (a *Action) NextDeadline() (rounds.Deadline, bool) {
	deadlines := a.Table.Game.Deadlines(a.Table)
	if !a.Room.Online() {
		deadlines = slices.DeleteFunc(deadlines, func(d rounds.Deadline) bool { return d.Soft || d.Attended })
	}
	if len(deadlines) == 0 {
		return rounds.Deadline{}, false
	}
	return slices.MinFunc(deadlines, func(a, b rounds.Deadline) int { return a.At.Compare(b.At) }), true
}

// schedule writes past the draft, which does no harm: a wake that finds
// nothing due only schedules the next.
func (a *Action) schedule() {
	if next, ok := a.NextDeadline(); ok {
		wake := storage.Wake{At: next.At, Table: a.ID(), Game: a.Table.Game.Name}
		if wake.At.Before(a.Log.Entry.Time) {
			wake.At = a.Log.Entry.Time
		}
		a.tx.Fail(a.tx.Schedule(wake))
	}
}
