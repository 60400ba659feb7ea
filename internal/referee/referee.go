// Package referee takes what happens in chat, runs it against the games in one
// transaction, and returns what to say. It owns identity, rights, undo, help
// and the commands that every table has, and knows no game by name.
package referee

import (
	"cmp"
	"errors"
	"log/slog"
	"slices"
	"time"

	"rollbot/chat"
	"rollbot/internal/budget"
	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// Options configure a Referee.
type Options struct {
	// Games are those that a table can run. The first is the default.
	Games []*rounds.Game
	// Prefixes start a command. There must be at least one.
	Prefixes []string
	// Rules are normalized house rules for the tables that set none.
	Rules map[string]string
	// Packs is the folder of packs for //load, if there is one.
	Packs string
	// WebURL is where the boards and recap pages are served, if they are.
	WebURL string
	// Throttle turns on each person's rates and quotas.
	Throttle bool
	// Local is for a table with no server: every nick is a person in every
	// room, and the bot is never away.
	Local bool
	// Script, if set, is asked for each face before the stream is. It returns 0
	// when it has none. An error abandons the transaction.
	Script func(sides int) (int, error)
	// Observe, if set, is told how each transaction went.
	Observe func(events int, wrote bool, took time.Duration, err error)
	Log     *slog.Logger
}

// Referee runs every table in one database. It is not safe for concurrent use.
type Referee struct {
	options  Options
	db       *storage.DB
	commands *catalog
	rules    []*rounds.Rule
	queue    chan Input

	// What follows is all that is not in the database.
	rooms    map[roomID]*room
	quotas   people.Quotas
	patience people.Patience
	// stored is how many bytes the last transaction wrote.
	stored int
	marks  map[storage.TableID]streamMark
	// delivered and renames wait to be saved.
	delivered map[roomID]uint64
	renames   []rename
	// busy holds the askers whose slow work is not done, and started that work.
	busy    map[asker]bool
	started []*job
}

// New returns a referee for a database.
func New(db *storage.DB, options Options) *Referee {
	if options.Log == nil {
		options.Log = slog.Default()
	}
	return &Referee{
		options: options, db: db, queue: make(chan Input, queueSize),
		commands: newCatalog(options.Games), rules: Rules(options.Games),
		rooms: map[roomID]*room{}, delivered: map[roomID]uint64{}, busy: map[asker]bool{},
		marks: map[storage.TableID]streamMark{},
	}
}

// Input is an event on a named network.
type Input struct {
	Network string
	Event   chat.Event
	// done is set in place of Event when slow work comes back.
	done *job
}

// Outcome is what came of an input or a deadline that had anything to say.
type Outcome struct {
	Network string
	Refused bool
	// Draws are given only where there is a Script.
	Draws   []journal.Draw
	Replies []chat.Reply
}

// batch is the work of one transaction.
type batch struct {
	*Referee
	tx       *storage.Tx
	now      time.Time
	outcomes []Outcome
	// commanded are the messages that will have to be retracted if the commit fails.
	commanded []Input
	jobs      []*job
	wrote     bool
	budgets   []*budget.Line
	work      budget.Work
	// err, once set, abandons the transaction.
	err error
}

// maxBatchWork bounds the memory of one transaction, and how long its first
// command waits for its reply.
const maxBatchWork = 2_000_000

// Handle fires the deadlines that are due, runs the inputs in order, and
// commits, as a rule once. If it returns an error, the outcomes tell people
// what was not saved.
func (r *Referee) Handle(now time.Time, inputs ...Input) ([]Outcome, error) {
	var all []Outcome
	var first error
	for {
		outcomes, rest, err := r.handleSome(now, inputs)
		all, inputs, first = append(all, outcomes...), rest, cmp.Or(first, err)
		if len(inputs) == 0 {
			return all, first
		}
	}
}

func (b *batch) isFull() bool {
	for _, line := range b.budgets {
		b.work += line.Work()
	}
	b.budgets = b.budgets[:0]
	return b.work > maxBatchWork
}

// handleSome runs one transaction, and returns the inputs that it had no room for.
func (r *Referee) handleSome(now time.Time, inputs []Input) (outcomes []Outcome, rest []Input, err error) {
	b := &batch{Referee: r, now: now.UTC()}
	handled, began := 0, time.Now()
	err = r.db.Update(func(tx *storage.Tx) error {
		b.tx = tx
		for _, rename := range r.renames {
			b.saveRename(rename)
		}
		b.fireDeadlines()
		for ; handled < len(inputs) && b.err == nil && (handled == 0 || !b.isFull()); handled++ {
			b.handle(inputs[handled])
		}
		// A shortened house rule can make a deadline due at once.
		b.fireDeadlines()
		if b.wrote || len(inputs) == 0 {
			b.saveDelivered()
		}
		r.stored = tx.Written()
		return b.err
	})
	if r.options.Observe != nil {
		r.options.Observe(handled, b.wrote, time.Since(began), err)
	}
	unconfirmed := errors.Is(err, storage.ErrUnconfirmed)
	if err != nil && !unconfirmed {
		return b.tellSenders(inputs[handled:], b.notSaved()), nil, err
	}
	if unconfirmed {
		// The file holds it, so it did happen.
		warnings := b.tellSenders(nil, "That counts, but the disk did not confirm it, so a power cut could lose it. Tell whoever runs the bot.")
		b.outcomes = append(b.outcomes, warnings...)
	}
	r.renames = nil
	if b.wrote || len(inputs) == 0 {
		clear(r.delivered)
	}
	for _, job := range b.jobs {
		r.busy[job.asker] = true
	}
	r.started = append(r.started, b.jobs...)
	if !r.options.Local {
		return b.outcomes, inputs[handled:], err
	}
	// With no server there is nobody else to keep waiting.
	answers, jobErr := r.finishJobs(now)
	return append(b.outcomes, answers...), inputs[handled:], cmp.Or(err, jobErr)
}

func (b *batch) handle(in Input) {
	arrived := b.isArrival(in)
	b.Follow(in)
	if in.done != nil {
		b.answer(in.done)
	}
	switch event := in.Event.(type) {
	case chat.Message:
		b.hear(in.Network, event)
	case chat.Rolled:
		b.hearHostRoll(in.Network, event)
	case chat.Entered:
		b.rooms[roomID{in.Network, event.Room.Key}].entered = b.now
		b.comeBack(roomID{in.Network, event.Room.Key})
	case chat.Present:
		b.at(in.Network, event.Room, event.User).see(arrived)
	case chat.Renamed:
		b.saveRename(rename{in.Network, event})
	case chat.Invited:
		b.saveInvitation(in.Network, event)
	}
}

func (b *batch) notSaved() string {
	if b.db.CheckPath() != nil {
		return "That was not saved, so it did not happen. My database is gone from its place; tell whoever runs the bot."
	}
	return "That was not saved, so it did not happen. Try again in a moment, or tell whoever runs the bot."
}

// tellSenders tells the senders of a batch's commands how its commit failed.
// The inputs that were not reached still change who is where.
func (b *batch) tellSenders(unreached []Input, text string) []Outcome {
	for _, in := range unreached {
		b.Follow(in)
		if message, ok := in.Event.(chat.Message); ok && b.parse(message).Summons != 0 {
			b.commanded = append(b.commanded, in)
		}
	}
	var outcomes []Outcome
	for _, in := range b.commanded {
		message := in.Event.(chat.Message)
		if answer, _ := b.patience.Refuse(people.Speaker{Network: in.Network, Nick: message.From.Nick}); !answer && !b.startsWithPrefix(parser.Clean(message.Text)) {
			continue
		}
		reply := chat.Reply{To: message.Room.Name, Text: harmless(message.From.Nick + ": " + text)}
		if message.Room == (chat.Room{}) {
			reply.To, reply.Private = message.From.Nick, true
		}
		outcomes = append(outcomes, Outcome{Network: in.Network, Refused: true, Replies: []chat.Reply{reply}})
	}
	return outcomes
}

func (b *batch) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (r *Referee) game(name string) *rounds.Game {
	if i := slices.IndexFunc(r.options.Games, func(g *rounds.Game) bool { return g.Name == name }); i >= 0 {
		return r.options.Games[i]
	}
	return nil
}
