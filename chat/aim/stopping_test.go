package aim

import (
	"context"
	"net"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"rollbot/chat"
	"rollbot/internal/testkit/aimtest"
	"rollbot/internal/testkit/chattest"
)

// stalling is a connection whose writes, once stalled, go to a pipe that nobody reads.
type stalling struct {
	net.Conn
	unread  net.Conn
	stalled atomic.Bool
}

func (c *stalling) Write(data []byte) (int, error) {
	if c.stalled.Load() {
		return c.unread.Write(data)
	}
	return c.Conn.Write(data)
}

func (c *stalling) SetWriteDeadline(at time.Time) error {
	return c.unread.SetWriteDeadline(at)
}

func (c *stalling) Close() error {
	_ = c.unread.Close()
	return c.Conn.Close()
}

func TestStopDoesNotWaitForAServerThatDoesNotRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := &stalling{Conn: aimtest.NewServer(t, "Roll Bot").Connect()}
		conn.unread, _ = net.Pipe()
		client := New(usualConfig(), nil, chattest.Log(t))
		client.dial = func(context.Context, string, string) (net.Conn, error) { return conn, nil }
		running := chattest.Run(t, client)
		chattest.Next[chat.Entered](running)

		conn.stalled.Store(true)
		client.Send(chat.Reply{To: "Arena", Text: "stuck"})
		time.Sleep(time.Second)
		began := time.Now()
		running.Stop()
		if took := time.Since(began); took > 4*time.Second {
			t.Errorf("stopping took %s", took)
		}
	})
}
