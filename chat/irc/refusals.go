package irc

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/lrstanley/girc"

	"rollbot/chat"
)

// refusal is what a server means by turning a line or a JOIN away.
type refusal int

const (
	forbidden refusal = iota + 1
	// tooSoon is for too many new targets, and throttled for too many lines to one.
	tooSoon
	throttled
	noSuchNick
	// cannotJoin is never about a line.
	cannotJoin
)

const errForwarded = "470"

var refusals = map[string]refusal{
	girc.ERR_NOSUCHNICK: noSuchNick, "439": tooSoon, "707": tooSoon,

	girc.ERR_CANNOTSENDTOCHAN: forbidden, girc.ERR_NOSUCHCHANNEL: forbidden,
	"408": forbidden,                   // no colours
	"415": forbidden, "477": forbidden, // only for those with an account
	"486": forbidden, "531": forbidden, "716": forbidden, // no private messages from strangers

	girc.ERR_TOOMANYCHANNELS: cannotJoin, girc.ERR_CHANNELISFULL: cannotJoin, girc.ERR_INVITEONLYCHAN: cannotJoin,
	girc.ERR_BANNEDFROMCHAN: cannotJoin, girc.ERR_BADCHANNELKEY: cannotJoin, girc.ERR_UNAVAILRESOURCE: cannotJoin,
	errForwarded: cannotJoin, "479": cannotJoin, "480": cannotJoin, "489": cannotJoin, "520": cannotJoin,
}

var (
	// throttleNotice is all that Solanum and its kin say of a line that they drop.
	throttleNotice = regexp.MustCompile(`^\*\*\* Message to (\S+) throttled due to flooding`)
	namedWait      = regexp.MustCompile(`wait (\d{1,3}) sec`)
	// floodReason is how UnrealIRCd words its limits: that of each target, and a channel's +f.
	floodReason = regexp.MustCompile(`^((Channel|User) is being flooded|Flooding \()`)
)

const (
	throttleRest = 2 * time.Second
	targetRest   = 20 * time.Second
	// Each refusal in a row lengthens the rest, up to longestRest times the first.
	longestRest = 4
	// A private line is given up after maxTries.
	maxTries = 20
	// maxTried bounds the targets whose tries are counted.
	maxTried = 1000
	// refusalNoticeInterval lets one notice stand for all the refused lines of an answer.
	refusalNoticeInterval = 5 * time.Second
)

// isThrottle reports whether a line was refused for coming too fast, and not for what it
// said. UnrealIRCd gives that the numerics of a ban, so only the reason tells them apart.
func isThrottle(e *girc.Event) bool {
	return e.Command == girc.NOTICE || floodReason.MatchString(e.Last())
}

func (s *session) onNotice(e *girc.Event) {
	switch match := throttleNotice.FindStringSubmatch(e.Last()); {
	case match != nil && e.Source.Host == "":
		s.onRefusal(e, match[1], throttled)
	case s.isBouncer(e):
		s.onBouncer(e)
	default:
		s.passOver(e, "it is a notice")
	}
}

func (s *session) onRefusal(e *girc.Event, target string, kind refusal) {
	c := s.channels[s.server.fold(target)]
	if c == nil && checkChannel(target) == nil || kind == cannotJoin {
		s.onJoinRefused(e)
		return
	}
	if isThrottle(e) {
		kind = throttled
	}
	// Another server's refusal may come after our own has answered for the line.
	if c == nil && kind == forbidden {
		s.reportRefusedPrivate(target, e.Last())
	}
	i := s.answered(e, target)
	if i < 0 {
		return
	}
	switch line := s.ledger.remove(i); {
	case c != nil && c.mute != nil:
		c.mute.asking = false
	case kind == tooSoon || kind == throttled:
		s.slowDown(line, kind, e.Last())
	case c != nil:
		s.onForbidden(c, line, e.Last())
	}
	s.retrySetbacks()
}

