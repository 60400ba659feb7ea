package irc

import (
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"rollbot/chat"
	"rollbot/internal/testkit/chattest"
)

func TestOnlyLiveMessagesAreHeard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{}, "batch")
		s.Send(
			"", ":", ":irc.test 433", ":Ann!a@h PRIVMSG", ":Ann!a@h PRIVMSG #Arena :"+strings.Repeat("x", 2*maxIncoming),
			":Ann!a@h NOTICE #Arena :!roll", ":Ann!a@h PRIVMSG @#Arena :!roll", ":Ann!a@h PRIVMSG #elsewhere :!roll",
			":rollbot!~rollbot@bot.test PRIVMSG #Arena :!roll", ":Ann!a@h PRIVMSG rollbot :\x01VERSION\x01",
			":irc.test BATCH +1 chathistory #Arena", "@batch=1 :Ann!a@h PRIVMSG #Arena :!roll", ":irc.test BATCH -1",
			":Ann!a@h PRIVMSG #ARENA :caf\xe9",
		)
		want := chat.Message{Room: arena, From: chat.User{Nick: "Ann", Identity: "mask:ann!a@h"}, Text: "café", BotNick: "rollbot"}
		if got := chattest.Next[chat.Message](s.Running); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
		s.Send("PING :done")
		if _, before := s.Until("^PONG"); slices.ContainsFunc(before, func(line string) bool { return strings.HasPrefix(line, "NOTICE") }) {
			t.Errorf("the bot answered CTCP: %q", before)
		}
	})
}

func TestOperatorsAreFollowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{Admins: []string{"*!*@*.admin.test"}}, "")
		s.Send(":gm[!g@h JOIN #Arena", ":gm{!g@h JOIN #Arena")
		for _, test := range []struct {
			change, mask string
			want         bool
		}{
			{"", "Cam!c@h", true},
			{":Cam!c@h MODE #Arena +bkl-l+ho *!*@x key 5 Ann gm[", "gm[!g@h", true},
			{"", "gm{!g@h", false},
			{"", "Ann!a@h", false},
			{":Cam!c@h NICK Cam2", "Cam2!c@h", true},
			{":Cam!x@h JOIN #Arena", "Cam!x@h", false},
			{":Cam2!c@h MODE #Arena +q-o Cam2 Cam2", "Cam2!c@h", true},
			{":Cam2!c@h MODE #Arena -o gm[", "gm[!g@h", false},
			{":Cam2!c@h PART #Arena\r\n:Cam2!c@h JOIN #Arena", "Cam2!c@h", false},
			{"", "Eve!e@my.ADMIN.test", true},
		} {
			s.Send(test.change)
			if got := s.speaker(":" + test.mask + " PRIVMSG #Arena :hi"); got.Operator != test.want {
				t.Errorf("after %q, %s: got %+v", test.change, test.mask, got)
			}
		}
	})
}

func TestIdentity(t *testing.T) {
	for policy, want := range map[IdentityPolicy][2]string{
		AccountOrMask: {"account:annie", "mask:ann!a@h"},
		AccountOnly:   {"account:annie", ""},
		TrustNicks:    {"nick:ann", "nick:ann"},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := joined(t, Config{Identity: policy}, "account-tag")
			for i, tag := range []string{"@account=Annie", "@+account=Annie"} {
				if got := s.speaker(tag + " :Ann!a@h PRIVMSG #Arena :hi"); got.Identity != want[i] {
					t.Errorf("%s: got %q, want %q", tag, got.Identity, want[i])
				}
			}
		})
	}
}

func TestThoseWhoHaveNotSpokenAreLookedUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{}, "")
		s.Expect("^WHO #Arena$")
		s.Send(":irc.test 352 rollbot #Arena a h irc.test Ann H :0 Ann", ":Ann!a@h NICK Annie")
		want := chat.Renamed{From: chat.User{Nick: "Ann", Identity: "mask:ann!a@h"}, To: chat.User{Nick: "Annie", Identity: "mask:annie!a@h"}}
		if got := chattest.Next[chat.Renamed](s.Running); got != want {
			t.Errorf("got %+v", got)
		}
	})
}

