// Package aimtest is a small TOC server for tests, and a user's client. It shares
// no code with chat/aim, and is held to a recording of Open OSCAR Server.
package aimtest

import (
	"context"
	"encoding/csv"
	"io"
	"net"
	"regexp"
	"strings"
	"sync"
	"testing"

	"rollbot/internal/testkit/chattest"
)

// Password is that of every account.
const Password = "hunter22"

const (
	maxCommand   = 2048
	refusal      = "ERROR:913:internal server error"
	rateExceeded = "ERROR:903"
)

// Server has a fixed set of accounts.
type Server struct {
	t        testing.TB
	accounts map[string]string // screen names, by their folded form

	mu     sync.Mutex
	online map[string]*client
	rooms  map[roomKey]*room
	faces  []int
	silent bool
	// exceeded counts the commands that a rate limit has refused.
	exceeded int
}

type client struct {
	name   string
	frames framer
	// out is closed to hang up once all has been written.
	out    chan []byte
	closed bool
	// seats are indexed by the ids that this client was given.
	seats   []*seat
	private limit
}

// NewServer returns a server that knows some screen names.
func NewServer(t testing.TB, names ...string) *Server {
	t.Helper()
	s := &Server{t: t, accounts: map[string]string{}, online: map[string]*client{}, rooms: map[roomKey]*room{}}
	for _, name := range names {
		s.accounts[fold(name)] = name
	}
	return s
}

// Connect returns a connection in memory, which a synctest bubble can wait on.
func (s *Server) Connect() net.Conn {
	ours, theirs := net.Pipe()
	go s.serve(ours)
	return theirs
}

// Listen serves on loopback, and returns the address.
func (s *Server) Listen() string {
	listener := chattest.Listen(s.t)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.serve(conn)
		}
	}()
	return listener.Addr().String()
}

// SetSilent has the server take commands and do nothing, as a dead link does.
func (s *Server) SetSilent(silent bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.silent = silent
}

// Exceeded returns how many commands were refused for coming too fast.
func (s *Server) Exceeded() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.exceeded
}

func (s *Server) serve(conn net.Conn) {
	defer context.AfterFunc(s.t.Context(), func() { _ = conn.Close() })()
	c := &client{out: make(chan []byte, 10_000), private: privateLimit()}
	go func() {
		for data := range c.out {
			_, _ = conn.Write(data) // If this fails, so does the next read.
		}
		_ = conn.Close()
	}()

	opening := make([]byte, len(greeting))
	_, err := io.ReadFull(conn, opening)
	open := err == nil && string(opening) == greeting
	if open {
		c.out <- c.frames.frame(signOnFrame, version)
		kind, payload, err := readFrame(conn)
		open = err == nil && kind == signOnFrame && strings.HasPrefix(payload, version+"\x00\x01")
	}
	for open {
		kind, payload, err := readFrame(conn)
		command, ended := strings.CutSuffix(payload, "\x00")
		open = err == nil && (kind == keepAliveFrame || kind == dataFrame && ended && len(command) <= maxCommand)
		s.mu.Lock()
		if open && kind == dataFrame && !s.silent && !c.closed {
			s.obey(c, arguments(command))
		}
		s.mu.Unlock()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hangUp(c)
}

var escape = regexp.MustCompile(`(?s)\\(.?)`)

// arguments splits a command as the real server does, for which an escaped
// quote before a space ends an argument. Those that are missing are empty.
func arguments(command string) []string {
	reader := csv.NewReader(strings.NewReader(command))
	reader.Comma, reader.LazyQuotes = ' ', true
	args, _ := reader.Read()
	for i := range args {
		args[i] = escape.ReplaceAllString(strings.TrimSpace(args[i]), "$1")
	}
	return append(args, make([]string, 5)...)
}

func (s *Server) obey(c *client, args []string) {
	switch {
	case c.name == "":
		s.signOn(c, args)
	case args[0] == "toc_init_done":
	case args[0] == "toc_get_status":
		if s.withinPrivateLimit(c) {
			c.send("UPDATE_BUDDY:" + s.accounts[fold(args[1])] + ":T:0:0:0: O ")
		}
	case args[0] == "toc_send_im":
		flag := ":F:"
		if args[3] == "auto" {
			flag = ":T:"
		}
		if to := s.online[fold(args[1])]; s.withinPrivateLimit(c) && to != nil {
			to.send("IM_IN:" + c.name + flag + args[2])
		}
	case args[0] == "toc_chat_join":
		s.join(c, args[1], args[2])
	default:
		s.obeyInRoom(c, args)
	}
}

func (s *Server) signOn(c *client, args []string) {
	name := s.accounts[fold(args[3])]
	if args[0] != "toc_signon" || name == "" || args[4] != roast(Password) {
		c.send("ERROR:980")
		s.hangUp(c)
		return
	}
	if earlier := s.online[fold(name)]; earlier != nil {
		s.hangUp(earlier)
	}
	c.name, s.online[fold(name)] = name, c
	c.send("SIGN_ON:TOC1.0")
	c.send("CONFIG:")
	c.send("NICK:" + name)
}

func (s *Server) withinPrivateLimit(c *client) bool {
	refused, cutOff := c.private.spend()
	if refused {
		s.exceeded++
		c.send(rateExceeded)
	}
	if cutOff {
		s.hangUp(c)
	}
	return !refused
}

func (s *Server) hangUp(c *client) {
	if c.closed {
		return
	}
	for _, seat := range c.seats {
		seat.vacate()
	}
	delete(s.online, fold(c.name))
	c.closed = true
	close(c.out)
}

func (c *client) send(message string) {
	if !c.closed {
		c.out <- c.frames.frame(dataFrame, message)
	}
}

func fold(name string) string {
	return strings.ToLower(strings.ReplaceAll(name, " ", ""))
}
