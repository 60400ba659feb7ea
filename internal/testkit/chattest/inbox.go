// Package chattest is what the tests of every network share: waiting for a line
// or an event, and a referee to stand behind a transport.
package chattest

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

// Patience is how long a test waits for something that should happen.
const Patience = 45 * time.Second

// Inbox holds the lines that one end of a connection has read.
type Inbox struct {
	t     testing.TB
	lines chan string
}

// NewInbox returns an inbox with room for all that a test is sent.
func NewInbox(t testing.TB) *Inbox {
	t.Helper()
	return &Inbox{t: t, lines: make(chan string, 20_000)}
}

var colours = regexp.MustCompile("\x03(\\d\\d)?|</?font[^>]*>")

// Put adds a line, without its colours. Its bold stays.
func (in *Inbox) Put(line string) {
	in.lines <- colours.ReplaceAllString(line, "")
}

// End says that the connection has ended.
func (in *Inbox) End() {
	close(in.lines)
}

// Next waits for a line.
func (in *Inbox) Next() string {
	in.t.Helper()
	return in.Expect("(?s).*")[0]
}

// Expect reads up to a line that matches a pattern, and returns its groups.
func (in *Inbox) Expect(pattern string) []string {
	in.t.Helper()
	groups, _ := in.Until(pattern)
	return groups
}

// Until is Expect, and also returns the lines that came first.
func (in *Inbox) Until(pattern string) (groups, before []string) {
	in.t.Helper()
	wanted, timeout := regexp.MustCompile(pattern), time.After(Patience)
	for {
		select {
		case line, open := <-in.lines:
			if !open {
				in.t.Fatalf("the connection ended before %s, after:\n%s", pattern, strings.Join(before, "\n"))
			}
			if groups := wanted.FindStringSubmatch(line); groups != nil {
				return groups, before
			}
			before = append(before, line)
		case <-timeout:
			in.t.Fatalf("no %s came, after:\n%s", pattern, strings.Join(before, "\n"))
		}
	}
}

// During returns the unread lines that match a pattern, and those that come
// before a time has passed or the connection has ended.
func (in *Inbox) During(wait time.Duration, pattern string) (matches []string) {
	wanted, timeout := regexp.MustCompile(pattern), time.After(wait)
	for {
		select {
		case line, open := <-in.lines:
			if !open {
				return matches
			}
			if wanted.MatchString(line) {
				matches = append(matches, line)
			}
		case <-timeout:
			return matches
		}
	}
}
