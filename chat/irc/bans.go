package irc

import (
	"slices"
	"strings"

	"rollbot/chat"
)

// maxLastSeen bounds the accounts whose last masks are remembered.
const maxLastSeen = 5000

// accountBans are how servers start a ban on an account: Solanum, InspIRCd and UnrealIRCd.
var accountBans = []string{"$a:", "R:", "account:", "~a:", "~account:"}

func (s *session) onKick(name, nick string) {
	if c, u := s.channels[s.server.fold(name)], s.users[s.server.fold(nick)]; c != nil && u != nil {
		kicked := s.identity(u)
		s.post(chat.Expelled{Room: c.room, Covers: func(identity string) bool { return identity == kicked }})
	}
	s.onLeave(name, nick)
}

// rememberMask lets a ban that is set after someone has left still find them,
// where their identity does not hold their mask.
func (s *session) rememberMask(u *user) {
	identity := s.identity(u)
	if u.host == "" || identity == "" || strings.HasPrefix(identity, maskPrefix) {
		return
	}
	if s.lastMasks == nil || len(s.lastMasks) >= maxLastSeen {
		s.lastMasks = map[string]string{}
	}
	s.lastMasks[identity] = u.mask()
}

func (s *session) onBan(c *channel, ban string) {
	fold := (&server{caseMapping: s.server.caseMapping}).fold
	pattern, prefix := fold(ban), maskPrefix
	for _, start := range accountBans {
		if account, ok := strings.CutPrefix(ban, start); ok {
			pattern, prefix = fold(account), accountPrefix
		}
	}
	var known []string
	for _, u := range s.users {
		s.rememberMask(u)
	}
	for identity, mask := range s.lastMasks {
		if prefix == maskPrefix && matches(pattern, fold(mask)) {
			known = append(known, identity)
		}
	}
	s.post(chat.Expelled{Room: c.room, Covers: func(identity string) bool {
		name, ok := strings.CutPrefix(identity, prefix)
		return ok && matches(pattern, fold(name)) || slices.Contains(known, identity)
	}})
}
