package irc

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/lrstanley/girc"

	"rollbot/chat"
)

// SASL is how the bot logs in to its own account. If it is set and does not
// succeed, the bot hangs up before it joins anything.
type SASL struct {
	// Mechanism is empty for no login.
	Mechanism Mechanism
	// Account defaults to the nick. Only Plain uses it and Password.
	Account  string
	Password chat.Secret
}

// Mechanism is a way to log in.
type Mechanism string

// The mechanisms.
const (
	Plain Mechanism = "plain"
	// External logs in by Config.Certificate.
	External Mechanism = "external"
)

func (m Mechanism) onWire() string {
	return strings.ToUpper(string(m))
}

// canLogIn reports whether to use a server's SASL, which need not list its mechanisms.
func (s *session) canLogIn(mechanisms string) bool {
	ours := s.config.SASL.Mechanism.onWire()
	return ours != "" && (mechanisms == "" || slices.Contains(strings.Split(strings.ToUpper(mechanisms), ","), ours))
}

func (s *session) beginLogin() {
	if !s.server.caps[capSASL] {
		s.failLogin("the server does not offer it, or its services are down")
		return
	}
	s.wire.send("AUTHENTICATE " + s.config.SASL.Mechanism.onWire())
}

func (s *session) onSASL(e *girc.Event) {
	if s.registered || !s.server.caps[capSASL] || s.config.SASL.Mechanism == "" {
		return
	}
	switch e.Command {
	case girc.AUTHENTICATE:
		s.wire.send(s.credentials()...)
	case girc.RPL_SASLSUCCESS:
		s.loggedIn = true
		s.wire.send("CAP END")
	default:
		s.failLogin(e.Last())
	}
}

// credentials are sent in pieces, of which the last must be short or "+".
func (s *session) credentials() (lines []string) {
	const piece = 400
	var encoded string
	if sasl := s.config.SASL; sasl.Mechanism == Plain {
		account := cmp.Or(sasl.Account, s.config.Nick)
		encoded = base64.StdEncoding.EncodeToString([]byte(account + "\x00" + account + "\x00" + string(sasl.Password)))
	}
	for ; len(encoded) >= piece; encoded = encoded[piece:] {
		lines = append(lines, "AUTHENTICATE "+encoded[:piece])
	}
	return append(lines, "AUTHENTICATE "+cmp.Or(encoded, "+"))
}

func (s *session) failLogin(cause string) {
	s.fault = fmt.Errorf("could not log in with SASL %s, so no room was joined: %s",
		s.config.SASL.Mechanism.onWire(), cause)
}
