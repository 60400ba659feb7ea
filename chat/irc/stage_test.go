package irc

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"rollbot/chat"
	"rollbot/internal/testkit/chattest"
	"rollbot/internal/testkit/irctest"
)

var (
	arena     = chat.Room{Name: "#Arena", Key: "#arena"}
	usualPace = chat.Pace{Burst: 4, Interval: 1200 * time.Millisecond}
)

// stage is a running client whose server the test plays. It is all in memory,
// so that in a synctest bubble an outage takes no time.
type stage struct {
	*irctest.Peer
	*chattest.Running
	t      *testing.T
	client *Client
	calls  chan net.Conn
	// down refuses connections, and refused counts them.
	down    atomic.Bool
	refused atomic.Int32
}

// newStage starts the client with chattest.Run or chattest.Serve.
func newStage(t *testing.T, config Config, start func(testing.TB, chat.Transport) *chattest.Running) *stage {
	t.Helper()
	config.Server, config.Nick = Server{Host: "irc.test", Port: 6667}, "rollbot"
	if config.Rooms == nil {
		config.Rooms = []Channel{{Name: "#arena"}}
	}
	s := &stage{t: t, client: New(config, nil, chattest.Log(t)), calls: make(chan net.Conn)}
	s.client.dial = func(ctx context.Context, _ Config) (net.Conn, error) {
		if s.down.Load() {
			s.refused.Add(1)
			return nil, errors.New("connection refused")
		}
		ours, theirs := net.Pipe()
		select {
		case s.calls <- theirs:
			return ours, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	s.Running = start(t, s.client)
	s.accept()
	return s
}

func (s *stage) accept() {
	s.t.Helper()
	select {
	case conn := <-s.calls:
		s.Peer = irctest.NewPeer(s.t, conn)
	case <-time.After(2 * time.Minute):
		s.t.Fatal("the bot did not connect")
	}
}

// joined returns a stage on which the bot is in #Arena with Cam, an operator, and Ann.
func joined(t *testing.T, config Config, caps string) *stage {
	t.Helper()
	s := newStage(t, config, chattest.Run)
	s.welcome(caps)
	s.letIn()
	chattest.Next[chat.Entered](s.Running)
	return s
}

// refereed is joined, with a referee to take the events.
func refereed(t *testing.T, config Config, caps string) *stage {
	t.Helper()
	config.Pace, config.Plain = usualPace, true
	s := newStage(t, config, chattest.Serve)
	s.welcome(caps)
	s.letIn()
	return s
}

func (s *stage) offer(caps string) {
	s.t.Helper()
	s.Expect("^CAP LS 302$")
	s.Expect("^USER ")
	s.Send("CAP * LS :sts " + caps)
	if caps != "" {
		s.Send("CAP * ACK :" + s.Expect("^CAP REQ :(.*)")[1])
	}
}

func (s *stage) welcome(caps string) {
	s.t.Helper()
	s.offer(caps)
	s.Expect("^CAP END$")
	s.Send(":irc.test 001 rollbot :Welcome", ":irc.test 005 rollbot CASEMAPPING=ascii PREFIX=(qohv)~@%+ CHANMODES=b,k,l,nt :are supported")
}

func (s *stage) letIn() {
	s.t.Helper()
	s.Expect("^JOIN #arena$")
	s.Send(":rollbot!~rollbot@bot.test JOIN #Arena", ":irc.test 353 rollbot = #Arena :@Cam Ann rollbot", ":irc.test 366 rollbot #Arena :End")
	synctest.Wait() // A line for a room that is not yet entered would be dropped.
}

func (s *stage) speaker(line string) chat.User {
	s.t.Helper()
	s.Send(line)
	return chattest.Next[chat.Message](s.Running).From
}

// from returns the start of a line from someone whose user name is their initial.
func from(nick string) string {
	return ":" + nick + "!" + strings.ToLower(nick[:1]) + "@h "
}

// ask says something in #Arena, and waits for an answer there that matches a pattern.
func (s *stage) ask(nick, text, answer string) {
	s.t.Helper()
	s.Send(from(nick) + "PRIVMSG #Arena :" + text)
	s.Expect("^PRIVMSG #Arena :.*" + answer)
}

// startFight leaves Ann awaited, for her roll to hit Bob.
func (s *stage) startFight() {
	s.t.Helper()
	s.Send(from("Bob") + "JOIN #Arena")
	s.ask("Cam", "!force 1 9 5 4", "forces")
	s.ask("Ann", "!fight Bob", "to accept")
	s.ask("Bob", "!join", "Round 1")
	s.ask("Ann", "!attack with Jab", "Ann will attack")
	s.ask("Bob", "!attack with Jab", "Ann: !roll")
	time.Sleep(10 * time.Second) // The pace recovers, and the receipts come in.
}
