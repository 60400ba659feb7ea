package irc

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"rollbot/chat"
	"rollbot/internal/testkit/chattest"
)

func TestANewNickKeepsTheTurnAndTheOldOneGivesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := refereed(t, Config{}, "")
		s.startFight()
		// The newcomer has the same user name and host, as two people behind one bouncer do.
		s.Send(from("Ann")+"NICK Annie", from("Ann")+"JOIN #Arena")
		s.ask("Ann", "!roll", "Ann rolls 2d6")
		s.ask("Annie", "!roll", `Jab at Bob: 5\+4`)
	})
}

func TestLoggingInKeepsACharacterAndLoggingOutLeavesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := refereed(t, Config{}, "account-tag account-notify")
		s.startFight()
		s.Send(from("Ann")+"ACCOUNT annie", from("Ann")+"ACCOUNT *")
		s.ask("Ann", "!roll", "Ann rolls 2d6")
		s.Send("@account=Annie :Phone!p@elsewhere JOIN #Arena", "@account=Annie :Phone!p@elsewhere PRIVMSG #Arena :!roll")
		s.Expect(`Jab at Bob: 5\+4`)
	})
}

func TestWhereAccountsAreDemandedOthersAreToldSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := refereed(t, Config{Identity: AccountOnly}, "account-tag")
		s.Send(from("Ann") + "PRIVMSG #Arena :!roll")
		s.Expect("^PRIVMSG Ann :.*logged in")
	})
}

func TestAWaitingPrivateLineFollowsItsReader(t *testing.T) {
	for change, want := range map[string][]string{
		from("Ann") + "NICK Annie":   {"PRIVMSG Annie :secret"},
		from("Ann") + "QUIT :bye":    nil,
		from("Ann") + "PART #Arena ": nil,
	} {
		synctest.Test(t, func(t *testing.T) {
			s := joined(t, Config{Pace: chat.Pace{Burst: 1, Interval: time.Second}}, "")
			ann := s.speaker(from("Ann") + "PRIVMSG #Arena :hi")
			s.client.Send(chat.Reply{To: "Ann", Private: true, For: ann.Identity, Text: "secret"})
			s.Send(change, ":Ann!eve@elsewhere JOIN #Arena")
			if got := s.During(time.Minute, "secret"); !slices.Equal(got, want) {
				t.Errorf("after %q: sent %q", change, got)
			}
		})
	}
}

func TestRelayedLinesAreUnwrapped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{Relays: []string{"*!bridge@h"}}, "")
		const bridge = ":Bridge!bridge@h PRIVMSG #Arena :"
		for _, test := range [][2]string{
			{bridge + "<Dee> !roll", "Dee|!roll|false"},
			{bridge + "<\x0304D\u200bee\x0f> !roll", "Dee|!roll|false"},
			{bridge + "[Dee] !roll", "Dee|!roll|false"},
			{bridge + "(Dee) !roll", "Dee|!roll|false"},
			{bridge + "Dee: !roll", "Dee|!roll|false"},
			{bridge + "* Dee bows", "Dee|bows|true"},
			{bridge + "<Dee> <Fay> !roll", "Dee|<Fay> !roll|false"},
			{bridge + "[matrix] <Dee> !roll", "Dee@Bridge|!roll|false"},
			{bridge + "<Cam> !undo", "Cam@Bridge|!undo|false"},
			{bridge + "<!op me> !roll", "op me|!roll|false"},
			{bridge + "rollbot: roll", "Bridge|rollbot: roll|false"},
			{":Bridge!eve@h PRIVMSG #Arena :<Dee> !roll", "Bridge|<Dee> !roll|false"},
		} {
			s.Send(test[0])
			if m := chattest.Next[chat.Message](s.Running); fmt.Sprint(m.From.Nick, "|", m.Text, "|", m.Action) != test[1] {
				t.Errorf("%q: got %+v", test[0], m)
			}
		}
	})
}

func TestThoseBehindARelayPlayButNeverRule(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := refereed(t, Config{Relays: []string{"bridge"}, Admins: []string{"*!b@h"}}, "")
		s.Send(from("Ann")+"PRIVMSG #Arena :hi", from("Bridge")+"JOIN #Arena", from("Cam")+"MODE #Arena +o Bridge")
		s.ask("Bridge", "<Dee> !fight Ann", "Dee challenges Ann")
		s.ask("Bridge", "<Fay> !set Dee hp=1", "Fay: ")
		s.ask("Cam", "!cm add Dee", "Dee")
		for _, line := range []string{"<Dee> !undo", "<Cam> !undo", "!undo"} {
			s.ask("Bridge", line, "Only a CM")
		}
		s.Send(from("Bridge") + "PRIVMSG #Arena :<Dee> !secret 1d6")
		if got := s.During(time.Minute, "^PRIVMSG Dee|cannot pass through a relay"); len(got) != 1 || got[0][:14] != "PRIVMSG #Arena" {
			t.Errorf("a secret for a guest gave %q", got)
		}
	})
}

