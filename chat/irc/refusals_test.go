package irc

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"rollbot/chat"
	"rollbot/internal/testkit/chattest"
)

func numbered(entry int, text string) chat.Reply {
	return chat.Reply{To: "#Arena", Text: text, Receipt: chat.Delivered{Room: arena, Entry: uint64(entry)}}
}

func TestAThrottledLineIsSentAgainAndHasNoReceiptUntilThen(t *testing.T) {
	for name, refusal := range map[string]string{
		"Solanum":       "NOTICE rollbot :*** Message to #Arena throttled due to flooding",
		"UnrealIRCd":    "404 rollbot #Arena :Channel is being flooded. Message not delivered. (#Arena)",
		"UnrealIRCd +f": "404 rollbot #Arena :Flooding (Limit is 2 lines per 15 seconds) (#Arena)",
	} {
		t.Run(name, func(t *testing.T) { testThrottle(t, refusal) })
	}
}

func testThrottle(t *testing.T, refusal string) {
	t.Helper()
	for _, caps := range receiptCaps {
		synctest.Test(t, func(t *testing.T) {
			s := newScript(joined(t, Config{Pace: usualPace}, caps), caps)
			flooded := true
			s.refuse = func(_, _ string) string {
				if flooded && len(s.said) >= 2 {
					return refusal
				}
				return ""
			}
			var want []string
			for i := 1; i <= 7; i++ {
				text := fmt.Sprint(i, strings.Repeat("x", 300))
				if i == 2 {
					text = chat.Bold + text + chat.Bold // The last line taken must not be blamed for its formatting.
				}
				want = append(want, "#Arena "+text)
				s.client.Send(numbered(i, text))
			}
			s.run(15 * time.Second)
			if early := chattest.During[chat.Delivered](s.Running, 0); slices.ContainsFunc(early, func(d chat.Delivered) bool { return d.Entry > 2 }) {
				t.Errorf("refused lines had the receipts %v", early)
			}
			flooded = false
			s.run(30 * time.Second)
			if !slices.Equal(s.said, want) {
				t.Errorf("said %.12q", s.said)
			}
			if got := chattest.During[chat.Delivered](s.Running, 0); len(got) == 0 || got[len(got)-1].Entry != 7 {
				t.Errorf("the receipts are %v", got)
			}
		})
	}
}

func TestSecretsForTooManyNewNicksAreSentAgain(t *testing.T) {
	for _, refusal := range []string{
		"707 rollbot %s :Targets changing too fast, message dropped",
		"439 rollbot %s :Message target change too fast. Please wait 55 seconds",
	} {
		for _, caps := range receiptCaps {
			synctest.Test(t, func(t *testing.T) {
				s := newScript(joined(t, Config{Pace: usualPace}, caps), caps)
				began := time.Now()
				s.refuse = func(to, _ string) string {
					if to != "#Arena" && s.count("secret") >= 7+int(time.Since(began)/time.Minute) {
						return fmt.Sprintf(refusal, to)
					}
					return ""
				}
				for i := range 14 {
					s.client.Send(chat.Reply{To: fmt.Sprint("P", i), Private: true, Text: "secret"})
				}
				s.run(25 * time.Second)
				s.client.Send(numbered(1, "hit"))
				s.run(3 * time.Second)
				s.needOnce(t, "hit")
				s.run(10 * time.Minute)
				for i := range 14 {
					s.needOnce(t, fmt.Sprint("^P", i, " secret$"))
				}
			})
		}
	}
}

func TestASecretForAFloodedUserIsSentAgain(t *testing.T) {
	for _, caps := range receiptCaps {
		synctest.Test(t, func(t *testing.T) {
			s := newScript(joined(t, Config{Pace: usualPace}, caps), caps)
			s.refuse = func(_, _ string) string {
				if s.refusals < 2 {
					return "531 rollbot Ann :User is being flooded. Message not delivered."
				}
				return ""
			}
			s.client.Send(chat.Reply{To: "Ann", Private: true, Text: "secret"})
			s.run(15 * time.Second)
			if !slices.Equal(s.said, []string{"Ann secret"}) {
				t.Errorf("said %q", s.said)
			}
		})
	}
}

func TestOneWhoRefusesPrivateLinesIsToldInTheRoom(t *testing.T) {
	for _, numeric := range []string{"716", "486"} {
		for _, caps := range receiptCaps {
			synctest.Test(t, func(t *testing.T) {
				s := newScript(refereed(t, Config{}, caps), caps)
				s.refuse = func(to, _ string) string { return map[string]string{"Ann": numeric + " rollbot Ann :no strangers"}[to] }
				s.Send(from("Ann")+"PRIVMSG #Arena :!secret 1d1+776", from("Ann")+"PRIVMSG #Arena :!secret 1d1+776")
				s.run(time.Minute)
				s.needOnce(t, "Ann: I have a private answer for you")
				if s.count("^#Arena .*777") > 0 || s.refusals > 2 {
					t.Errorf("after %d refusals it had said %q", s.refusals, s.said)
				}
				s.said = nil
				for range 2 {
					s.Send(from("Ann") + "PRIVMSG #Arena :!library")
					s.run(15 * time.Second)
				}
				if s.count("Ann: I have a private answer for you") != 2 {
					t.Errorf("two more questions got %q", s.said)
				}
			})
		}
	}
}

