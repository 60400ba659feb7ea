package irc

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"rollbot/chat"
	"rollbot/internal/testkit/chattest"
)

const standing = `^PRIVMSG #Arena :I am back\..*To come: Ann`

func TestBackAfterTenMinutesAndNobodyIsSkipped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := refereed(t, Config{}, "")
		s.ask("Cam", "!rule skip_after 5m", "skip_after")
		s.startFight()
		s.down.Store(true)
		s.Close()
		time.Sleep(5 * time.Second)
		if s.refused.Load() == 0 {
			t.Error("no retry within 5 s")
		}
		time.Sleep(10 * time.Minute)
		if s.refused.Load() > 30 {
			t.Errorf("%d tries in ten minutes", s.refused.Load())
		}
		s.down.Store(false)
		up := time.Now()
		s.accept()
		s.welcome("")
		s.letIn()
		if _, before := s.Until(standing); time.Since(up) > 30*time.Second || slices.ContainsFunc(before, isSpeech) {
			t.Errorf("back after %v, and first said %q", time.Since(up), before)
		}
		s.ask("Ann", "!roll", `Jab at Bob: 5\+4`)
	})
}

func TestWhatASilentServerSwallowedIsSaidAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := refereed(t, Config{}, "")
		s.startFight()
		s.Silent.Store(true)
		s.ask("Ann", "!roll", "hit")
		s.accept()
		s.welcome("")
		s.letIn()
		s.Expect(`^PRIVMSG #Arena :\(Earlier\) Ann's Jab at Bob: 5\+4`)
		s.Expect(`I am back\..*Ann has hit Bob`)
	})
}

func TestAServerThatNeverWelcomesIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, Config{}, chattest.Run)
		s.accept()
		s.Expect("^CAP LS 302$")
	})
}

func TestBackAfterAKickButNotAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := refereed(t, Config{}, "")
		s.startFight()
		s.Send(from("Cam")+"KICK #Arena rollbot :out", from("Eve")+"INVITE rollbot #arena")
		if early := s.During(15*time.Second, "^JOIN"); early != nil {
			t.Errorf("sent %q", early)
		}
		s.letIn()
		s.Expect(standing)
	})
}

func TestARefusedJoinIsTriedAgain(t *testing.T) {
	for _, numeric := range []string{"437", "471", "473", "474", "475", "477"} {
		synctest.Test(t, func(t *testing.T) {
			s := newStage(t, Config{}, chattest.Run)
			s.welcome("")
			s.Expect("^JOIN #arena$")
			s.Send(":irc.test " + numeric + " rollbot #arena :Cannot join")
			if soon := s.During(30*time.Second, "^(JOIN|NICK)"); !slices.Equal(soon, []string{"JOIN #arena"}) {
				t.Errorf("%s: sent %q within 30 s", numeric, soon)
			}
			if later := s.During(time.Hour, "^JOIN"); len(later) < 25 || len(later) > 35 {
				t.Errorf("%s: %d tries in an hour", numeric, len(later))
			}
		})
	}
}

func TestAHealedSplitIsToldWhereTheFightStands(t *testing.T) {
	for reason, want := range map[string]int{"*.net *.split": 1, "hub.test leaf.test": 1, "Quit: hub.test leaf.test": 0} {
		synctest.Test(t, func(t *testing.T) {
			s := refereed(t, Config{}, "")
			s.startFight()
			s.Send(from("Ann")+"QUIT :"+reason, from("Bob")+"QUIT :"+reason)
			time.Sleep(time.Minute)
			s.Send(from("Ann") + "JOIN #Arena")
			time.Sleep(time.Second)
			s.Send(from("Bob") + "JOIN #Arena")
			if got := s.During(time.Minute, standing); len(got) != want {
				t.Errorf("after %q: got %q", reason, got)
			}
			s.ask("Ann", "!roll", "Jab at Bob")
		})
	}
}

func TestANickTakenOutOfSightIsWonBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{}, "")
		s.Send(":rollbot!~rollbot@bot.test NICK 001AAAAAB")
		s.Expect("^NICK rollbot$")
		s.Send(":irc.test 433 001AAAAAB rollbot :in use", from("Ann")+"PRIVMSG 001AAAAAB :roll")
		if got := chattest.Next[chat.Message](s.Running); got.BotNick != "001AAAAAB" {
			t.Errorf("got %+v", got)
		}
		if tries := s.During(45*time.Second, "^NICK"); !slices.Equal(tries, []string{"NICK rollbot"}) {
			t.Errorf("then sent %q", tries)
		}
	})
}

func TestKeysGoWithTheirChannelsAndFollowChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, Config{Password: "open sesame", Rooms: []Channel{{Name: "#open"}, {Name: "#arena", Key: "old"}}}, chattest.Run)
		s.Expect("^PASS :open sesame$")
		s.Send(":irc.test 001 rollbot :Welcome", ":irc.test 005 rollbot BOT=B :are supported")
		s.Expect("^JOIN #arena,#open old$")
		s.Expect(`^MODE rollbot \+B$`)
		s.Send(":rollbot!r@h JOIN #Arena", ":rollbot!r@h JOIN #open", from("Cam")+"MODE #Arena -k+k old new", from("Cam")+"KICK #Arena rollbot")
		s.Expect("^JOIN #arena new$")
	})
}