func TestEachQuestionThroughARelayIsAnsweredInTheRoom(t *testing.T) {
	for nick, speaker := range map[string]string{
		"Dee":         from("Bridge") + "PRIVMSG #Arena :<Dee> ",
		"Dee/discord": from("Dee/discord") + "PRIVMSG #Arena :",
	} {
		synctest.Test(t, func(t *testing.T) {
			s := newScript(refereed(t, Config{Relays: []string{"bridge"}}, ""), "")
			s.Send(from("Bridge")+"JOIN #Arena", from("Ann")+"PRIVMSG #Arena :!roll 1d1+776")
			for _, line := range []string{"!catchup", "!catchup", "!library", "!library", "!whoami"} {
				s.Send(speaker + line)
				s.run(5 * time.Second)
			}
			for range 40 {
				s.Send(speaker + "!status")
			}
			s.run(time.Minute)
			for pattern, want := range map[string]int{
				nick + ": lately: .*777": 2, "cannot pass through a relay": 2, "You are .*Dee": 1, nick + ": Easy": 1,
				"^Dee|in private|private message": 0,
			} {
				if got := s.count(pattern); got != want {
					t.Errorf("%q was said %d times, want %d, in %q", pattern, got, want, s.said)
				}
			}
		})
	}
}

// Some networks drop every private message, and say nothing of it.
func TestTheRoomIsNeverToldThatAPrivateLineArrived(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		refereed(t, Config{}, "").ask("Ann", "!whoami", "I will try to send you")
	})
}

func TestInvitations(t *testing.T) {
	for policy, want := range map[chat.InvitePolicy][]string{
		chat.ByAdmins: {"JOIN #cam"},
		chat.ByAnyone: {"JOIN #ann", "JOIN #cam"},
		chat.ByNobody: nil,
	} {
		synctest.Test(t, func(t *testing.T) {
			s := joined(t, Config{Invitations: policy, Admins: []string{"account:cam"}}, "account-tag")
			var got []string
			for _, line := range []string{"@+account=cam " + from("Ann") + "INVITE rollbot #ann", "@account=Cam " + from("Cam") + "INVITE rollbot #cam", "@account=Cam " + from("Cam") + "INVITE rollbot 0,#x"} {
				s.Send(line)
				got = append(got, s.During(time.Second, "^JOIN")...)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s: sent %q", policy, got)
			}
		})
	}
}

func TestAnInvitationHoldsFromTheJoinToAKick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{Invitations: chat.ByAnyone}, "")
		s.Send(from("Ann")+"INVITE rollbot #side", from("Ann")+"INVITE rollbot #shut")
		s.Expect("^JOIN #side,#shut$")
		s.Send(":rollbot!r@h JOIN #side")
		side := chat.Room{Name: "#side", Key: "#side"}
		if got := chattest.During[chat.Invited](s.Running, 2*time.Minute); !slices.Equal(got, []chat.Invited{{Room: side}}) {
			t.Errorf("got %+v", got)
		}
		s.Close()
		s.accept()
		s.welcome("")
		s.Expect("^JOIN #arena,#side$")
		s.Send(":rollbot!r@h JOIN #side", from("Ann")+"KICK #side rollbot")
		if got := chattest.Next[chat.Invited](s.Running); got != (chat.Invited{Room: side, Revoked: true}) {
			t.Errorf("got %+v", got)
		}
		if again := s.During(time.Hour, "#side"); again != nil {
			t.Errorf("after the kick it sent %q", again)
		}
	})
}

func TestReplaysAreNotHeard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{}, "batch server-time message-tags")
		say := func(tags, text string) string { return "@" + tags + " " + from("Ann") + "PRIVMSG #old :" + text }
		s.Send(
			"@time=2030-01-01T12:00:00.000Z :rollbot!r@h JOIN #old",
			say("time=2030-01-01T11:59:00.000Z", "in no batch"),
			":znc.in BATCH +a znc.in/playback #old", "@batch=a :znc.in BATCH +b draft/multiline #old", say("batch=b", "nested"),
			":znc.in BATCH -b", say("batch=a", "played back"), ":znc.in BATCH -a",
			say("msgid=1;time=2030-01-01T12:00:01.000Z", "live"), say("msgid=1", "the same again"),
		)
		if got := chattest.During[chat.Message](s.Running, time.Second); len(got) != 1 || got[0].Text != "live" {
			t.Errorf("heard %+v", got)
		}
	})
}