func TestARoomThatRefusesFormattingGetsNone(t *testing.T) {
	for _, caps := range receiptCaps {
		synctest.Test(t, func(t *testing.T) {
			s := newScript(joined(t, Config{Pace: usualPace}, caps), caps)
			s.refuse = func(_, text string) string {
				if strings.ContainsAny(text, "\x02\x03") {
					return "404 rollbot #Arena :You cannot send formatting"
				}
				return ""
			}
			for i := range 3 {
				s.client.Send(numbered(i+1, fmt.Sprintf("\x02Ann\x02 \x0304hits\x03 %d", i)))
				s.run(10 * time.Second)
			}
			s.needOnce(t, "Ann hits 0", "Ann hits 1", "Ann hits 2")
			if exits := chattest.During[chat.Exited](s.Running, 0); s.refusals != 1 || exits != nil {
				t.Errorf("%d refusals, and the exits %v", s.refusals, exits)
			}
		})
	}
}

func TestAMuteIsAnOutage(t *testing.T) {
	for ending, within := range map[string]time.Duration{from("Cam") + "MODE #Arena -m": 5 * time.Second, "": 130 * time.Second} {
		for _, caps := range receiptCaps {
			synctest.Test(t, func(t *testing.T) {
				s := newScript(refereed(t, Config{}, caps), caps)
				play := func(nick, text string) {
					s.Send(from(nick) + "PRIVMSG #Arena :" + text)
					s.run(5 * time.Second)
				}
				s.Send(from("Bob") + "JOIN #Arena")
				for _, line := range [][2]string{
					{"Cam", "!rule skip_after 5m"}, {"Cam", "!force 1 9 5 4"}, {"Ann", "!fight Bob"}, {"Bob", "!join"}, {"Ann", "!attack with Jab"}, {"Bob", "!attack with Jab"},
				} {
					play(line[0], line[1])
				}
				open := s.refuse
				s.refuse, s.said = func(string, string) string { return "404 rollbot #Arena :You need voice (+m)" }, nil
				play("Ann", "!roll")
				// Neither may make the referee think that the bot is back.
				s.Send(from("Dee") + "JOIN #Arena")
				play("Bob", "!take")
				s.run(12 * time.Minute)
				want := []chat.RoomState{{Name: "#Arena", Muted: true, Trouble: "You need voice (+m)"}}
				if got := s.client.Inspect().Rooms; !slices.Equal(got, want) || s.refusals > 10 {
					t.Errorf("after %d refusals: %+v", s.refusals, got)
				}

				s.refuse = open
				s.Send(ending)
				s.run(within)
				s.needOnce(t, `\(Earlier\) Ann's Jab at Bob: 5\+4`, `I am back\..*Ann has hit Bob`)
				if s.client.Inspect().Rooms[0].Muted {
					t.Error("the room is still muted")
				}
			})
		}
	}
}

func TestAServerThatCountsBytesNeverKillsTheBot(t *testing.T) {
	for _, caps := range receiptCaps {
		synctest.Test(t, func(t *testing.T) {
			s := newScript(refereed(t, Config{}, caps), caps)
			s.cost = func(line string) time.Duration { return time.Duration(1+len(line)/90) * time.Second }
			for i := range 300 {
				s.Send(from(fmt.Sprint("P", i%40)) + "PRIVMSG #Arena :!help")
				s.run(time.Second)
			}
			if took := len(strings.Join(s.said, "")); !s.client.Status().Connected || took < 15_000 {
				t.Errorf("the server took %d bytes, and the bot is %+v", took, s.client.Status())
			}
		})
	}
}

func TestEchoesDoNotSlowThirtyWhoRollAtOnce(t *testing.T) {
	for _, caps := range receiptCaps {
		synctest.Test(t, func(t *testing.T) {
			s := newScript(refereed(t, Config{}, caps), caps)
			s.cost = func(string) time.Duration { return time.Second }
			for i := range 30 {
				s.Send(from(fmt.Sprint("Player", i)) + "PRIVMSG #Arena :!roll 20d20")
			}
			s.run(15 * time.Second)
			if got := s.count(" rolls 20d20"); got != 30 {
				t.Errorf("%d were answered", got)
			}
		})
	}
}
