package rounds

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"time"

	"rollbot/internal/budget"
)

// PersonID identifies a person. Zero is nobody.
type PersonID uint64

// Store is an ordered map from which a Table loads its records.
type Store interface {
	Get(key string) []byte
	// Put deletes the key if value is empty.
	Put(key string, value []byte)
	Scan(prefix string) iter.Seq2[string, []byte]
}

// Host is what the referee lends a game for one command.
type Host interface {
	// Draw returns a face from 1 to sides, and journals it with its purpose and
	// whose luck it is.
	Draw(roller PersonID, purpose string, sides int) int
	// RuleValue returns the value of a house rule at this table.
	RuleValue(*Rule) string
	// Nick returns what a person was last called.
	Nick(PersonID) string
	// Person returns who in the room has a nick, or a refusal.
	Person(nick string) (PersonID, error)
	// NextFight takes a number for a new fight, counting all games at the table.
	NextFight() int
	// Macro returns the dice that the speaker has saved under a folded name.
	Macro(name string) (string, bool)
	// Notify keeps a sentence for a person who is not in the room, to be told
	// in private when they are next seen.
	Notify(PersonID, string)
	// Later runs slow work once the command is saved, away from the tables, and
	// says its result. The work must not touch the Table. Later refuses if
	// earlier work is not done.
	Later(Audience, func() (string, error)) error
}

// fullHost is what the referee's Host can do besides.
type fullHost interface {
	// ForcedFaces counts the dice so far whose faces a CM chose.
	ForcedFaces() int
	Background(Audience, func(context.Context) (string, error)) error
}

// Background is Host.Later for work that stops when its context ends.
func (t *Table) Background(audience Audience, work func(context.Context) (string, error)) error {
	if host, ok := t.Host.(fullHost); ok {
		return host.Background(audience, work)
	}
	return t.Later(audience, func() (string, error) { return work(context.Background()) })
}

// Env is what a Table is made from.
type Env struct {
	Host
	Game *Game
	Now  time.Time
	// Speaker is nobody when a deadline fires.
	Speaker PersonID
	// Records are restored by undo. Notes are not.
	Records, Notes Store
	// Budget bounds the command's work. Without one there is no limit.
	Budget *budget.Line
}

// Table is one game at one table, for the length of one command. Records are
// loaded when first asked for and changed in place; Save writes them back.
type Table struct {
	Env
	loaded map[location]loaded
	// sheets and indexes spare a long command from looking the same up again.
	sheets  map[ID]Record
	indexes map[string][]Record
	shared  map[string]bool
	// odds holds those that the command has paid for, by their dice.
	odds map[string]knownOdds
	// means does the same for Mean.
	means map[Dice]float64

	events []Event
	speech []Speech
	// mute drops both, in a Sandbox.
	mute bool
	err  error
}

type location struct {
	note bool
	key  string
}

type loaded struct {
	// tag goes before the JSON, to say which type it decodes into.
	tag     string
	pointer any
	// stored is what the store had, so that most records need no second look at it.
	stored []byte
}

// NewTable opens a game's records.
func NewTable(env Env) *Table {
	return &Table{Env: env}
}

// State returns the record under key, or a zero one if there is none. T is a
// struct that encodes as JSON.
func State[T any](t *Table, key string) *T {
	return load[T](t, location{key: key})
}

// Note is State for a record that undo leaves alone.
func Note[T any](t *Table, key string) *T {
	return load[T](t, location{note: true, key: key})
}

func load[T any](t *Table, at location) *T {
	if known, ok := t.loaded[at]; ok {
		return known.pointer.(*T)
	}
	record := new(T)
	stored := t.store(at).Get(at.key)
	t.decode(at, stored, loaded{pointer: record, stored: stored})
	return record
}

func (t *Table) store(at location) Store {
	if at.note {
		return t.Notes
	}
	return t.Records
}

func (t *Table) decode(at location, data []byte, into loaded) {
	t.Budget.Spend(budget.Record + budget.Bytes(len(data)))
	if data != nil {
		if err := json.Unmarshal(data, into.pointer); err != nil {
			t.fail(fmt.Errorf("record %s: %w", at.key, err))
		}
	}
	if t.loaded == nil {
		t.loaded = map[location]loaded{}
	}
	t.loaded[at] = into
}

func (t *Table) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// Err returns the first record that could not be read. It outranks whatever a
// handler made of the zero record that it got instead.
func (t *Table) Err() error {
	return t.err
}

// Save writes the loaded records back to their stores.
func (t *Table) Save() error {
	for at, record := range t.loaded {
		data, err := json.Marshal(record.pointer)
		switch {
		case err != nil:
			t.fail(fmt.Errorf("record %s: %w", at.key, err))
		case record.tag != "":
			data = slices.Concat([]byte(record.tag), []byte(" "), data)
		case string(data) == "{}":
			data = nil
		}
		if !bytes.Equal(data, record.stored) {
			t.store(at).Put(at.key, data)
			record.stored = data
			t.loaded[at] = record
		}
	}
	return t.err
}

// Forget drops the loaded records, after the stores were changed behind them.
func (t *Table) Forget() {
	t.loaded, t.sheets, t.indexes, t.shared = nil, nil, nil, nil
}
