package chat

import (
	"maps"
	"time"
)

const (
	// fairShare is how many bytes of asides one person may ask for at once: the
	// two lines of the longest roll. Past that, all that wait for them are surplus.
	fairShare = 850
	// byteCost is how long a byte counts against them: about a tenth of what IRC allows the bot.
	byteCost = 30 * time.Millisecond
	// longestDebt bounds how long someone who has stopped is kept waiting.
	longestDebt = 2 * fairShare * byteCost
)

// loads is how much each person has asked for of late.
type loads struct {
	clearAt map[string]time.Time // by Reply.For
	swept   time.Time
}

func (l *loads) charge(reply Reply, now time.Time) {
	if !reply.Aside {
		return
	}
	if l.clearAt == nil {
		l.clearAt = map[string]time.Time{}
	}
	if now.Sub(l.swept) > longestDebt {
		maps.DeleteFunc(l.clearAt, func(_ string, at time.Time) bool { return at.Before(now) })
		l.swept = now
	}
	debt := max(0, l.clearAt[reply.For].Sub(now)) + time.Duration(len(reply.Text))*byteCost
	l.clearAt[reply.For] = now.Add(min(debt, longestDebt))
}

// surplusAt returns the test for a reply to someone who has asked too much.
func (l *loads) surplusAt(now time.Time) func(Reply) bool {
	return func(reply Reply) bool { return reply.Aside && l.clearAt[reply.For].Sub(now) > fairShare*byteCost }
}
