package irc

import (
	"context"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"rollbot/chat"
)

const (
	firstRetry   = time.Second
	longestRetry = 30 * time.Second
	// A connection that lasts this long resets the back-off.
	stableAfter = time.Minute
)

// Client is a chat.Transport for one network.
type Client struct {
	config Config
	log    *slog.Logger
	// outbox belongs to the current connection. What it still holds when that
	// ends is in the journal, and the referee says it again.
	outbox atomic.Pointer[chat.Outbox]
}

// New returns a client that is not yet connected.
func New(config Config, log *slog.Logger) *Client {
	return &Client{config: config, log: log.With("network", config.Network())}
}

// Network implements chat.Transport.
func (c *Client) Network() string {
	return c.config.Network()
}

// Send implements chat.Transport.
func (c *Client) Send(reply chat.Reply) {
	if c.config.Plain {
		reply.Text = strings.ReplaceAll(reply.Text, chat.Bold, "")
	}
	if outbox := c.outbox.Load(); outbox != nil {
		outbox.Put(reply)
	}
}

// Run implements chat.Transport. It reconnects for ever.
func (c *Client) Run(ctx context.Context, post func(chat.Event)) {
	for delay := firstRetry; ; delay = min(2*delay, longestRetry) {
		started := time.Now()
		err := c.connect(ctx, post)
		if ctx.Err() != nil {
			return
		}
		if time.Since(started) > stableAfter {
			delay = firstRetry
		}
		c.log.Warn("not connected", "server", c.config.Server.address(), "error", err, "retry_in", delay)
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
	}
}

func (c *Client) connect(ctx context.Context, post func(chat.Event)) error {
	wire, err := dial(ctx, c.config)
	if err != nil {
		return err
	}
	s := newSession(c.config, wire, post, c.log)
	c.outbox.Store(s.outbox)
	defer c.outbox.Store(nil)
	return s.run(ctx)
}
