package irc

import (
	"regexp"
	"time"

	"rollbot/chat"
)

const (
	// settleTime lets all who come back from a split arrive, and get their ranks.
	settleTime = 3 * time.Second
	// Someone who comes back later than splitMemory is only a visitor.
	splitMemory = time.Hour
)

// splitReason names the two servers that have parted. Servers mark a user's own
// reason, so that it cannot pass for one.
var splitReason = regexp.MustCompile(`^[\w*-]+(\.[\w*-]+)+ [\w*-]+(\.[\w*-]+)+$`)

// split is a channel's part in a netsplit. The bot stays in the channel, but for
// those on the other side it was away.
type split struct {
	lost map[string]bool // by folded nick
	// healed is when the latest of them came back.
	began, healed time.Time
}

func (p *split) lose(nick string, now time.Time) {
	if now.Sub(p.began) > splitMemory {
		p.lost = map[string]bool{}
	}
	p.lost[nick], p.began = true, now
}

func (p *split) regain(nick string, now time.Time) {
	if p.lost[nick] && now.Sub(p.began) <= splitMemory {
		delete(p.lost, nick)
		p.healed = now
	}
}

// greetAfterSplits has the referee say where the fight stands, once for each
// channel that is whole again.
func (s *session) greetAfterSplits(now time.Time) {
	for _, c := range s.channels {
		if !c.split.healed.IsZero() && now.Sub(c.split.healed) >= settleTime {
			c.split = split{}
			if c.mute == nil {
				s.post(chat.Entered{Room: c.room})
			}
		}
	}
}
