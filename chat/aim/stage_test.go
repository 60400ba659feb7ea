package aim

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/internal/testkit/aimtest"
	"rollbot/internal/testkit/chattest"
)

var arena = chat.Room{Name: "Arena", Key: "arena"}

// botSays starts a line of the bot's, as others in their first room get it.
const botSays = "^CHAT_IN:0:Roll Bot:F:"

// stage is a running client in Arena, with Ann Lee, Bob, and Cam, an admin.
type stage struct {
	*chattest.Running
	t             *testing.T
	server        *aimtest.Server
	client        *Client
	ann, bob, cam *aimtest.User
	down          atomic.Bool
}

func usualConfig() Config {
	return Config{
		Server: Server{Host: "aim.test", Port: 9898}, ScreenName: "rollbot", Password: aimtest.Password,
		Rooms: []string{"Arena"}, Exchange: PrivateRooms, Admins: []string{"C AM"}, AdoptRolls: true, Plain: true,
		RoomPace: chat.Pace{Burst: 8, Interval: 2 * time.Second}, PrivatePace: chat.Pace{Burst: 3, Interval: 5 * time.Second},
	}
}

// newStage starts the client with chattest.Run or chattest.Serve.
func newStage(t *testing.T, config Config, start func(testing.TB, chat.Transport) *chattest.Running) *stage {
	t.Helper()
	s := &stage{t: t, server: aimtest.NewServer(t, "Roll Bot", "Ann Lee", "Bob", "Cam", "Online Host"), client: New(config, nil, chattest.Log(t))}
	s.ann, s.bob, s.cam = s.server.SignOn("Ann Lee", "Arena"), s.server.SignOn("Bob", "Arena"), s.server.SignOn("Cam", "Arena")
	s.client.dial = func(context.Context, string, string) (net.Conn, error) {
		if s.down.Load() {
			return nil, errors.New("connection refused")
		}
		return s.server.Connect(), nil
	}
	s.Running = start(t, s.client)
	time.Sleep(time.Second)
	return s
}

// ask says something in the room, and waits for an answer that matches a pattern.
func (s *stage) ask(who *aimtest.User, markup, answer string) {
	s.t.Helper()
	who.Say(markup)
	s.cam.Expect(botSays + ".*" + answer)
}

// startFight leaves Ann Lee awaited, for her roll to hit Bob.
func (s *stage) startFight() {
	s.t.Helper()
	s.ask(s.cam, "//force 9 1", "forces")
	s.ask(s.bob, "//fight Ann Lee", "to accept")
	s.ask(s.ann, "//join", "Round 1")
	s.ask(s.ann, "//attack with Jab", "will attack")
	s.ask(s.bob, "//attack with Jab", "!roll")
}
