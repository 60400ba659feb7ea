// Package discordtest is a scripted Discord for tests: one server, its gateway and its API, on
// loopback. It refuses what Discord's documents say it would, and fails the test if a request was
// malformed. It shares no code with the bot. Snowflakes are strings of digits.
package discordtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// What every Server starts with.
const (
	Token       = "the.secret.token"
	Application = "900000000000000001"
	Bot         = "900000000000000002"
	Guild       = "900000000000000003"
	// BotRole is the bot's own, and Moderators may manage messages.
	BotRole    = "900000000000000004"
	Moderators = "900000000000000005"
	Judges     = "900000000000000006"
)

// Permissions.
const (
	View           = 1 << 10
	Send           = 1 << 11
	ManageMessages = 1 << 13
	Embed          = 1 << 14
	Attach         = 1 << 15
	SendInThreads  = 1 << 38

	usual = View | Send | Embed | Attach | 1<<16 | SendInThreads
)

// Types of channel.
const (
	Text          = 0
	direct        = 1
	PublicThread  = 11
	PrivateThread = 12
	Forum         = 15
)

const patience = 30 * time.Second

// Server is safe for concurrent use.
type Server struct {
	// URL is the API's base.
	URL string
	// Arena is a text channel.
	Arena *Channel

	t           testing.TB
	description *description

	mu       sync.Mutex
	lastID   uint64
	channels map[string]*Channel
	users    map[string]*User
	messages map[string]*Message
	tokens   map[string]*Interaction
	// shown holds each message as it was made, or given new words. read is how many the test has gone past.
	shown    []Message
	read     int
	commands []Command
	faults   []*Fault
	// requests counts the answers by their status, and recent holds the times of the last second's, for the global limit.
	requests map[int]int
	recent   []time.Time
	gateway
}

// Channel is one of the server's, a thread, or someone's for direct messages.
type Channel struct {
	ID, Name string
	// Latest is the last message that all could see. It is read with the server locked.
	Latest Message
	kind   int
	parent *Channel
	// denied holds the permissions that an overwrite takes from a role or a member.
	denied           map[string]uint64
	archived, locked bool
	latestPost       string
	// members are a private thread's, or the one person of a direct channel.
	members []*User
	limit   bucket
}

// New starts a server. If DISCORD_API_SPEC is the path of Discord's openapi.json, each request must be valid by that too.
func New(t testing.TB) *Server {
	t.Helper()
	s := &Server{
		t: t, description: describedBy(t), lastID: 1e18, requests: map[int]int{},
		channels: map[string]*Channel{}, users: map[string]*User{}, messages: map[string]*Message{}, tokens: map[string]*Interaction{},
	}
	s.Heartbeat = time.Minute
	routes := http.NewServeMux()
	routes.HandleFunc("GET /gateway/", s.serveGateway)
	s.route(routes)
	listening := httptest.NewServer(routes)
	t.Cleanup(func() {
		s.Drop(0)
		listening.Close()
	})
	s.URL, s.address = listening.URL+"/api/v10", "ws"+strings.TrimPrefix(listening.URL, "http")+"/gateway"
	s.Arena = s.AddChannel("arena", Text, nil)
	return s
}

// Do changes the server's settings.
func (s *Server) Do(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *Server) newID() string {
	s.lastID++
	return fmt.Sprint(s.lastID)
}

// AddChannel makes a channel, or a thread of a parent. A private thread has members.
func (s *Server) AddChannel(name string, kind int, parent *Channel, members ...*User) *Channel {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &Channel{ID: s.newID(), Name: name, kind: kind, parent: parent, denied: map[string]uint64{}, members: members}
	if s.channels[c.ID] = c; parent != nil {
		parent.latestPost = c.ID
	}
	s.announce(c, "CREATE")
	return c
}

func (s *Server) announce(c *Channel, change string) {
	if c.parent != nil {
		s.dispatch("THREAD_"+change, c.object())
	} else {
		s.dispatch("CHANNEL_"+change, c.object())
	}
}

func (s *Server) change(c *Channel, change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.announce(c, "UPDATE")
}

// Rename renames a channel.
func (s *Server) Rename(c *Channel, name string) { s.change(c, func() { c.Name = name }) }

// Archive archives a thread, and may lock it.
func (s *Server) Archive(c *Channel, locked bool) {
	s.change(c, func() { c.archived, c.locked = true, locked })
}

// Deny sets what an overwrite takes from a role or a member.
func (s *Server) Deny(c *Channel, id string, permissions uint64) {
	s.change(c, func() { c.denied[id] = permissions })
}

// rights has no allowing overwrites, no owner and no administrator.
func (c *Channel) rights(id string, roles ...string) uint64 {
	if c.parent != nil {
		c = c.parent
	}
	rights := uint64(usual)
	if slices.Contains(roles, Moderators) {
		rights |= ManageMessages
	}
	for _, each := range append([]string{Guild, id}, roles...) {
		rights &^= c.denied[each]
	}
	return rights
}

// Await waits for something to become true. It is tested with the server locked.
func (s *Server) Await(what string, holds func() bool) {
	s.t.Helper()
	for started, done := time.Now(), false; ; time.Sleep(time.Millisecond) {
		if s.Do(func() { done = holds() }); done {
			return
		}
		if time.Since(started) > patience {
			s.t.Fatalf("%s never came, after:\n%s", what, s.Story())
		}
	}
}

// Expect reads up to a message whose String matches a pattern.
func (s *Server) Expect(pattern string) (found Message) {
	s.t.Helper()
	wanted := regexp.MustCompile("(?s)" + pattern)
	s.Await(pattern, func() bool {
		at := slices.IndexFunc(s.shown[s.read:], func(m Message) bool { return wanted.MatchString(m.String()) })
		if at >= 0 {
			found, s.read = s.shown[s.read+at], s.read+at+1
		}
		return at >= 0
	})
	return found
}

// Shown returns each message so far whose String matches a pattern, read or not.
func (s *Server) Shown(pattern string) (found []Message) {
	wanted := regexp.MustCompile("(?s)" + pattern)
	s.Do(func() {
		found = slices.DeleteFunc(slices.Clone(s.shown), func(m Message) bool { return !wanted.MatchString(m.String()) })
	})
	return found
}

// Story gives all that the bot has shown.
func (s *Server) Story() string {
	var story strings.Builder
	for _, m := range s.Shown("") {
		fmt.Fprintln(&story, m, m.Labels())
	}
	return story.String()
}

// AwaitBare waits until a message has lost its buttons, or is gone.
func (s *Server) AwaitBare(m Message) {
	s.t.Helper()
	s.Await("the removal of the buttons of "+m.String(), func() bool { return s.messages[m.ID] == nil || len(s.messages[m.ID].Components) == 0 })
}

// Answered counts the requests that got a status.
func (s *Server) Answered(status int) (count int) {
	s.Do(func() { count = s.requests[status] })
	return count
}

// Commands waits for the slash commands.
func (s *Server) Commands() (commands []Command) {
	s.t.Helper()
	s.Await("the slash commands", func() bool {
		commands = s.commands
		return commands != nil
	})
	return commands
}
