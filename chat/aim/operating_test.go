package aim

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"rollbot/chat"
	"rollbot/internal/testkit/chattest"
)

func TestReconfiguringChangesAdminsAndRooms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(t, usualConfig(), chattest.Run)
		chattest.During[chat.Present](s.Running, time.Second)
		s.client.Reconfigure(Config{Rooms: []string{"Arena"}, Admins: []string{"cam", "annlee"}})
		if got := chattest.During[chat.Present](s.Running, time.Second); len(got) != 1 || got[0].User.Nick != "Ann Lee" || !got[0].User.Operator {
			t.Errorf("announced %+v", got)
		}
		if got, _ := s.client.Whois("ANN LEE"); got != (chat.Origin{AdminEntry: "Ann Lee", Admin: "annlee"}) {
			t.Errorf("Ann is %+v", got)
		}

		s.client.Reconfigure(Config{Rooms: []string{"Den"}})
		s.bob.Expect("^CHAT_UPDATE_BUDDY:0:F:Roll Bot")
		time.Sleep(2 * time.Second)
		if got := s.client.Inspect(); got.Nick != "Roll Bot" || !slices.Equal(got.Rooms, []chat.RoomState{{Name: "Den"}}) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestALineInUTF16IsRead(t *testing.T) {
	// The bytes of 娺 include a colon.
	for _, text := range []string{"!roll # 雷神", "!roll # 娺一", "<b>!roll</b> # 🎲"} {
		raw, err := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(text)
		if got := parseReport("CHAT_IN:0:Ann:F:" + raw); err != nil || got != (said{from: "Ann", markup: text}) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}
