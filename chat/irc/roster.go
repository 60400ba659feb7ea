package irc

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/lrstanley/girc"

	"rollbot/chat"
)

// channel is one that the bot is in.
type channel struct {
	room chat.Room
	// members have their rank modes, such as "ov".
	members map[*user]string
	guests  map[string]*guest // by folded nick
	// joined is by our clock. joinedOnServer is zero if the server did not say.
	joined, joinedOnServer time.Time
	split                  split

	// mute is nil while the bot can speak.
	mute *mute
	// tryingPlain is set from the refusal of a formatted line until the server has
	// answered for a plain one: any after the number lastFormatted.
	tryingPlain   bool
	lastFormatted int
	// throttled is set once the log has advised voice.
	throttled bool
	// deferred lines wait for the answer to WHO, until whoDue.
	deferred []*girc.Event
	whoDue   time.Time
}

// track follows who is in which channel, and with what rank.
func (s *session) track(e *girc.Event) {
	switch e.Command {
	case girc.JOIN:
		s.onJoin(e)
	case girc.PART:
		s.onLeave(param(e, 0), e.Source.Name)
	case girc.KICK:
		s.onKick(param(e, 0), param(e, 1))
	case girc.QUIT:
		s.onQuit(e)
	case girc.NICK:
		s.onNick(e)
	case girc.MODE:
		s.onMode(e)
	case girc.RPL_NAMREPLY:
		s.onNames(e)
	case girc.RPL_ENDOFNAMES:
		s.askWho(param(e, 1))
	case girc.RPL_ENDOFWHO:
		if c := s.channels[s.server.fold(param(e, 1))]; c != nil && !slices.Contains(s.idle, accountsQuery(c)) {
			s.hearDeferred(c)
		}
	case girc.RPL_WHOREPLY:
		s.amend(param(e, 5), func(u *user) { u.ident, u.host = param(e, 2), param(e, 3) })
	case girc.RPL_WHOSPCRPL:
		account := accountOf(param(e, 4))
		s.amend(param(e, 3), func(u *user) { u.ident, u.host, u.account = param(e, 1), param(e, 2), account })
	case girc.CAP_ACCOUNT:
		s.amend(e.Source.Name, func(u *user) { u.account = accountOf(param(e, 0)) })
	case girc.CAP_CHGHOST:
		if s.isSelf(e.Source.Name) {
			s.self.ident, s.self.host = param(e, 0), param(e, 1)
		}
		s.amend(e.Source.Name, func(u *user) { u.ident, u.host = param(e, 0), param(e, 1) })
	}
}

// accountOf reads an account, which "*" and "0" stand for the lack of.
func accountOf(field string) string {
	if field == "*" || field == "0" {
		return ""
	}
	return field
}

func (s *session) amend(nick string, change func(*user)) {
	if u := s.users[s.server.fold(nick)]; u != nil {
		now := *u
		change(&now)
		s.update(u, now)
	}
}

func (s *session) channelsOf(u *user) iter.Seq[*channel] {
	return func(yield func(*channel) bool) {
		for _, c := range s.channels {
			if _, member := c.members[u]; member && !yield(c) {
				return
			}
		}
	}
}

func (s *session) announce(u *user, c *channel) {
	if c.mute == nil {
		s.post(chat.Present{Room: c.room, User: s.describe(u, c)})
	}
}

func (s *session) admit(u *user, c *channel, modes string) {
	s.users[s.server.fold(u.nick)] = u
	c.members[u] = modes
	s.dismissGuest(c, u.nick)
	s.announce(u, c)
}

func (s *session) onJoin(e *girc.Event) {
	name := param(e, 0)
	key := s.server.fold(name)
	if s.isSelf(e.Source.Name) && name != "" {
		s.self.ident, s.self.host = e.Source.Ident, e.Source.Host
		s.regainNetwork()
		if s.unwanted[key] && s.plannedJoin(name) == nil {
			s.log.Warn("left a room that nobody asked for", "room", name)
			s.urgent = append(s.urgent, "PART "+name)
			return
		}
		room := chat.Room{Name: name, Key: key}
		s.channels[key] = &channel{
			room: room, members: map[*user]string{}, guests: map[string]*guest{},
			joined: time.Now(), joinedOnServer: serverTime(e),
		}
		s.log.Info("joined", "room", name)
		s.onEntered(room)
		s.unpublished = true
		s.adminsDue = time.Now().Add(adminsPause) // The join has shown our own ident.
		s.post(chat.Entered{Room: room})
		return
	}
	if c := s.channels[key]; c != nil {
		u := s.see(e)
		if s.server.caps[capExtendedJoin] && s.server.hasAccounts() {
			now := *u
			now.account = accountOf(param(e, 1))
			s.update(u, now)
		}
		s.admit(u, c, "")
		c.split.regain(s.server.fold(u.nick), time.Now())
	}
}