// slowDown has a line sent again after a rest.
func (s *session) slowDown(line sentLine, kind refusal, reason string) {
	if len(s.tries) >= maxTried {
		clear(s.tries)
	}
	if s.setbacks[line.target] == nil {
		s.tries[line.target]++
	}
	tries, rest := s.tries[line.target], targetRest
	if kind == throttled {
		rest = throttleRest
	}
	rest *= time.Duration(min(tries, longestRest))
	if match := namedWait.FindStringSubmatch(reason); match != nil {
		seconds, _ := strconv.Atoi(match[1]) // The pattern allows only a few digits.
		rest = time.Duration(seconds+1) * time.Second
	}
	s.Report.Fail(line.To + ": " + reason)
	switch c := s.channels[line.target]; {
	case line.Private && tries > maxTries:
		s.log.Warn("gave up a private line", "to", line.To, "reason", reason)
		return
	case c != nil && !c.throttled:
		c.throttled = true
		s.log.Warn("the server dropped a line, which will be sent again; a rank for the bot, such as voice (+v), may help",
			"room", line.To, "reason", reason)
	default:
		s.log.Debug("a refused line will be sent again", "to", line.To, "reason", reason, "retry_in", rest)
	}
	s.setBack(line, rest)
}

// setback is the refused lines to one target. They go back to the outbox once
// the server has answered for the rest, so that they keep their order.
type setback struct {
	lines map[int]chat.Reply // by number
	rest  time.Duration
	// receipt is the latest of any line to the target. It must wait for these.
	receipt chat.Delivered
}

func (b *setback) cover(receipt chat.Delivered) {
	if receipt.Entry > b.receipt.Entry {
		b.receipt = receipt
	}
}

func (s *session) setBack(line sentLine, rest time.Duration) {
	back := s.setbacks[line.target]
	if back == nil {
		back = &setback{lines: map[int]chat.Reply{}}
		s.setbacks[line.target] = back
	}
	back.cover(line.Receipt)
	line.Receipt = chat.Delivered{}
	back.lines[line.number], back.rest = line.Reply, max(back.rest, rest)
	s.outbox.Hold(line.Reply, answerLimit)
}

func (s *session) retrySetbacks() {
	for target, back := range s.setbacks {
		if s.ledger.oldest(target) >= 0 {
			continue
		}
		delete(s.setbacks, target)
		for _, number := range slices.Backward(slices.Sorted(maps.Keys(back.lines))) {
			line := back.lines[number]
			line.Receipt, back.receipt = back.receipt, chat.Delivered{}
			s.outbox.PutBack(line)
			s.outbox.Hold(line, back.rest)
		}
	}
}

// dropReplies drops all that waits for a room or a nick, sent or not.
func (s *session) dropReplies(name string) {
	s.outbox.Drop(name)
	s.ledger.forget(s.server.fold(name))
	delete(s.setbacks, s.server.fold(name))
}

// reportRefusedPrivate tells someone in a room that they have refused a private line.
func (s *session) reportRefusedPrivate(nick, reason string) {
	s.log.Info("a private line was refused", "to", nick, "reason", reason)
	s.outbox.Drop(nick) // The rest would be refused too.
	u := s.users[s.server.fold(nick)]
	if u == nil || time.Since(u.toldOfRefusal) < refusalNoticeInterval {
		return
	}
	var where *channel
	for c := range s.channelsOf(u) {
		if c.mute == nil && (where == nil || c.room.Key == u.spokeIn) {
			where = c
		}
	}
	if where != nil {
		u.toldOfRefusal = time.Now()
		const format = "%s: I have a private answer for you, but you refuse private messages from %s. Allow them, and ask again."
		text := fmt.Sprintf(format, chat.Decode(u.nick), s.self.nick)
		s.outbox.Put(chat.Reply{To: where.room.Name, Text: text, For: s.identity(u), Aside: true})
	}
}
