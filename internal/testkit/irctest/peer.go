// Package irctest gives tests the other end of an IRC connection: a player's
// client, a scripted server, or a real server on loopback.
package irctest

import (
	"bufio"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"rollbot/internal/testkit/chattest"
)

// Peer is one end of a connection, read and written by the line.
type Peer struct {
	*chattest.Inbox
	t    testing.TB
	conn net.Conn
	// Silent stops the peer from answering PINGs.
	Silent atomic.Bool
}

// NewPeer takes over a connection until the test ends.
func NewPeer(t testing.TB, conn net.Conn) *Peer {
	t.Helper()
	p := &Peer{Inbox: chattest.NewInbox(t), t: t, conn: conn}
	t.Cleanup(p.Close)
	go func() {
		defer p.End()
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			if token, ok := strings.CutPrefix(lines.Text(), "PING "); ok && !p.Silent.Load() {
				_, _ = fmt.Fprintf(conn, "PONG irc.test %s\r\n", token) // If this fails, so does the next read.
			}
			p.Put(lines.Text())
		}
	}()
	return p
}

// Send writes lines.
func (p *Peer) Send(lines ...string) {
	p.t.Helper()
	if lines == nil {
		return
	}
	_, err := fmt.Fprint(p.conn, strings.Join(lines, "\r\n")+"\r\n")
	chattest.Must(p.t, err)
}

// Close hangs up.
func (p *Peer) Close() {
	_ = p.conn.Close()
}

// Dial connects to a server as a player, sends any first lines, and joins a room.
func Dial(t testing.TB, address, nick, room string, first ...string) *Peer {
	t.Helper()
	p := connect(t, address)
	p.Send(first...)
	p.Enter(nick, room)
	return p
}

// Crowd brings Player0, Player1 and so on into a room. They register together,
// since a server may take a second over each.
func Crowd(t testing.TB, address, room string, size int) []*Peer {
	t.Helper()
	crowd := make([]*Peer, size)
	for i := range crowd {
		crowd[i] = connect(t, address)
		crowd[i].introduce(fmt.Sprint("Player", i))
	}
	for _, p := range crowd {
		p.join(room)
	}
	return crowd
}

func connect(t testing.TB, address string) *Peer {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	chattest.Must(t, err)
	return NewPeer(t, conn)
}

// Enter registers with a server, and joins a room.
func (p *Peer) Enter(nick, room string) {
	p.t.Helper()
	p.introduce(nick)
	p.join(room)
}

func (p *Peer) introduce(nick string) {
	p.t.Helper()
	p.Send("NICK "+nick, "USER "+strings.ToLower(nick)+" 0 * :"+nick)
}

func (p *Peer) join(room string) {
	p.t.Helper()
	p.Expect(`^\S+ 001 `)
	p.Send("JOIN " + room)
	p.Expect(`^\S+ 366 `)
}
