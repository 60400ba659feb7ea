package irc

import (
	"slices"
	"strings"
	"time"

	"github.com/lrstanley/girc"

	"rollbot/chat"
)

const accountPrefix, maskPrefix = "account:", "mask:"

// user is someone who shares a channel with the bot, or has written to it.
type user struct {
	nick, ident, host string
	// account is empty if they are not logged in.
	account string
	// spokeIn is the key of the channel in which they last spoke.
	spokeIn string
	// toldOfRefusal is when they were last told that they refuse private lines.
	toldOfRefusal time.Time
}

func (u *user) mask() string {
	return u.nick + "!" + u.ident + "@" + u.host
}

func (u *user) isAt(source *girc.Source) bool {
	return u.ident == source.Ident && strings.EqualFold(u.host, source.Host)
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
		return maskPrefix + s.server.fold(u.nick) + "!" + u.ident + "@" + strings.ToLower(u.host)
	}
}

// describe returns a user as they are in a channel, or in private if that is nil.
func (s *session) describe(u *user, c *channel) chat.User {
	relay := s.relayEntry(u) != ""
	operator := !relay && (c != nil && s.server.operates(c.members[u]) || s.isAdmin(u))
	return chat.User{Nick: chat.Decode(u.nick), Identity: s.identity(u), Operator: operator, Unprivileged: relay}
}

func (s *session) isAdmin(u *user) bool {
	return s.server.adminEntry(&s.config, u) != ""
}

// isNamedBy reports whether a user fits "account:NAME", or a mask.
func (s *server) isNamedBy(pattern string, u *user) bool {
	if account, ok := strings.CutPrefix(pattern, accountPrefix); ok {
		return s.fold(account) == s.fold(u.account)
	}
	return u.host != "" && matches(s.fold(pattern), s.fold(u.mask()))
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
	} else if bothKnown := u.host != "" && e.Source.Host != ""; bothKnown && !u.isAt(e.Source) {
		u = s.replace(u, e.Source)
	}
	now := *u
	if e.Source.Host != "" {
		now.ident, now.host = e.Source.Ident, e.Source.Host
	}
	// Anyone can send a tag called "+account"; only the server sends "account".
	// Tags.Get would undo its escapes a second time.
	if s.server.caps[capAccountTag] && (e.Command == girc.PRIVMSG || e.Command == girc.INVITE) {
		now.account = accountOf(e.Tags["account"])
	}
	s.update(u, now)
	s.sight(u)
	return u
}

// replace takes a nick whose host has changed unannounced for somebody else's,
// and asks the server for their rank.
func (s *session) replace(old *user, source *girc.Source) *user {
	u := &user{nick: source.Name, ident: source.Ident, host: source.Host}
	channels := slices.Collect(s.channelsOf(old))
	for _, c := range channels {
		s.onLeave(c.room.Name, old.nick)
	}
	for _, c := range channels {
		s.admit(u, c, "")
		s.askWhenIdle("NAMES " + c.room.Name)
	}
	return u
}

// update changes a user, and tells the referee. A new nick, an announced new
// host and a login are still the same person. One who leaves an account is not.
func (s *session) update(u *user, now user) {
	if *u == now {
		return
	}
	old := *u
	*u = now
	if old.nick != u.nick {
		s.Sightings.Forget(s.server.fold(chat.Decode(old.nick)))
	}
	s.sight(u)
	before, after := s.describe(&old, nil), s.describe(u, nil)
	login := old.account == "" && now.account != ""
	if (old.account == now.account || login) && before.Identity != "" && before != after {
		s.post(chat.Renamed{From: before, To: after, Login: login})
		s.aliases = append(s.aliases[max(0, len(s.aliases)-maxAliases):], alias{before, u})
	}
	if s.users[s.server.fold(old.nick)] != u {
		return // They share no channel with us.
	}
	delete(s.users, s.server.fold(old.nick))
	s.users[s.server.fold(u.nick)] = u
	for c := range s.channelsOf(u) {
		if old.nick != u.nick {
			s.post(chat.Absent{Room: c.room, Nick: before.Nick})
			s.dismissGuest(c, u.nick)
		}
		s.announce(u, c)
	}
}

// alias is what a user was known as a short while ago.
type alias struct {
	was  chat.User
	user *user
}

const maxAliases = 256

// currentNick returns where the reader of a private line is now. It is empty if
// they have gone, so that whoever took their nick gets nothing.
func (s *session) currentNick(line chat.Reply) string {
	holder := s.users[s.server.fold(line.To)]
	if line.For == "" || holder != nil && s.identity(holder) == line.For {
		return line.To
	}
	for _, a := range slices.Backward(s.aliases) {
		if a.was.Nick != line.To || a.was.Identity != line.For {
			continue
		}
		if s.users[s.server.fold(a.user.nick)] == a.user {
			return a.user.nick
		}
		break
	}
	if holder != nil {
		return ""
	}
	return line.To // They share no channel with us.
}
