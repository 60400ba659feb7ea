package irc

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lrstanley/girc"
)

const (
	// zncName is the source of what ZNC says as a server.
	zncName = "irc.znc.in"
	// whoPatience is how long a channel's lines wait for their speakers' accounts.
	whoPatience = 10 * time.Second
	maxDeferred = 200
)

// networkLost is how ZNC's *status says so.
var networkLost = regexp.MustCompile(`^(Disconnected from IRC|You are currently disconnected|IRC connection timed out|Cannot connect to IRC|Connection Refused)|you are not connected to IRC`)

var serviceNicks = []string{"nickserv", "chanserv", "memoserv", "hostserv", "operserv", "botserv", "saslserv", "bouncerserv"}

// isBouncer reports whether a line is from one of ZNC's modules. No nick starts with *.
func (s *session) isBouncer(e *girc.Event) bool {
	return strings.HasPrefix(e.Source.Name, "*") && e.Source.Host != "" && checkChannel(param(e, 0)) != nil
}

// isService reports whether a sender would answer any reply with another line.
func isService(source *girc.Source) bool {
	return slices.Contains(serviceNicks, strings.ToLower(source.Name)) || source.Host == "services."
}

func (s *session) onBouncer(e *girc.Event) {
	s.bouncer.present = true
	s.passOver(e, "it is from a bouncer")
	switch {
	case e.Source.Name != "*status":
	case networkLost.MatchString(e.Last()):
		s.loseNetwork(e.Last())
	case e.Last() == "Connected!":
		s.regainNetwork()
	}
}

// loseNetwork is an outage, though the bouncer still answers.
func (s *session) loseNetwork(reason string) {
	s.Report.Fail("the bouncer has no network: " + reason)
	if s.bouncer.offline {
		return
	}
	s.log.Warn("the bouncer has no network", "reason", reason)
	s.bouncer.offline = true
	s.welcomed.Store(false)
	for _, c := range s.channels {
		s.exit(c)
	}
	s.ledger, s.idle, s.askNext = ledger{last: s.ledger.last}, nil, false
	s.retrySetbacks()
}

func (s *session) regainNetwork() {
	if !s.bouncer.offline {
		return
	}
	s.log.Info("the bouncer has its network again")
	s.bouncer.offline = false
	s.welcomed.Store(s.registered)
	for _, j := range s.joins {
		j.retry.StartAfter(0)
	}
}

// deferUntilWho keeps a line until the server has said who is logged in. ZNC puts
// no account on a line, so its speaker would be a stranger to their own fight.
func (c *channel) deferUntilWho(e *girc.Event) bool {
	if c.whoDue.IsZero() || len(c.deferred) >= maxDeferred {
		return false
	}
	c.deferred = append(c.deferred, e)
	return true
}

// hearDeferred ends a channel's wait for WHO.
func (s *session) hearDeferred(c *channel) {
	deferred := c.deferred
	c.deferred, c.whoDue = nil, time.Time{}
	for _, e := range deferred {
		s.hear(e, c)
	}
}
