package irc

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

// Each test of what a server refuses runs with each way of learning it.
var receiptCaps = []string{"", "echo-message", "echo-message labeled-response batch"}

var privmsgLine = regexp.MustCompile(`^(@label=\d+ )?PRIVMSG (\S+) :(.*)`)

// script is a server that takes the bot's lines in order, and may refuse them or hold them back.
type script struct {
	*stage
	echoes bool
	// refuse returns the server's answer to a line that it does not take.
	refuse func(to, text string) string
	// cost, if set, is how long a line counts against the bot. As on UnrealIRCd, the
	// server reads nothing while the bot is 10 s in debt, and kills at 8,000 bytes unread.
	cost   func(line string) time.Duration
	paidAt time.Time
	unread []string
	// said are the lines that it took, as "target text".
	said     []string
	refusals int
}

func newScript(s *stage, caps string) *script {
	s.t.Logf("the server offers %q", caps)
	time.Sleep(10 * time.Second)
	s.During(time.Second, "")
	s.Silent.Store(true)
	return &script{stage: s, echoes: caps != "", refuse: func(string, string) string { return "" }}
}

// run plays the server for a while.
func (s *script) run(length time.Duration) {
	s.t.Helper()
	for end := time.Now().Add(length); time.Now().Before(end); {
		s.unread = append(s.unread, s.During(250*time.Millisecond, "")...)
		if size := len(strings.Join(s.unread, "\r\n")); size > 8000 {
			s.t.Fatalf("killed for Excess Flood, with %d bytes unread", size)
		}
		for len(s.unread) > 0 && time.Until(s.paidAt) < 10*time.Second {
			s.take(s.unread[0])
			s.unread = s.unread[1:]
		}
	}
}

func (s *script) take(line string) {
	if s.cost != nil {
		s.paidAt = time.Now().Add(max(0, time.Until(s.paidAt)) + s.cost(line))
	}
	if token, ok := strings.CutPrefix(line, "PING "); ok {
		s.Send("PONG irc.test " + token)
	}
	match := privmsgLine.FindStringSubmatch(line)
	if match == nil {
		return
	}
	label, to, text := match[1], match[2], match[3]
	if answer := s.refuse(to, text); answer != "" {
		s.refusals++
		s.Send(label + ":irc.test " + answer)
		return
	}
	s.said = append(s.said, to+" "+text)
	if s.echoes {
		s.Send(label + ":rollbot!~rollbot@bot.test PRIVMSG " + to + " :" + text)
	}
}

// count returns how often a pattern occurs in what the server took.
func (s *script) count(pattern string) int {
	return len(regexp.MustCompile("(?m)"+pattern).FindAllString(strings.Join(s.said, "\n"), -1))
}

func (s *script) needOnce(t *testing.T, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if n := s.count(pattern); n != 1 {
			t.Errorf("%q was said %d times in:\n%s", pattern, n, strings.Join(s.said, "\n"))
		}
	}
}
