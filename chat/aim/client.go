package aim

import (
	"context"
	"log/slog"
	"net"
	"sync/atomic"

	"rollbot/chat"
	"rollbot/chat/internal/link"
)

// Client is a chat.Transport for one server.
type Client struct {
	config Config
	log    *slog.Logger
	dial   func(ctx context.Context, network, address string) (net.Conn, error)
	memory *memory
	// current is nil between connections. What a session's outboxes still hold
	// when it ends is in the journal, and the referee says it again.
	current atomic.Pointer[session]
}

// memory holds each user as their screen name.
type memory = link.Memory[Config, string]

// New returns a client that is not yet connected. invited are the rooms of
// earlier runs' chat.Invited events.
func New(config Config, invited []string, log *slog.Logger) *Client {
	return &Client{
		config: config, log: log.With("network", config.Network()),
		dial:   (&net.Dialer{Timeout: link.DialTimeout}).DialContext,
		memory: link.NewMemory[Config, string](config, invited),
	}
}

// Network implements chat.Transport.
func (c *Client) Network() string {
	return c.config.Network()
}

// Send implements chat.Transport.
func (c *Client) Send(reply chat.Reply) {
	s := c.current.Load()
	if s == nil {
		return
	}
	outbox := s.public
	if reply.Private {
		outbox = s.private
	}
	for line := range reply.Lines(!c.config.Plain) {
		outbox.Put(line)
	}
}

// Status implements chat.Transport.
func (c *Client) Status() chat.Status {
	if s := c.current.Load(); s != nil {
		return chat.Status{Connected: s.online.Load(), Waiting: s.public.Len() + s.private.Len()}
	}
	return chat.Status{}
}

// Run implements chat.Transport. It reconnects for ever.
func (c *Client) Run(ctx context.Context, post func(chat.Event)) {
	chat.StayConnected(ctx, c.log, c.memory.Report.Noting(func() error {
		conn, err := c.dial(ctx, "tcp", c.config.Server.address())
		if err != nil {
			return err
		}
		s := newSession(c.memory, newWire(conn), post, c.log)
		c.current.Store(s)
		defer c.current.Store(nil)
		return s.run(ctx)
	}))
}
