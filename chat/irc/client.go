package irc

import (
	"context"
	"log/slog"
	"net"
	"sync/atomic"

	"rollbot/chat"
	"rollbot/chat/internal/link"
)

// Client is a chat.Transport for one network.
type Client struct {
	config Config
	log    *slog.Logger
	dial   func(context.Context, Config) (net.Conn, error)
	memory *memory
	// outbox belongs to the current connection. What it still holds when that
	// ends is in the journal, and the referee says it again.
	outbox atomic.Pointer[chat.Outbox]
}

// memory is what one connection leaves to the next.
type memory struct {
	*link.Memory[Config, user]
	joins []*join
	// heard holds the ids of the latest messages.
	heard chat.Sightings[struct{}]
	// plainRooms refuse formatting. They are by folded name.
	plainRooms map[string]bool
	// lastMasks holds the mask that each identity last had, for bans.
	lastMasks map[string]string

	// caseMapping is how the names of the Sightings are folded.
	caseMapping atomic.Value
	// welcomed is set while the bot is on the network, for other goroutines.
	welcomed atomic.Bool
}

// New returns a client that is not yet connected. invited are the rooms of
// earlier runs' chat.Invited events.
func New(config Config, invited []string, log *slog.Logger) *Client {
	return &Client{
		config: config, log: log.With("network", config.Network()), dial: dial,
		memory: &memory{
			Memory: link.NewMemory[Config, user](config, invited),
			joins:  plannedJoins(config, invited), plainRooms: map[string]bool{},
		},
	}
}

// Network implements chat.Transport.
func (c *Client) Network() string {
	return c.config.Network()
}

// Send implements chat.Transport.
func (c *Client) Send(reply chat.Reply) {
	if outbox := c.outbox.Load(); outbox != nil {
		for line := range reply.Lines(!c.config.Plain) {
			outbox.Put(line)
		}
	}
}

// Status implements chat.Transport.
func (c *Client) Status() chat.Status {
	if outbox := c.outbox.Load(); outbox != nil {
		return chat.Status{Connected: c.memory.welcomed.Load(), Waiting: outbox.Len()}
	}
	return chat.Status{}
}

// Run implements chat.Transport. It reconnects for ever.
func (c *Client) Run(ctx context.Context, post func(chat.Event)) {
	if !c.config.Server.TLS && (c.config.Password != "" || c.config.SASL.Password != "") {
		c.log.Warn("the password is sent unencrypted; use ircs:// if the server has TLS")
	}
	chat.StayConnected(ctx, c.log, c.memory.Report.Noting(func() error { return c.connect(ctx, post) }))
}

// connect returns when the connection has ended.
func (c *Client) connect(ctx context.Context, post func(chat.Event)) error {
	conn, err := c.dial(ctx, c.config)
	if err != nil {
		return err
	}
	s := newSession(c.memory, newWire(conn), post, c.log)
	c.outbox.Store(s.outbox)
	defer c.outbox.Store(nil)
	defer c.memory.welcomed.Store(false)
	return s.run(ctx)
}
