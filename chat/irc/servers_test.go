package irc

import (
	"context"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"rollbot/chat"
	"rollbot/chat/internal/link"
	"rollbot/internal/testkit/chattest"
)

const zncStatus = ":*status!znc@znc.in PRIVMSG rollbot :"

// bounced is a stage behind ZNC, which has replayed #Arena.
func bounced(t *testing.T) *stage {
	t.Helper()
	s := newStage(t, Config{Pace: usualPace}, chattest.Run)
	s.Expect("^USER ")
	s.Send(":irc.znc.in CAP * LS :echo-message", ":irc.test 001 rollbot :Welcome", ":irc.test 005 rollbot WHOX :are supported")
	s.letIn()
	return s
}

func TestBehindABouncerALineWaitsForItsSpeakersAccount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := bounced(t)
		s.Send(":irc.znc.in CAP rollbot NEW :account-notify")
		s.Expect("^CAP REQ :account-notify$")
		s.Send(":irc.znc.in CAP rollbot ACK :account-notify", from("Ann")+"PRIVMSG #Arena :!roll")
		s.Expect("^WHO #Arena %uhna$")
		s.Send(":irc.test 354 rollbot a h Ann annie", ":irc.test 315 rollbot #Arena :End")
		if got := chattest.Next[chat.Message](s.Running).From; got.Identity != "account:annie" {
			t.Errorf("got %+v", got)
		}
	})
}

func TestABouncersOwnWordIsNoReceipt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := bounced(t)
		s.client.Send(numbered(4, "hit"))
		s.Expect("^ISON rollbot$")
		if early := chattest.During[chat.Delivered](s.Running, 30*time.Second); early != nil {
			t.Errorf("got %v", early)
		}
		s.Send(":irc.test 303 rollbot :rollbot")
		chattest.Next[chat.Delivered](s.Running)
	})
}

func TestABouncerWithNoNetworkIsAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := bounced(t)
		s.Send(zncStatus + "Disconnected from IRC. Reconnecting...")
		chattest.Next[chat.Exited](s.Running)
		s.Send(zncStatus+"roll", ":NickServ!s@services.test PRIVMSG rollbot :help")
		heard := chattest.During[chat.Message](s.Running, 10*time.Minute)
		if got := s.client.Inspect(); heard != nil || s.client.Status().Connected || !strings.Contains(got.LastError, "Disconnected from IRC") {
			t.Errorf("heard %v, and is %+v", heard, got)
		}
		s.Send(zncStatus + "Connected!")
		s.letIn()
		chattest.Next[chat.Entered](s.Running)
		if !s.client.Status().Connected {
			t.Error("it is still not connected")
		}
	})
}

func TestTheServersReasonIsKept(t *testing.T) {
	for _, line := range []string{"ERROR :Closing link: no bots", ":irc.test 465 rollbot :no bots\r\nERROR :Closing link"} {
		synctest.Test(t, func(t *testing.T) {
			s := joined(t, Config{}, "")
			s.Send(line)
			s.Close()
			s.accept()
			if got := s.client.Inspect().LastError; !strings.Contains(got, "no bots") {
				t.Errorf("after %q: %q", line, got)
			}
		})
	}
}

func TestARefusedJoinIsExplainedAndAForwardIsLeft(t *testing.T) {
	for _, refusal := range []string{"480 rollbot #arena", "489 rollbot #arena", "470 rollbot #arena #overflow"} {
		synctest.Test(t, func(t *testing.T) {
			s := newStage(t, Config{}, chattest.Run)
			s.welcome("")
			s.Expect("^JOIN #arena$")
			s.Send(":irc.test " + refusal + " :Not today")
			if strings.HasPrefix(refusal, errForwarded) {
				s.Send(":rollbot!r@h JOIN #overflow")
				s.Expect("^PART #overflow$")
			}
			entered := chattest.During[chat.Entered](s.Running, time.Second)
			if rooms := s.client.Inspect().Rooms; entered != nil || len(rooms) != 1 || !strings.HasPrefix(rooms[0].Trouble, "Not today") {
				t.Errorf("%s: entered %v, and has %+v", refusal, entered, rooms)
			}
		})
	}
}

func TestTLSOnAPlainPortIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, theirs := net.Pipe()
		go func() { _, _ = io.Copy(io.Discard, theirs) }()
		ctx, cancel := context.WithTimeout(t.Context(), link.DialTimeout)
		defer cancel()
		if _, err := handshake(ctx, ours, Config{Server: Server{Host: "irc.test", Port: 6667}}); err == nil || !strings.Contains(err.Error(), "port 6667 does not answer TLS") {
			t.Errorf("got %v", err)
		}
	})
}

func TestMatterbridgeIsReadAndAnEditIsNotRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{Relays: []string{"bridge"}}, "")
		for _, text := range []string{"Dee Lee (discord): !roll", "Dee Lee (discord): !roll 2d6 (edited)", "Eve (slack): Dee Lee (discord): !roll"} {
			s.Send(from("Bridge") + "PRIVMSG #Arena :" + text)
		}
		s.Send(from("Fay/discord")+"PRIVMSG #Arena :!roll (edited)", from("Ann")+"PRIVMSG #Arena :mine (edited)")
		var got []string
		for _, m := range chattest.During[chat.Message](s.Running, time.Second) {
			got = append(got, m.From.Nick+"|"+m.Text)
		}
		if want := []string{"Dee Lee|!roll", "Eve|Dee Lee (discord): !roll", "Ann|mine (edited)"}; !slices.Equal(got, want) {
			t.Errorf("heard %q", got)
		}
	})
}
