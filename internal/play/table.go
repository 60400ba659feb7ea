// Package play is a table with no server: the daemon's referee and storage,
// driven by the lines of a script or a prompt, with a clock and dice that the
// script can set.
package play

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/internal/referee"
	"rollbot/parser"
	"rollbot/storage"
)

const (
	// Network is the name under which local tables are stored.
	Network = "local"
	// BotNick is what the bot is called.
	BotNick = "rollbot"

	firstRoom = "#table"
)

// Options configure a Table.
type Options struct {
	Referee referee.Options
	// DB is the database's path. If it is empty, a throw-away one is used.
	DB string
	// At is where the clock starts and stays. If it is zero, the clock is real.
	At time.Time
	// User speaks, as an operator, until a line names someone.
	User string
	// Faces, if set, gives the dice that were not queued, in place of the stream.
	Faces func(sides int) int
}

// Table is a local table.
type Table struct {
	options Options
	scratch string
	db      *storage.DB
	referee *referee.Referee

	// waited is the time.Duration by which the script has moved the clock.
	waited  atomic.Int64
	room    chat.Room
	speaker chat.User
	// members are who has spoken where. They stand for a server's roster, which
	// a restart does not clear.
	members map[member]chat.User
	queued  []queuedFace
	line    int
}

type member struct {
	room chat.Room
	nick string
}

type queuedFace struct {
	face, line int
}

// Open opens a table, and returns what the bot says on finding a fight there.
func Open(options Options) (*Table, Result, error) {
	t := &Table{options: options, room: roomNamed(firstRoom), speaker: referee.LocalUser(options.User), members: map[member]chat.User{}}
	t.speaker.Operator = true
	t.options.Referee.Local, t.options.Referee.Script = true, t.nextFace
	if options.DB == "" {
		var err error
		if t.scratch, err = os.MkdirTemp("", "rollbot-"); err != nil {
			return nil, Result{}, err
		}
		t.options.DB = filepath.Join(t.scratch, "play.db")
	}
	if err := t.open(); err != nil {
		return nil, Result{}, errors.Join(err, t.Close())
	}
	greeting, err := t.referee.Resume(t.Now(), Network)
	if err != nil {
		return nil, Result{}, errors.Join(err, t.Close())
	}
	return t, gather(greeting), nil
}

func (t *Table) open() (err error) {
	mode := storage.Durable
	if t.scratch != "" {
		mode = storage.Scratch
	}
	t.db, err = storage.Open(t.options.DB, mode)
	t.referee = referee.New(t.db, t.options.Referee)
	return err
}

func (t *Table) restart() error {
	if err := t.db.Reopen(); err != nil {
		return err
	}
	t.referee = referee.New(t.db, t.options.Referee)
	for member, user := range t.members {
		t.referee.Follow(referee.Input{Network: Network, Event: chat.Present{Room: member.room, User: user}})
	}
	return nil
}

// Close closes the database, and deletes it if it is a throw-away one.
func (t *Table) Close() error {
	var err error
	if t.db != nil {
		err = t.db.Close()
	}
	return errors.Join(err, os.RemoveAll(t.scratch))
}

// Now returns the time at the table. Any goroutine may call it.
func (t *Table) Now() time.Time {
	waited := time.Duration(t.waited.Load())
	if t.options.At.IsZero() {
		return time.Now().Add(waited)
	}
	return t.options.At.Add(waited)
}

// BoardLink returns the link to the board of the current room.
func (t *Table) BoardLink() (string, error) {
	return t.referee.BoardLink(Network, t.room)
}

// Referee returns the referee, for its methods that any goroutine may call.
// Those go on working after a restart has replaced it.
func (t *Table) Referee() *referee.Referee {
	return t.referee
}

// DB returns the open database.
func (t *Table) DB() *storage.DB {
	return t.db
}

// Check reports any broken invariant of any game.
func (t *Table) Check() error {
	return t.referee.Check(t.Now())
}

// Queued returns how many faces wait to be drawn.
func (t *Table) Queued() int {
	return len(t.queued)
}

func roomNamed(name string) chat.Room {
	return chat.Room{Name: name, Key: parser.Fold(name)}
}

func (t *Table) nextFace(sides int) (int, error) {
	if len(t.queued) == 0 && t.options.Faces != nil {
		return t.options.Faces(sides), nil
	}
	if len(t.queued) == 0 {
		return 0, nil
	}
	next := t.queued[0]
	t.queued = t.queued[1:]
	if next.face > sides {
		return 0, fmt.Errorf("the face %d, queued on line %d, does not fit a d%d", next.face, next.line, sides)
	}
	return next.face, nil
}

// Status says what became of a line.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Refused Status = "refused"
	// Chat is a line that got no reply.
	Chat Status = "chat"
)

// Result is what a chat line or a wait came to.
type Result struct {
	Status  Status
	Draws   []journal.Draw
	Replies []chat.Reply
}

func (t *Table) handle(events ...chat.Event) (Result, error) {
	inputs := make([]referee.Input, len(events))
	for i, event := range events {
		inputs[i] = referee.Input{Network: Network, Event: event}
	}
	outcomes, err := t.referee.Handle(t.Now(), inputs...)
	if err != nil {
		return Result{}, err
	}
	return gather(outcomes), nil
}

func gather(outcomes []referee.Outcome) Result {
	result := Result{Status: Chat}
	for _, outcome := range outcomes {
		result.Draws = append(result.Draws, outcome.Draws...)
		result.Replies = append(result.Replies, outcome.Replies...)
		switch {
		case outcome.Refused:
			result.Status = Refused
		case result.Status == Chat && outcome.Replies != nil:
			result.Status = OK
		}
	}
	return result
}
