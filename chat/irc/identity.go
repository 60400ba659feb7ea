package irc

import (
	"slices"
	"strings"

	"github.com/lrstanley/girc"

	"rollbot/chat"
)

const accountPrefix = "account:"

// user is someone who shares a channel with the bot, or has written to it.
type user struct {
	nick, ident, host string
	// account is empty if they are not logged in.
	account string
}

func (u *user) mask() string {
	return u.nick + "!" + u.ident + "@" + u.host
}

// identity is empty if the policy cannot vouch for the user.
func (s *session) identity(u *user) string {
	switch {
	case s.config.Identity == TrustNicks:
		return "nick:" + s.server.fold(u.nick)
	case u.account != "":
		return accountPrefix + s.server.fold(u.account)
	case s.config.Identity == AccountOnly || u.host == "":
		return ""
	default:
		return "mask:" + s.server.fold(u.nick) + "!" + u.ident + "@" + strings.ToLower(u.host)
	}
}

// describe returns a user as they are in a channel, or in private if that is nil.
func (s *session) describe(u *user, c *channel) chat.User {
	operator := c != nil && s.server.operates(c.members[u])
	return chat.User{Nick: chat.Decode(u.nick), Identity: s.identity(u), Operator: operator || s.isAdmin(u)}
}

func (s *session) isAdmin(u *user) bool {
	return slices.ContainsFunc(s.config.Admins, func(pattern string) bool {
		if account, ok := strings.CutPrefix(pattern, accountPrefix); ok {
			return s.server.fold(account) == s.server.fold(u.account)
		}
		return u.host != "" && matches(s.server.fold(pattern), s.server.fold(u.mask()))
	})
}

// matches reports whether text fits a pattern with * and ?. The standard
// library's matchers would take the [ and \ of a nick for syntax.
func matches(pattern, text string) bool {
	p, t, star, resume := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, t
			p++
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == text[t]):
			p++
			t++
		case star >= 0:
			resume++
			p, t = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// see returns the sender of an event, brought up to date from it.
func (s *session) see(e *girc.Event) *user {
	u := s.users[s.server.fold(e.Source.Name)]
	if u == nil {
		u = &user{nick: e.Source.Name}
	}
	now := *u
	if e.Source.Host != "" {
		now.ident, now.host = e.Source.Ident, e.Source.Host
	}
	// Anyone can send a tag called "+account"; only the server sends "account".
	if s.server.caps[capAccountTag] && e.Command == girc.PRIVMSG {
		now.account, _ = e.Tags.Get("account")
	}
	s.update(u, now)
	return u
}

// update changes a user, and tells the referee. A new nick or host is still the
// same person, while a login or a logout is another.
func (s *session) update(u *user, now user) {
	if *u == now {
		return
	}
	old := *u
	*u = now
	before, after := s.describe(&old, nil), s.describe(u, nil)
	if old.account == now.account && before.Identity != "" && before != after {
		s.post(chat.Renamed{From: before, To: after})
	}
	if s.users[s.server.fold(old.nick)] != u {
		return // They share no channel with us.
	}
	delete(s.users, s.server.fold(old.nick))
	s.users[s.server.fold(u.nick)] = u
	for c := range s.channelsOf(u) {
		if old.nick != u.nick {
			s.post(chat.Absent{Room: c.room, Nick: before.Nick})
		}
		s.announce(u, c)
	}
}
