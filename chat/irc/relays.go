package irc

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/lrstanley/girc"

	"rollbot/chat"
)

const (
	relayPrefix = "relay:"
	// relaySeparator is in the nicks that a bridge makes with RELAYMSG, and in no other.
	relaySeparator = "/"
	// maxGuests bounds the names kept for one channel.
	maxGuests = 500
)

// guest is someone who has spoken in a channel through a relay.
type guest struct {
	chat.User
	relay *user
	heard time.Time
}

// relayedForms are the ways in which bridges name a speaker, after an optional
// [origin]. The origin is part of who they are, so that one who is relayed as
// "[eve] …" cannot go on with "<ann> …" and be Ann.
var relayedForms = []*regexp.Regexp{
	regexp.MustCompile(`^(\[[^\]]{1,64}\] ?)?<([^>]{1,64})>:? (.*)`),
	regexp.MustCompile(`^()\[([^\]]{1,64})\]:? (.*)`),
	regexp.MustCompile(`^()\(([^)]{1,64})\):? (.*)`),
	regexp.MustCompile(`^()([^:\s]{1,64}): (.*)`),
}

// relayedAction is "/me" as a bridge shows it.
var relayedAction = regexp.MustCompile(`^()\* (\S{1,64}) (.*)`)

// namedWithProtocol is matterbridge's "Ann (discord): text".
var namedWithProtocol = regexp.MustCompile(`^(.{1,64}?) \(([\w.-]{1,32})\): (.*)`)

// isEdit reports whether a bridge is repeating a line that its author has changed.
func isEdit(text string) bool {
	// StripRaw is slow, and every line comes here.
	return strings.Contains(text, ")") && strings.HasSuffix(strings.TrimSpace(girc.StripRaw(text)), " (edited)")
}

// relayEntry returns the entry of Config.Relays that names a user, if any.
func (s *session) relayEntry(u *user) string {
	return s.server.relayEntry(&s.config, u)
}

func (s *server) relayEntry(config *Config, u *user) string {
	for _, entry := range config.Relays {
		if s.fold(entry) == s.fold(u.nick) || s.isNamedBy(entry, u) {
			return entry
		}
	}
	return ""
}

// unwrap turns a relay's message into that of the person whom it names.
func (s *session) unwrap(message *chat.Message, relay *user, c *channel) {
	text := strings.TrimSpace(girc.StripRaw(message.Text))
	match := relayedAction.FindStringSubmatch(text)
	message.Action = message.Action || match != nil
	for _, form := range relayedForms {
		if match == nil {
			match = form.FindStringSubmatch(text)
		}
	}
	if match == nil {
		match = namedWithProtocol.FindStringSubmatch(text)
		if match == nil {
			return
		}
		match[1], match[2] = "["+match[2]+"]", match[1]
	}
	// Bridges put invisible characters into names, so as not to alert their owners.
	name := strings.Join(strings.Fields(strings.Map(dropInvisible, strings.TrimLeft(match[2], "~&@%+"))), " ")
	if name == "" || s.isSelf(name) && strings.HasPrefix(text, name+":") {
		return
	}
	message.From, message.Text = s.admitGuest(c, relay, strings.TrimSpace(match[1]), name), match[3]
}

func dropInvisible(r rune) rune {
	if unicode.IsControl(r) || unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}

// guestIdentity is empty if the policy cannot vouch for the relay itself.
func (s *session) guestIdentity(relay *user, origin, name string) string {
	voucher := s.identity(relay)
	if voucher == "" {
		return ""
	}
	// Anyone can take a bare nick, so its guests belong to whoever has it. A
	// mask or an account keeps its guests when the relay moves.
	if entry := s.relayEntry(relay); isAccountOrMask(entry) {
		voucher = entry
	}
	return relayPrefix + strings.ToLower(voucher+" "+origin+"<"+name+">")
}

func (s *session) admitGuest(c *channel, relay *user, origin, name string) chat.User {
	// The bot's lines start with a nick, which must not read as a command to other bots.
	isSymbol := func(r rune) bool { return r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	nick := cmp.Or(strings.TrimLeftFunc(name, isSymbol), "guest")
	identity := s.guestIdentity(relay, origin, name)
	// Nor may it be anyone else's. No IRC nick has an @.
	for suffix := "@" + chat.Decode(relay.nick); ; nick, suffix = nick+suffix, "_" {
		other := c.guests[s.server.fold(nick)]
		if !s.isSelf(nick) && s.users[s.server.fold(nick)] == nil && (other == nil || other.Identity == identity) {
			break
		}
	}

	g := c.guests[s.server.fold(nick)]
	if g == nil {
		if len(c.guests) >= maxGuests {
			byHeard := func(a, b *guest) int { return a.heard.Compare(b.heard) }
			s.dismissGuest(c, slices.MinFunc(slices.Collect(maps.Values(c.guests)), byHeard).Nick)
		}
		g = &guest{User: chat.User{Nick: nick, Identity: identity, Unprivileged: true}}
		c.guests[s.server.fold(nick)] = g
		s.post(chat.Present{Room: c.room, User: g.User})
	}
	g.relay, g.heard = relay, time.Now()
	return g.User
}

func (s *session) dismissGuest(c *channel, nick string) {
	if g := c.guests[s.server.fold(nick)]; g != nil {
		delete(c.guests, s.server.fold(nick))
		s.post(chat.Absent{Room: c.room, Nick: g.Nick})
	}
}

func (s *session) dismissGuestsOf(c *channel, relay *user) {
	for _, g := range c.guests {
		if g.relay == relay {
			s.dismissGuest(c, g.Nick)
		}
	}
}

// forGuest reports whether a private line is for a guest, and so has nowhere to
// go: the nick on IRC would be a stranger's.
func (s *session) forGuest(line chat.Reply) bool {
	for _, c := range s.channels {
		if line.For == "" && c.guests[s.server.fold(line.To)] != nil {
			return true
		}
	}
	return strings.HasPrefix(line.For, relayPrefix)
}
