// Package referee is the loop that runs every table. It takes what happens in
// chat, runs it in one transaction, and only then returns what to say. It knows
// no game and no network by name. command.go has the way of a command.
package referee

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"rollbot/chat"
	"rollbot/internal/commands"
	"rollbot/internal/contract"
	"rollbot/internal/delivery"
	"rollbot/internal/jobs"
	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/internal/table"
	"rollbot/internal/transport"
	"rollbot/rounds"
	"rollbot/storage"
)

// Options configure a Referee.
type Options struct {
	// Games are those that a table can run. The first is the default.
	Games []*rounds.Game
	// Systems reads the files of the tables' own games. Any goroutine may call it.
	Systems contract.Systems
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
	// Capabilities are those of the networks whose events are given to Handle. Serve asks its transports.
	Capabilities map[string]transport.Capabilities
	// NoCache has every command decode its state, which must change nothing.
	NoCache bool
	// Script, if set, is asked for each face before the stream is. It returns 0
	// when it has none. An error abandons the transaction.
	Script func(sides int) (int, error)
	// Whois, if set, returns what a network shows of someone. It must not block.
	Whois func(network, nick string) (chat.Origin, bool)
	// Publish, if set, is told of each table that a commit has changed. It must not block.
	Publish func(delivery.News)
	// Observe, if set, is told how each transaction went.
	Observe func(events int, wrote bool, took time.Duration, err error)
	Log     *slog.Logger
}

// Referee runs every table in one database. It is not safe for concurrent use.
type Referee struct {
	options Options
	site    *table.Site
	catalog *commands.Catalog
	queue   chan Input
	visits  chan Input
	errands chan errand

	// What follows is all that is not in the database.
	memory   *table.Memory
	patience people.Patience
	// receipts and renames wait to be saved.
	receipts delivery.Receipts
	renames  []rename
	// receiptsSaved is when receipts were last saved.
	receiptsSaved time.Time
	// started are the jobs whose commands have been saved, and that nobody runs yet.
	started []*jobs.Job
	// lastLook is the time at which the clock was last looked at, or zero.
	lastLook time.Time
	// stored is how many bytes the last transaction wrote.
	stored int
}

type rename struct {
	network string
	chat.Renamed
}

// New returns a referee for a database.
func New(db *storage.DB, options Options) *Referee {
	site := &table.Site{
		DB: db, Games: options.Games, Systems: options.Systems, Packs: options.Packs, WebURL: options.WebURL,
		Script: options.Script, Whois: options.Whois, Log: cmp.Or(options.Log, slog.Default()),
	}
	site.Rules.Store(&options.Rules)
	memory := table.NewMemory(!options.NoCache)
	for network, capabilities := range options.Capabilities {
		memory.Presence.Declare(network, capabilities)
	}
	if options.Throttle {
		memory.Quotas = &people.Quotas{}
	}
	return &Referee{
		options: options, site: site, catalog: commands.NewCatalog(options.Prefixes...),
		queue: make(chan Input, queueSize), visits: make(chan Input, maxBatch), errands: make(chan errand),
		memory: memory, receipts: delivery.Receipts{},
	}
}

// Declare adds to Options.Capabilities.
func (r *Referee) Declare(network string, capabilities transport.Capabilities) {
	r.memory.Presence.Declare(network, capabilities)
}

// Input is an event on a named network.
type Input struct {
	Network string
	Event   chat.Event
	// done is set in place of Event when slow work comes back.
	done *jobs.Job
	// visit is set in place of both for what is done from a browser.
	visit *visit
}

// Outcome is what came of an input or a deadline that had anything to say.
type Outcome struct {
	Network string
	Refused bool
	// Draws are given only where there is a Script.
	Draws   []journal.Draw
	Replies []transport.Reply
}

// Handle fires the deadlines that are due, runs the inputs in order, and
// commits, as a rule once. If it returns an error, the outcomes tell people
// what was not saved.
func (r *Referee) Handle(now time.Time, inputs ...Input) ([]Outcome, error) {
	outcomes, inputs, first := r.handleSome(now, inputs)
	for len(inputs) > 0 {
		more, rest, err := r.handleSome(now, inputs)
		outcomes, inputs, first = append(outcomes, more...), rest, cmp.Or(first, err)
	}
	return outcomes, first
}

// Follow keeps track of who is where, and what they have heard. Handle does that too.
func (r *Referee) Follow(now time.Time, in Input) (changed []people.RoomID, arrived bool) {
	if in.done != nil {
		delete(r.memory.Busy, in.done.Asker)
	}
	switch event := in.Event.(type) {
	case chat.Renamed:
		r.renames = append(r.renames, rename{in.Network, event})
	case chat.Delivered:
		r.receipts.Note(in.Network, event)
	}
	return r.memory.Presence.Follow(in.Network, in.Event, now)
}

// FinishJobs runs the slow work that has been asked for, and waits for it. Serve
// does that on other goroutines.
func (r *Referee) FinishJobs(now time.Time) ([]Outcome, error) {
	var inputs []Input
	for _, job := range r.takeJobs() {
		job.Run(context.Background())
		inputs = append(inputs, Input{done: job})
	}
	if inputs == nil {
		return nil, nil
	}
	return r.Handle(now, inputs...)
}

func (r *Referee) takeJobs() []*jobs.Job {
	started := r.started
	r.started = nil
	return started
}