func (s *session) onLeave(name, nick string) {
	c := s.channels[s.server.fold(name)]
	switch u := s.users[s.server.fold(nick)]; {
	case c == nil:
	case s.isSelf(nick):
		s.log.Warn("put out of a room", "room", name)
		s.onPutOut(c.room)
		s.exit(c)
	case u != nil:
		s.rememberMask(u)
		delete(c.members, u)
		s.dismissGuestsOf(c, u)
		s.forgetIfGone(u)
		s.post(chat.Absent{Room: c.room, Nick: chat.Decode(u.nick)})
	}
}

// exit forgets a channel.
func (s *session) exit(c *channel) {
	delete(s.channels, c.room.Key)
	s.dropReplies(c.room.Name)
	for u := range c.members {
		s.forgetIfGone(u)
	}
	s.unpublished = true
	s.post(chat.Exited{Room: c.room})
}

// forgetIfGone drops a user whose changes we would no longer see.
func (s *session) forgetIfGone(u *user) {
	for range s.channelsOf(u) {
		return
	}
	delete(s.users, s.server.fold(u.nick))
}

func (s *session) onQuit(e *girc.Event) {
	// Anybody may now take the nick, and the private lines that wait for it.
	s.dropReplies(chat.Decode(e.Source.Name))
	s.nickFreed(e.Source.Name)
	if u := s.users[s.server.fold(e.Source.Name)]; u != nil {
		for c := range s.channelsOf(u) {
			s.onLeave(c.room.Name, u.nick)
			if splitReason.MatchString(e.Last()) {
				c.split.lose(s.server.fold(u.nick), time.Now())
			}
		}
	}
}

func (s *session) onNick(e *girc.Event) {
	nick := param(e, 0)
	switch {
	case nick == "":
	case s.isSelf(e.Source.Name):
		s.self.nick = nick
		s.unpublished = true
	default:
		s.nickFreed(e.Source.Name)
		u := s.see(e)
		now := *u
		now.nick = nick
		s.update(u, now)
	}
}

func (s *session) onMode(e *girc.Event) {
	c := s.channels[s.server.fold(param(e, 0))]
	if c == nil {
		return
	}
	s.modesChanged(c, e)
	adding, next := true, 2
	for _, mode := range param(e, 1) {
		switch {
		case mode == '+' || mode == '-':
			adding = mode == '+'
		case strings.ContainsRune(s.server.rankModes, mode):
			u := s.users[s.server.fold(param(e, next))]
			next++
			if modes, member := c.members[u]; member {
				modes = strings.ReplaceAll(modes, string(mode), "")
				if adding {
					modes += string(mode)
				}
				s.admit(u, c, modes)
			}
		case mode == 'b' && adding:
			s.onBan(c, param(e, next))
			next++
		case mode == 'c' && !adding:
			delete(s.plainRooms, c.room.Key)
		case mode == 'k' && adding:
			s.learnKey(c.room, param(e, next))
			next++
		case strings.ContainsRune(s.server.alwaysParam, mode), adding && strings.ContainsRune(s.server.setParam, mode):
			next++
		}
	}
}

func (s *session) onNames(e *girc.Event) {
	c := s.channels[s.server.fold(param(e, 2))]
	if c == nil {
		return
	}
	for entry := range strings.FieldsSeq(e.Last()) {
		mask := strings.TrimLeft(entry, s.server.rankSymbols)
		var modes []byte
		for _, symbol := range []byte(entry[:len(entry)-len(mask)]) {
			modes = append(modes, s.server.rankModes[strings.IndexByte(s.server.rankSymbols, symbol)])
		}
		if source := girc.ParseSource(mask); mask != "" && !s.isSelf(source.Name) {
			s.admit(s.see(&girc.Event{Source: source}), c, string(modes))
		}
	}
}

// askWho learns who is in a channel, so that they can be
// named before they have spoken. It asks only when nothing else waits.
func (s *session) askWho(name string) {
	switch c := s.channels[s.server.fold(name)]; {
	case c == nil || len(c.members) == 0:
	case s.server.whox && s.server.hasAccounts():
		s.askWhenIdle(accountsQuery(c))
		if s.bouncer.present && !s.server.caps[capAccountTag] {
			c.whoDue = time.Now().Add(whoPatience)
		}
	case !s.server.caps[capHostsInNames]:
		s.askWhenIdle("WHO " + name)
	}
}

func accountsQuery(c *channel) string {
	return "WHO " + c.room.Name + " %uhna"
}

func (s *session) askWhenIdle(line string) {
	if !slices.Contains(s.idle, line) {
		s.idle = append(s.idle, line)
	}
}
