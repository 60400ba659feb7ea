package irc

import (
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"rollbot/chat"
	"rollbot/internal/testkit/chattest"
)

func TestReconfiguringNeedsNoReconnectAndOutlastsOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{Invitations: chat.ByAnyone}, "")
		s.Send(from("Ann") + "INVITE rollbot #side")
		s.Expect("^JOIN #side$")
		s.Send(":rollbot!r@h JOIN #side", from("Ann")+"JOIN #side")
		chattest.During[chat.Present](s.Running, time.Second)

		s.client.Reconfigure(Config{Nick: "ignored", Rooms: []Channel{{Name: "#new", Key: "key"}}, Admins: []string{"*!a@h"}})
		s.Expect("^PART #Arena$")
		s.Expect("^JOIN #new key$")
		if got := chattest.Next[chat.Present](s.Running).User; got.Nick != "Ann" || !got.Operator {
			t.Errorf("announced %+v", got)
		}
		if got, _ := s.client.Whois("ANN"); got != (chat.Origin{AdminEntry: "Ann!a@h", Admin: "*!a@h"}) {
			t.Errorf("Ann is %+v", got)
		}
		if got, want := s.client.Inspect(), []chat.RoomState{{Name: "#side"}, {Name: "#new", Trouble: "not joined yet"}}; got.Nick != "rollbot" || !slices.Equal(got.Rooms, want) {
			t.Errorf("got %+v", got)
		}

		s.Close()
		s.accept()
		s.welcome("")
		s.Expect("^JOIN #new,#side key$")
	})
}

// logged returns a stage in #Arena, and all that it logs.
func logged(t *testing.T, config Config) (*stage, *chattest.Inbox) {
	t.Helper()
	log := chattest.NewInbox(t)
	s := newStage(t, config, func(tb testing.TB, transport chat.Transport) *chattest.Running {
		tb.Helper()
		transport.(*Client).log = slog.New(slog.NewTextHandler(lineWriter{log}, &slog.HandlerOptions{Level: slog.LevelDebug}))
		return chattest.Run(tb, transport)
	})
	s.welcome("")
	s.letIn()
	return s, log
}

type lineWriter struct{ *chattest.Inbox }

func (w lineWriter) Write(line []byte) (int, error) {
	w.Put(string(line))
	return len(line), nil
}

func TestAdminsThatCannotMatchAreWarnedOf(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, log := logged(t, Config{Admins: []string{"account:cam", "cam!cam@h", "cam!~cam@h", "cam!*@h"}})
		got := log.During(time.Minute, "cannot match")
		if len(got) != 2 || !strings.Contains(got[0], "no accounts") || !strings.Contains(got[1], "write_instead=cam!~cam@h") {
			t.Errorf("logged %q", got)
		}
	})
}

func TestTheLogSaysWhyALineWasPassedOverButNotItsText(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, log := logged(t, Config{})
		for line, reason := range map[string]string{
			from("Ann") + "NOTICE #Arena :hush": "notice", from("Ann") + "PRIVMSG @#Arena :hush": "@#room",
			from("Ann") + "PRIVMSG rollbot :\x01hush\x01": "CTCP", zncStatus + "hush": "bouncer",
		} {
			s.Send(line)
			if got := log.Expect("passed over.*")[0]; !strings.Contains(got, reason) || strings.Contains(got, "hush") {
				t.Errorf("%q logged %q", line, got)
			}
		}
	})
}
