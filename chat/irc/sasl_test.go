package irc

import (
	"encoding/base64"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"rollbot/chat"
	"rollbot/internal/testkit/chattest"
)

func TestCredentialsAreSentInPieces(t *testing.T) {
	// 284 bytes of password make exactly one full piece.
	for _, length := range []int{8, 284, 390} {
		synctest.Test(t, func(t *testing.T) {
			password := strings.Repeat("p", length)
			s := newStage(t, Config{SASL: SASL{Mechanism: Plain, Password: chat.Secret(password)}}, chattest.Run)
			s.offer("sasl=EXTERNAL,PLAIN")
			s.Expect("^AUTHENTICATE PLAIN$")
			s.Send("AUTHENTICATE +")
			var encoded string
			for piece := strings.Repeat(" ", 400); len(piece) == 400; encoded += strings.TrimPrefix(piece, "+") {
				piece = s.Expect("^AUTHENTICATE (.{1,400})$")[1]
			}
			if got, err := base64.StdEncoding.DecodeString(encoded); string(got) != "rollbot\x00rollbot\x00"+password {
				t.Errorf("got %q (%v)", got, err)
			}
			s.Send(":irc.test 903 rollbot :done")
			s.Expect("^CAP END$")
			s.Send(":irc.test 001 rollbot :Welcome")
			s.Expect("^JOIN #arena$")
		})
	}
}

func TestALoginThatFailsJoinsNothing(t *testing.T) {
	const offered = "CAP * LS :sasl\r\nCAP * ACK :sasl\r\n"
	for name, script := range map[string]string{
		"no CAP":            "",
		"not offered":       "CAP * LS :batch\r\nCAP * ACK :batch",
		"another mechanism": "CAP * LS :sasl=EXTERNAL",
		"refused":           "CAP * LS :sasl\r\nCAP * NAK :sasl",
		"wrong password":    offered + "AUTHENTICATE +\r\n:irc.test 904 rollbot :failed",
		"no verdict":        offered + "AUTHENTICATE +",
		"success unasked":   ":irc.test 903 rollbot :done",
	} {
		synctest.Test(t, func(t *testing.T) {
			s := newStage(t, Config{SASL: SASL{Mechanism: Plain, Password: "sesame"}}, chattest.Run)
			s.Expect("^USER ")
			s.Send(script + "\r\n:irc.test 001 rollbot :Welcome\r\n" + from("Ann") + "PRIVMSG rollbot :roll")
			if sent := s.During(time.Minute, "^(JOIN|CAP END)"); sent != nil {
				t.Errorf("%s: sent %q", name, sent)
			}
			if heard := chattest.During[chat.Message](s.Running, 0); heard != nil {
				t.Errorf("%s: heard %+v", name, heard)
			}
			s.accept()
		})
	}
}
