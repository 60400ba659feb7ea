package aim

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"rollbot/chat"
	"rollbot/internal/testkit/chattest"
)

func TestWhatIsHeard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, usualConfig(), chattest.Run)
		s.client.Send(chat.Reply{To: "Arena", Text: "!roll"})
		s.ann.Send(`toc_send_im rollbot "I am away" auto`)
		s.ann.Say("<b>caf\xe9</b>: 1 < 2 &amp;<br>&#222;")
		synctest.Wait()
		s.cam.Send(`toc_send_im rollbot "ROLLBOT: help"`)
		synctest.Wait()
		s.ann.Say("/me bows")
		ann, cam := chat.User{Nick: "Ann Lee", Identity: "screenname:annlee"}, chat.User{Nick: "Cam", Identity: "screenname:cam", Operator: true}
		want := []chat.Message{
			{Room: arena, From: ann, Text: "café: 1 < 2 & Þ", BotNick: "Roll Bot"},
			{From: cam, Text: "ROLLBOT: help", BotNick: "ROLLBOT"},
			{Room: arena, From: ann, Text: "bows", Action: true, BotNick: "Roll Bot"},
		}
		if got := chattest.During[chat.Message](s.Running, time.Second); !slices.Equal(got, want) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestRepliesArriveAsText(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := usualConfig()
		config.Plain = false
		s := newStage(t, config, chattest.Run)
		for text, want := range map[string]string{
			`the "Fire Blast" hits`:          "the &quot;Fire Blast&quot; hits",
			`$5 {a} [b] (c) back\slash\`:     `$5 {a} [b] (c) back\slash\`,
			"<a href=x>Þóra 🎲</a> &lt;":      "&lt;a href=x&gt;&#222;&#243;ra &#127922;&lt;/a&gt; &amp;lt;",
			"a\x00b\r\nc " + chat.Bold + "9": "a b  c <b>9</b>",
			"//roll":                         "&#183; //roll",
		} {
			s.client.Send(chat.Reply{To: "Arena", Text: text})
			if got := s.cam.Expect("^CHAT_IN:0:[^:]+:F:(.*)")[1]; got != want {
				t.Errorf("%q arrived as %q", text, got)
			}
		}
	})
}

func TestLongRepliesFitTheRoomAndTheCommand(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, usualConfig(), chattest.Run)
		for _, sign := range []string{"龍", "("} {
			s.client.Send(chat.Reply{To: "Arena", Text: strings.Repeat(sign, 1500)})
			lines := s.cam.During(time.Minute, botSays)
			if got := strings.Count(html.UnescapeString(strings.Join(lines, "")), sign); got != 1500 {
				t.Errorf("%d of 1500 %s arrived", got, sign)
			}
			if slices.ContainsFunc(lines, func(line string) bool { return len(line) > len(botSays[1:])+maxMessage }) {
				t.Errorf("a line of %s is too long", sign)
			}
		}
	})
}

func TestSecretsGoByInstantMessage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, usualConfig(), chattest.Serve)
		s.ann.Say("//secret 1d1+700")
		s.ann.Expect("^IM_IN:Roll Bot:F:.*701")
		s.cam.Expect("^IM_IN:Roll Bot:F:.*701")
		if leaked := s.bob.During(time.Minute, "701"); leaked != nil {
			t.Errorf("Bob got %q", leaked)
		}
	})
}

func TestTheUsualPaceCanBeKeptUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, usualConfig(), chattest.Run)
		// Bursts after short rests bring the server's averages lowest.
		const rounds, inRoom, inPrivate = 60, 8, 3
		for range rounds {
			for i := range inRoom + inPrivate {
				reply := chat.Reply{To: "Arena", Text: strings.Repeat("x", 600)}
				if i >= inRoom {
					reply.To, reply.Private = "Bob", true
				}
				s.client.Send(reply)
			}
			time.Sleep(15 * time.Second)
		}
		if got := s.bob.During(5*time.Minute, "xxx"); len(got) != rounds*(inRoom+inPrivate) || s.server.Exceeded() > 0 {
			t.Errorf("%d lines arrived, and %d were refused", len(got), s.server.Exceeded())
		}
	})
}

func TestAnEvictionIsCuredByRejoining(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := usualConfig()
		config.RoomPace = chat.Pace{}
		s := newStage(t, config, chattest.Serve)
		s.startFight()
		for i := range 200 {
			s.client.Send(chat.Reply{To: "Arena", Text: fmt.Sprint(i)})
		}
		s.cam.Expect(":F:Roll Bot$")
		if back := s.cam.During(5*time.Second, botSays+`.*I am back\..*To come: Ann`); len(back) != 1 {
			t.Errorf("within 5 s it said %q", back)
		}
		s.ask(s.ann, "//roll", "Jab at Bob")
	})
}

func TestAnInstantMessageThatCameTooFastIsSentAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := usualConfig()
		config.PrivatePace = chat.Pace{Burst: 1, Interval: time.Second}
		s := newStage(t, config, chattest.Run)
		for range 20 {
			s.client.Send(chat.Reply{To: "Bob", Private: true, Text: strings.Repeat("x", 600)})
		}
		if got := s.bob.During(5*time.Minute, "^IM_IN"); len(got) != 20 || s.server.Exceeded() == 0 {
			t.Errorf("%d of 20 arrived, and %d were refused", len(got), s.server.Exceeded())
		}
	})
}

func TestBackAfterSilenceAndTenMinutesAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, usualConfig(), chattest.Serve)
		s.startFight()
		s.down.Store(true)
		s.server.SetSilent(true)
		time.Sleep(10 * time.Minute)
		s.down.Store(false)
		s.server.SetSilent(false)
		if _, before := s.cam.Until(botSays + `I am back\..*To come: Ann`); strings.Contains(strings.Join(before, ""), "Earlier") {
			t.Errorf("it repeated what the room had had: %q", before)
		}
	})
}

func TestAQuietRoomIsNoOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, usualConfig(), chattest.Run)
		if left := chattest.During[chat.Exited](s.Running, time.Hour); left != nil || s.server.Exceeded() > 0 {
			t.Errorf("left %v, and %d pings were refused", left, s.server.Exceeded())
		}
	})
}

func TestOnlyAnEchoIsAReceipt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, usualConfig(), chattest.Run)
		first := chat.Delivered{Room: arena, Entry: 1}
		s.client.Send(chat.Reply{To: "Arena", Text: "said", Receipt: first})
		synctest.Wait()
		s.server.SetSilent(true)
		s.client.Send(chat.Reply{To: "Arena", Text: "lost", Receipt: chat.Delivered{Room: arena, Entry: 2}})
		if got := chattest.During[chat.Delivered](s.Running, time.Minute); !slices.Equal(got, []chat.Delivered{first}) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAWrongPasswordIsNamedAndNotShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := usualConfig()
		config.Password = "sesame"
		s := newStage(t, config, chattest.Run)
		s.Stop()
		err := newSession(s.client.memory, newWire(s.server.Connect()), nil, chattest.Log(t)).run(t.Context())
		if want := "could not sign on as rollbot: the screen name or the password is wrong (error 980)"; err == nil || err.Error() != want {
			t.Errorf("got %v", err)
		}
	})
}

func TestAPublicRoomIsJoinedOnceItExists(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := usualConfig()
		config.Exchange, config.Rooms = PublicRooms, []string{"The Lobby (1)"}
		s := newStage(t, config, chattest.Run)
		s.server.AddPublicRoom("the lobby (1)")
		if got := chattest.During[chat.Entered](s.Running, 30*time.Second); len(got) != 1 || got[0].Room.Key != "the lobby (1)" {
			t.Errorf("got %+v", got)
		}
	})
}

func TestInvitations(t *testing.T) {
	bobs, cams := chat.Invited{Room: chat.Room{Name: "Bob-Den", Key: "bob-den"}}, chat.Invited{Room: chat.Room{Name: "Cam-Den", Key: "cam-den"}}
	for policy, want := range map[chat.InvitePolicy][]chat.Invited{chat.ByAdmins: {cams}, chat.ByAnyone: {bobs, cams}, chat.ByNobody: nil} {
		synctest.Test(t, func(t *testing.T) {
			config := usualConfig()
			config.Invitations = policy
			s := newStage(t, config, chattest.Run)
			s.bob.Send(`toc_chat_join 4 "Bob-Den"`)
			s.bob.Send(`toc_chat_invite 1 "come" rollbot`)
			synctest.Wait()
			s.cam.Send(`toc_chat_join 4 "Cam-Den"`)
			s.cam.Send(`toc_chat_invite 1 "come: now" rollbot`)
			if got := chattest.During[chat.Invited](s.Running, time.Second); !slices.Equal(got, want) {
				t.Errorf("%s: got %+v", policy, got)
			}
			s.server.SignOn("Roll Bot", "Elsewhere") // That closes the bot's own connection.
			if got := chattest.During[chat.Entered](s.Running, 5*time.Second); len(got) != 1+len(want) {
				t.Errorf("%s: came back to %+v", policy, got)
			}
		})
	}
}
