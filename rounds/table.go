package rounds

import (
	"context"
	"iter"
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
	// Handle returns what names a person in a command, and nobody else.
	Handle(PersonID) string
	// CheckUnshared refuses a name that several people in the room have.
	CheckUnshared(nick string) error
	// Absentee returns a person who stands for a nick that is not in the room, if one can.
	Absentee(nick string) (PersonID, bool)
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
	// Label is the # label of a CM's command. It is empty for anyone else's.
	Label string
	// Records are restored by undo. Notes are not.
	Records, Notes Store
	// Budget bounds the command's work. Without one there is no limit.
	Budget *budget.Line
	// Cache, if set, is that of the last Table that was saved to these stores.
	Cache *Cache
}

// Table is one game at one table, for the length of one command. Records are
// loaded when first asked for and changed in place; Save writes them back.
type Table struct {
	Env

	// Focus is the number of the fight that the command is for, once that is known.
	Focus int
	// Secrets lets look-ups find secret sheets too. It is for a CM's work on sheets.
	Secrets   bool
	metSecret bool
	// Private is set for a command that has reached its table by a private message.
	Private bool
	// Unveiled has Describe show hidden numbers, for a look-up that only a CM will read.
	Unveiled bool

	// used are the records that the command has asked for.
	used []*record
	// shared spares a long command from asking the same of sharesName again.
	shared map[string]bool
	// odds holds those that the command has paid for, by their dice.
	odds map[string]*knownOdds
	// means does the same for Mean.
	means map[Dice]float64

	events []Event
	speech []Speech
	// mute drops both, in a Sandbox.
	mute bool
	err  error
}

// NewTable opens a game's records.
func NewTable(env Env) *Table {
	if env.Cache != nil {
		env.Cache.command++
	} else {
		env.Cache = &Cache{}
	}
	return &Table{Env: env}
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
