// Package discord is the bot's presence on Discord. docs/discord.md says what people get.
//
// One goroutine reads the gateway, and never waits for anything else. All that may wait, such as
// a request or the referee's queue, runs in lanes, of which each channel has its own.
package discord

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"rollbot/chat"
	"rollbot/chat/internal/link"
	"rollbot/internal/cache"
	"rollbot/internal/speech"
	"rollbot/internal/transport"
)

// Config is what a bot needs.
type Config struct {
	// Name is the network's, under which tables and people are stored.
	Name  string
	Token chat.Secret
	// API is the base URL, with its version.
	API string
	// Admins are the ids of those who are CMs everywhere, and CMRoles the names or ids of roles that make one.
	Admins, CMRoles []string
	// Servers are the ids of those to serve. With none, it is all.
	Servers []string
}

// timing holds the waits that tests cannot sit out.
type timing struct {
	// identify is the least time between two new sessions.
	identify time.Duration
	// outage is how long the gateway may be gone before the tables' clocks stop.
	outage time.Duration
	// silence is how long a slash command waits for a reply that may never come.
	silence time.Duration
	// settle is when the first round of checks is made, and recheck how often after that.
	settle, recheck time.Duration
}

type client struct {
	config atomic.Pointer[Config]
	log    *slog.Logger
	timing timing
	api    *api
	desk   transport.Desk
	report chat.Report

	servers servers
	rooms   rooms
	waiting waiting
	outbox  outbox
	// hearing has a lane for each channel's lines and presses.
	hearing lanes

	connected atomic.Bool
	// deaf is set once Discord has refused to show what is typed.
	deaf atomic.Bool
	// giveUp ends Run, for a cause that no retry would mend.
	giveUp context.CancelCauseFunc
}

// New returns a transport that is not yet connected.
func New(config Config, log *slog.Logger) transport.Transport {
	c := &client{
		log:    log.With("network", config.Name),
		timing: timing{identify: 5 * time.Second, outage: 10 * time.Second, silence: 15 * time.Second, settle: 5 * time.Second, recheck: 5 * time.Minute},
		rooms:  rooms{stale: make(chan struct{}, 1)},
	}
	c.config.Store(&config)
	c.api = newAPI(config, func() { c.giveUp(errWrongToken) })
	return c
}

func (c *client) Network() string             { return c.config.Load().Name }
func (c *client) UseDesk(desk transport.Desk) { c.desk = desk }

// Reconfigure applies Admins, CMRoles and Servers.
func (c *client) Reconfigure(next Config) {
	config := *c.config.Load()
	config.Admins, config.CMRoles, config.Servers = next.Admins, next.CMRoles, next.Servers
	c.config.Store(&config)
	c.rooms.rightsChanged.Store(true)
	c.rooms.touch()
}

func (c *client) Capabilities() transport.Capabilities {
	const forMarks = 200
	return transport.Capabilities{
		PrivateReplies: true, Buttons: true, Threads: true, Mention: mention,
		Length: speech.DiscordMessage - forMarks, FileBytes: 10 << 20,
		NoCM:    "I have not seen a CM here yet. Whoever may manage messages in this channel is one, once they speak.",
		NoBoard: transport.ChatServer.NoBoard,
	}
}

func mention(id string) string {
	return "<@" + id + ">"
}

var errWrongToken = errors.New("the token was refused; make a new one on the Bot page of Discord's developer portal, and restart")

func (c *client) Run(ctx context.Context, post func(chat.Event)) {
	listening, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	c.giveUp, c.rooms.post = giveUp, post
	// Requests outlast ctx, so that the last replies still go out.
	asking, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer hangUp()
	c.hearing.open(asking)
	c.outbox.open(asking)

	var keeping sync.WaitGroup
	keeping.Go(func() { c.keepRooms(listening) })
	g := &gateway{client: c, heard: cache.New[string, bool](2000)}
	chat.StayConnected(listening, c.log, c.report.Noting(func() error { return g.connect(listening) }))
	if ctx.Err() == nil {
		c.fail("gave up", context.Cause(listening))
		c.rooms.offline.Store(true)
		c.reconcile()
	}
	keeping.Wait()
	defer time.AfterFunc(link.HangUpLimit, hangUp).Stop()
	c.hearing.close()
	c.outbox.close()
}

// fail tells the operator of something that went wrong.
func (c *client) fail(what string, err error) {
	c.log.Error(what, "error", err)
	c.report.Fail(err.Error())
}

func (c *client) Status() chat.Status {
	return chat.Status{Connected: c.connected.Load(), Waiting: c.outbox.length()}
}

const deafNote = "The Message Content intent is off, so only slash commands, buttons and lines that mention the bot work. " +
	"Switch it on at the Bot page of Discord's developer portal, and restart."

func (c *client) Inspect() chat.Inspection {
	found := c.report.Inspect(nil, false)
	self, application := c.servers.identity()
	if found.Nick = self.Username; application != "" {
		found.Notes = []string{"To add it to a server: " + invitation(application)}
	}
	if c.deaf.Load() {
		found.Notes = append(found.Notes, deafNote)
	}
	found.Rooms = c.servers.states(c.config.Load())
	return found
}

func (c *client) Whois(handle string) (chat.Origin, bool) {
	origin := chat.Origin{AdminEntry: strings.Trim(handle, "<@>")}
	if slices.Contains(c.config.Load().Admins, origin.AdminEntry) {
		origin.Admin = origin.AdminEntry
	}
	return origin, true
}

// botNick is what a line that is addressed to the bot starts with.
func (c *client) botNick() string {
	self, _ := c.servers.identity()
	return cmp.Or(cleanName(self.Username), "rollbot")
}

// pause reports false if ctx ends first.
func pause(ctx context.Context, wait time.Duration) bool {
	if wait > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	return ctx.Err() == nil
}
