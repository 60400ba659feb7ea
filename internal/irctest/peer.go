// Package irctest gives tests the other end of an IRC connection: a player's
// client, a scripted server, or a real server on loopback.
package irctest

import (
	"bufio"
	"fmt"
	"net"
	"regexp"
	"strings"
	"testing"
	"time"
)

// Patience is how long a test waits for something that should happen.
const Patience = 45 * time.Second

// Peer is one end of a connection, read and written by the line.
type Peer struct {
	t      testing.TB
	conn   net.Conn
	reader *bufio.Reader
	// Silent stops the peer from answering PINGs.
	Silent bool
}

func newPeer(t testing.TB, conn net.Conn) *Peer {
	t.Helper()
	t.Cleanup(func() { _ = conn.Close() })
	return &Peer{t: t, conn: conn, reader: bufio.NewReader(conn)}
}

// Send writes lines.
func (p *Peer) Send(lines ...string) {
	p.t.Helper()
	if _, err := fmt.Fprint(p.conn, strings.Join(lines, "\r\n")+"\r\n"); err != nil {
		p.t.Fatal(err)
	}
}

// Next returns the next line, having answered it if it is a PING.
func (p *Peer) Next() string {
	p.t.Helper()
	line, err := p.next(time.Now().Add(Patience))
	if err != nil {
		p.t.Fatal(err)
	}
	return line
}

func (p *Peer) next(deadline time.Time) (string, error) {
	if err := p.conn.SetReadDeadline(deadline); err != nil {
		return "", err
	}
	line, err := p.reader.ReadString('\n')
	line = strings.TrimRight(line, "\r\n")
	if token, ok := strings.CutPrefix(line, "PING "); ok && !p.Silent {
		p.Send(":irc.test PONG irc.test " + token)
	}
	return line, err
}

// Expect reads up to a line that matches a pattern, and returns its groups.
func (p *Peer) Expect(pattern string) []string {
	p.t.Helper()
	groups, _ := p.Until(pattern)
	return groups
}

// Until is Expect, and also returns the lines that came first.
func (p *Peer) Until(pattern string) (groups, before []string) {
	p.t.Helper()
	wanted, deadline := regexp.MustCompile(pattern), time.Now().Add(Patience)
	for {
		line, err := p.next(deadline)
		if err != nil {
			p.t.Fatalf("waiting for %s: %v, after:\n%s", pattern, err, strings.Join(before, "\n"))
		}
		if groups := wanted.FindStringSubmatch(line); groups != nil {
			return groups, before
		}
		before = append(before, line)
	}
}

// Close hangs up.
func (p *Peer) Close() {
	_ = p.conn.Close()
}

// Dial connects to a server as a player, and joins a room.
func Dial(t testing.TB, address, nick, room string) *Peer {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	p := newPeer(t, conn)
	p.Send("NICK "+nick, "USER "+strings.ToLower(nick)+" 0 * :"+nick)
	p.Expect(`^\S+ 001 `)
	p.Send("JOIN " + room)
	p.Expect(`^\S+ 366 `)
	return p
}

// Listen returns a listener on a free loopback port.
func Listen(t testing.TB) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// Accept waits for a client, so that the test can play its server.
func Accept(t testing.TB, listener net.Listener) *Peer {
	t.Helper()
	giveUp := time.AfterFunc(Patience, func() { _ = listener.Close() })
	defer giveUp.Stop()
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	return newPeer(t, conn)
}