func TestLinesFitAsRelayed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{Plain: true}, "")
		s.client.Send(chat.Reply{To: "#Arena", Text: strings.Repeat("−1", 400) + "\r\nQUIT \x01\x00" + chat.Bold + "end"})
		last, before := s.Until("^PRIVMSG #Arena :.*QUIT end$")
		signs := 0
		for _, line := range append(before, last[0]) {
			if relayed := ":rollbot!~rollbot@bot.test " + line + "\r\n"; len(relayed) > 512 || !utf8.ValidString(line) {
				t.Errorf("%d bytes: %q", len(relayed), line)
			}
			signs += strings.Count(line, "−")
		}
		if signs != 400 {
			t.Errorf("%d of 400 minus signs arrived", signs)
		}
	})
}

func TestWaitingLinesAreJoined(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{Pace: chat.Pace{Burst: 1, Interval: 500 * time.Millisecond}}, "")
		for i := range 30 {
			s.client.Send(chat.Reply{To: "#Arena", Text: fmt.Sprint("roll ", i)})
		}
		if _, before := s.Until(`roll 28 \| roll 29$`); len(before) > 5 {
			t.Errorf("30 short replies took %d lines", len(before)+1)
		}
	})
}

func TestAReceiptNeedsTheServersAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{}, "")
		s.Silent.Store(true)
		receipt := chat.Delivered{Room: arena, Entry: 9}
		s.client.Send(chat.Reply{To: "#Arena", Text: "hit", Receipt: receipt})
		token := s.Expect("^PING :(rollbot.*)")[1]
		s.Send(":Ann!a@h PRIVMSG #Arena :first", ":irc.test PONG irc.test :"+token)
		chattest.Next[chat.Message](s.Running) // It would skip a receipt that came too soon.
		if got := chattest.Next[chat.Delivered](s.Running); got != receipt {
			t.Errorf("got %+v", got)
		}
	})
}

func TestReconnectsAndWinsBackItsNick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{}, "")
		s.Close()
		if got := chattest.Next[chat.Exited](s.Running); got.Room != arena {
			t.Errorf("got %+v", got)
		}
		s.client.Send(chat.Reply{To: "#Arena", Text: "lost"})

		s.accept()
		if first := s.Next(); first != "CAP LS 302" {
			t.Errorf("the connection opens with %q", first)
		}
		s.Send(":irc.test 433 * rollbot :in use")
		s.Expect("^NICK rollbot_$")
		s.Send(":irc.test 437 * rollbot_ :held")
		s.Expect("^NICK rollbot2$")
		s.Send(":irc.test 001 rollbot2 :Welcome")
		s.Expect("^JOIN #arena$")
		s.Send(":rollbot2!r@h JOIN #Arena", ":rollbot!old@h QUIT :Ping timeout")
		if _, before := s.Until("^NICK rollbot$"); slices.Contains(before, "PRIVMSG #Arena :lost") {
			t.Error("a line from before the connection was sent")
		}
	})
}

func TestStopSendsWhatWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{}, "")
		s.client.Send(chat.Reply{To: "#Arena", Text: "last", Receipt: chat.Delivered{Room: arena, Entry: 3}})
		s.Stop()
		if _, before := s.Until("^QUIT "); !slices.Contains(before, "PRIVMSG #Arena :last") {
			t.Errorf("before quitting it sent %q", before)
		}
		chattest.Next[chat.Delivered](s.Running)
	})
}

// FuzzSession checks that nothing a server sends can crash the bot.
func FuzzSession(f *testing.F) {
	f.Add(":s 005 r PREFIX=(ov)@+ CHANMODES=b,k,l\n:rollbot!r@h JOIN #a\n:s 353 r = #a :@+x!y@z b\n:x!y@z MODE #a -o+b x y\n:x!y@z NICK b\n@account=q :b!y@z PRIVMSG #a :hi\n:b QUIT")
	f.Fuzz(func(t *testing.T, traffic string) {
		ours, theirs := net.Pipe()
		_ = theirs.Close()
		s := newSession(New(Config{Nick: "rollbot"}, nil, slog.Default()).memory, &wire{Conn: ours, closed: make(chan struct{})}, func(event chat.Event) {
			if message, ok := event.(chat.Message); ok && !utf8.ValidString(message.Text+message.From.Nick) {
				t.Errorf("%+v is not UTF-8", message)
			}
		}, slog.New(slog.DiscardHandler))
		for line := range strings.Lines(traffic) {
			if event := parse(line); event != nil {
				s.handle(event)
			}
		}
	})
}
