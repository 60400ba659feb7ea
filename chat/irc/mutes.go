package irc

import (
	"slices"
	"strings"
	"time"

	"github.com/lrstanley/girc"

	"rollbot/chat"
)

// muteProbe finds out whether a mute has ended. While it lasts, nobody sees the line.
const muteProbe = "I can speak here again."

// mute is a channel's refusing all that the bot says. For the referee the bot
// has then left, so that no clock runs on a prompt that nobody saw.
type mute struct {
	reason string
	retry  chat.JoinRetry
	// asking is set while a probe is on its way.
	asking bool
}

func isFormatted(text string) bool {
	return girc.StripRaw(text) != text
}

// onForbidden tries a line without its formatting, if it had any, since servers
// give one numeric for a ban, for +m and for +c.
func (s *session) onForbidden(c *channel, line sentLine, reason string) {
	if isFormatted(line.Text) {
		c.tryingPlain = true
		s.setBack(line, 0)
		return
	}
	s.log.Warn("cannot speak in a room; its clocks are stopped", "room", c.room.Name, "reason", reason)
	s.Report.Fail(c.room.Name + ": " + reason)
	c.mute, c.tryingPlain = &mute{reason: reason}, false
	c.mute.retry.Try(time.Now()) // The refused line was the first try.
	s.dropReplies(c.room.Name)
	s.unpublished = true
	s.post(chat.Exited{Room: c.room})
}

// spokeIn follows a channel's taking a line.
func (s *session) spokeIn(c *channel, line sentLine) {
	if c.tryingPlain && line.number > c.lastFormatted {
		s.log.Info("a room refuses formatting, and will get none", "room", c.room.Name)
		c.tryingPlain, s.plainRooms[c.room.Key] = false, true
	}
	if c.mute == nil || line.Text != muteProbe {
		return
	}
	s.log.Info("can speak again", "room", c.room.Name)
	c.mute = nil
	s.unpublished = true
	s.post(chat.Entered{Room: c.room})
	for u := range c.members {
		s.announce(u, c)
	}
	for _, g := range c.guests {
		s.post(chat.Present{Room: c.room, User: g.User})
	}
}

// probeMutes queues a probe for each muted channel that is due one.
func (s *session) probeMutes(now time.Time) {
	for _, c := range s.channels {
		if c.mute != nil && !c.mute.asking && c.mute.retry.Try(now) {
			c.mute.asking = true
			s.probes = append(s.probes, c)
		}
	}
}

// modesChanged brings the next probe forward, if a MODE may have ended a mute:
// it lifts something, makes an exception, or gives the bot a rank.
func (s *session) modesChanged(c *channel, e *girc.Event) {
	if c.mute != nil && (strings.ContainsAny(param(e, 1), "-e") || slices.ContainsFunc(e.Params, s.isSelf)) {
		c.mute.retry.StartAfter(0)
	}
}
