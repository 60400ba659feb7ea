package irc

import (
	"slices"
	"strings"

	"github.com/lrstanley/girc"
)

// The capabilities that we ask for, where they are offered.
const (
	capAccountTag    = "account-tag"
	capAccountNotify = "account-notify"
	capExtendedJoin  = "extended-join"
	capHostsInNames  = "userhost-in-names"
	capEcho          = "echo-message"
	capLabels        = "labeled-response"
	capSASL          = "sasl"
)

var wantedCaps = []string{
	capAccountTag, capAccountNotify, capExtendedJoin, capHostsInNames,
	"multi-prefix", "chghost", "batch", "server-time", "message-tags",
}

func (s *session) onCap(e *girc.Event) {
	names := strings.Fields(e.Last())
	s.bouncer.present = s.bouncer.present || e.Source.Name == zncName
	switch param(e, 1) {
	case girc.CAP_LS, girc.CAP_NEW:
		s.noteOffers(names)
		if more := len(e.Params) > 3 && param(e, 2) == "*"; !more {
			s.requestCaps()
		}
	case girc.CAP_ACK:
		hadAccounts := s.server.hasAccounts()
		for _, name := range names {
			s.server.caps[name] = true
		}
		if s.server.hasAccounts() && !hadAccounts {
			for _, c := range s.channels {
				s.askWho(c.room.Name)
			}
		}
		s.afterCaps()
	case girc.CAP_NAK:
		s.afterCaps()
	case girc.CAP_DEL:
		for _, name := range names {
			delete(s.server.caps, name)
		}
		s.forgetStaleAccounts()
	}
}

func (s *session) noteOffers(offers []string) {
	for _, offer := range offers {
		name, value, _ := strings.Cut(offer, "=")
		// With no pace, an echo of every line would only double the traffic.
		receipts := (name == capEcho || name == capLabels) && s.paced() && !s.bouncer.present
		if receipts || slices.Contains(wantedCaps, name) || name == capSASL && !s.registered && s.canLogIn(value) {
			s.server.offered = append(s.server.offered, name)
		}
	}
}

func (s *session) requestCaps() {
	offered := s.server.offered
	s.server.offered = nil
	switch request := "CAP REQ :" + strings.Join(offered, " "); {
	case offered == nil:
		s.afterCaps()
	case s.registered:
		s.urgent = append(s.urgent, request)
	default:
		s.wire.send(request)
	}
}

// afterCaps goes on with registering.
func (s *session) afterCaps() {
	switch {
	case s.registered:
	case s.config.SASL.Mechanism != "":
		s.beginLogin()
	default:
		s.wire.send("CAP END")
	}
}

// forgetStaleAccounts follows a server's ceasing to report them.
func (s *session) forgetStaleAccounts() {
	if s.server.hasAccounts() {
		return
	}
	for nick := range s.users {
		s.amend(nick, func(u *user) { u.account = "" })
	}
}
