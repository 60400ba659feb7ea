// Package play is a table with no server: the daemon's referee and storage,
// driven by the lines of a script or a prompt, with a clock and dice that the
// script can set.
package play

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/internal/referee"
	"rollbot/internal/speech"
	"rollbot/internal/transport"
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
	// Referee's Script, if it has one, gives the dice that were not queued.
	Referee referee.Options
	// DB is the database's path. If it is empty, a throw-away one is used.
	DB string
	// At is where the clock starts and stays. If it is zero, the clock is real.
	At time.Time
	// User speaks, as an operator, until a line names someone.
	User string
	// Folder is where the paths of a script start from.
	Folder string
	// Questions has each result carry those that stand.
	Questions bool
}

// Table is a local table.
type Table struct {
	options Options
	scratch string
	db      *storage.DB
	referee atomic.Pointer[referee.Referee]
	// playing is held by whoever runs the referee: the script, or a visit from a browser.
	playing sync.Mutex
	// visited passes on what the bot said to visits.
	visited chan Result

	// waited is the time.Duration by which the script has moved the clock.
	waited  atomic.Int64
	network string
	room    chat.Room
	// rehearsed are the daemon's tables that the script has gone to.
	rehearsed []place
	speaker   chat.User
	// members are who has spoken where. They stand for a server's roster, which
	// a restart does not clear.
	members map[member]chat.User
	queued  []queuedFace
	script  func(sides int) (int, error)
	line    int
}

type member struct {
	place
	nick string
}

type queuedFace struct {
	face, line int
}

// Open opens a table, and returns what the bot says on finding a fight there.
func Open(options Options) (*Table, Result, error) {
	t := &Table{
		options: options, network: Network, room: roomNamed(firstRoom), speaker: User(options.User),
		members: map[member]chat.User{}, visited: make(chan Result, 64),
	}
	t.speaker.Operator = true
	t.script, t.options.Referee.Script = options.Referee.Script, t.nextFace
	t.options.Referee.Capabilities = Capabilities(options.Questions)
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
	greeting, err := t.comeBack()
	if err != nil {
		return nil, Result{}, errors.Join(err, t.Close())
	}
	return t, gather(greeting), nil
}

// Capabilities returns those of a local table, as referee.Options takes them.
func Capabilities(buttons bool) map[string]transport.Capabilities {
	return map[string]transport.Capabilities{Network: {
		PrivateReplies: true, Buttons: buttons, Length: speech.LineWidth, Summon: summon,
		NoCM:    "Here, a line that starts with <@Nick> is a CM's.",
		NoBoard: "The board is off. Start with rollbot play --web to see it; !status says where things stand.",
	}}
}

// User is who a nick is at a local table.
func User(nick string) chat.User {
	return chat.User{Nick: nick, Identity: "nick:" + parser.Fold(nick)}
}

// summon makes every nick a person in every room, since a script may name
// someone before they speak.
func summon(nick string) (chat.User, bool) {
	return User(nick), !strings.Contains(nick, " ")
}

// comeBack enters the rooms of a database that has lain closed. Their turn clocks
// start afresh, and all that was said in them has been read.
func (t *Table) comeBack() ([]referee.Outcome, error) {
	known, err := t.Referee().Rooms(Network)
	if err != nil {
		return nil, err
	}
	var rooms []chat.Room
	for _, read := range known {
		t.follow(Network, read)
		rooms = append(rooms, read.Room)
	}
	return t.Referee().Enter(t.Now(), Network, rooms...)
}

func (t *Table) follow(network string, event chat.Event) {
	t.Referee().Follow(t.Now(), referee.Input{Network: network, Event: event})
}

func (t *Table) open() (err error) {
	mode := storage.Durable
	if t.scratch != "" {
		mode = storage.Scratch
	}
	t.db, err = storage.Open(t.options.DB, mode)
	t.referee.Store(referee.New(t.db, t.options.Referee))
	return err
}

func (t *Table) restart() error {
	if err := t.db.Reopen(); err != nil {
		return err
	}
	t.referee.Store(referee.New(t.db, t.options.Referee))
	rooms, err := t.Referee().Rooms(Network)
	for _, known := range rooms {
		t.follow(Network, chat.Entered{Room: known.Room})
	}
	for _, rehearsed := range t.rehearsed {
		t.follow(rehearsed.network, chat.Entered{Room: rehearsed.room})
	}
	for member, user := range t.members {
		t.follow(member.network, chat.Present{Room: member.room, User: user})
	}
	return err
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
	t.playing.Lock()
	defer t.playing.Unlock()
	return t.Referee().BoardLink(t.network, t.room)
}

// Referee returns the referee, for its methods that any goroutine may call.
func (t *Table) Referee() *referee.Referee {
	return t.referee.Load()
}

// DB returns the open database.
func (t *Table) DB() *storage.DB {
	return t.db
}

// Check reports any broken invariant of any game.
func (t *Table) Check() error {
	return t.Referee().Check(t.Now())
}

// Queued returns how many faces wait to be drawn.
func (t *Table) Queued() int {
	return len(t.queued)
}

func roomNamed(name string) chat.Room {
	return chat.Room{Name: name, Key: parser.Fold(name)}
}

func (t *Table) nextFace(sides int) (int, error) {
	if len(t.queued) == 0 && t.script != nil {
		return t.script(sides)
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
	Status Status
	// OfDirective is set for the answer to :system, which is no chat line.
	OfDirective bool
	Draws       []journal.Draw
	// Replies are in lines, as a chat room would get them, and Spoken as they came.
	Replies []chat.Reply
	Spoken  []transport.Reply
}

func (t *Table) handle(events ...chat.Event) (Result, error) {
	inputs := make([]referee.Input, len(events))
	for i, event := range events {
		inputs[i] = referee.Input{Network: t.network, Event: event}
	}
	return t.handleInputs(inputs...)
}

func (t *Table) handleInputs(inputs ...referee.Input) (Result, error) {
	outcomes, err := t.Referee().Handle(t.Now(), inputs...)
	if err != nil {
		return Result{}, err
	}
	// With no server there is nobody else to keep waiting.
	answers, err := t.Referee().FinishJobs(t.Now())
	return gather(append(outcomes, answers...)), err
}

func gather(outcomes []referee.Outcome) Result {
	result := Result{Status: Chat}
	for _, outcome := range outcomes {
		result.Draws = append(result.Draws, outcome.Draws...)
		result.Spoken = append(result.Spoken, outcome.Replies...)
		for _, reply := range outcome.Replies {
			result.Replies = slices.AppendSeq(result.Replies, reply.Lines(false))
		}
		switch {
		case outcome.Refused:
			result.Status = Refused
		case result.Status == Chat && outcome.Replies != nil:
			result.Status = OK
		}
	}
	return result
}
