package aim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"rollbot/chat"
	"rollbot/chat/internal/link"
)

const (
	// After pingAfter of silence the server is asked something, and after
	// deadAfter it is given up.
	pingAfter = 25 * time.Second
	deadAfter = time.Minute
	// A clean stop sends replies until farewellTimeout.
	farewellTimeout = 3 * time.Second
)

// A join is several requests inside the server, under a third limit.
var joinPace = chat.Pace{Burst: 20, Interval: 5 * time.Second}

// session is one connection. One goroutine owns all of it but the outboxes.
type session struct {
	*memory
	config Config
	joins  joins
	wire   *wire
	post   func(chat.Event)
	log    *slog.Logger

	self     string
	online   atomic.Bool
	stopping bool
	// heard is when the server last sent anything, and pinged is set if it has been asked since.
	heard  time.Time
	pinged bool
	// fault, once set, ends the connection.
	fault error

	rooms      map[roomID]*room
	roomsByKey map[string]*room
	// accepted are the invitations whose rooms have not let us in yet.
	accepted  map[roomID]time.Time
	joinPacer *chat.Pacer

	public, private lane
	// toldAt is when the private limit was last drawn on: for lastTold, or for a ping if that is nil.
	toldAt   time.Time
	lastTold *chat.Reply
}

func newSession(memory *memory, wire *wire, post func(chat.Event), log *slog.Logger) *session {
	config := *memory.LatestConfig()
	return &session{
		memory: memory, config: config, wire: wire, post: post, log: log,
		joins: plannedJoins(config, memory.Report.Invited()), self: config.ScreenName, heard: time.Now(),
		rooms: map[roomID]*room{}, roomsByKey: map[string]*room{}, accepted: map[roomID]time.Time{},
		joinPacer: chat.NewPacer(joinPace), public: newLane(config.RoomPace), private: newLane(config.PrivatePace),
	}
}

// run returns when the connection has ended.
func (s *session) run(ctx context.Context) error {
	hangUp := func() { _ = s.wire.conn.Close() }
	defer context.AfterFunc(ctx, func() { time.AfterFunc(link.HangUpLimit, hangUp) })()

	s.wire.open()
	defer func() {
		s.wire.close()
		for _, r := range s.rooms {
			s.post(chat.Exited{Room: r.Room})
		}
	}()
	if err := s.serve(ctx, func() bool { return false }); err != nil || !s.online.Load() {
		return err
	}

	s.stopping = true
	farewell, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellTimeout)
	defer cancel()
	err := s.serve(farewell, func() bool { return s.public.Empty() && s.private.Empty() && s.allHeard() })
	s.wire.send(frame{kind: signOffFrame})
	return err
}

// serve handles frames and sends replies until ctx ends or done reports true.
// It returns an error if the connection ends first.
func (s *session) serve(ctx context.Context, done func() bool) error {
	ticker := time.NewTicker(time.Second / 2)
	defer ticker.Stop()
	for s.fault == nil {
		maySay, mayTell := after(s.public.flush(s.say)), after(s.private.flush(s.tell))
		if done() {
			return nil
		}
		select {
		case f, open := <-s.wire.frames:
			if !open {
				return fmt.Errorf("the connection ended: %w", s.wire.err)
			}
			s.onFrame(f)
		case now := <-ticker.C:
			s.keepUp(now)
		case <-ctx.Done():
			return nil
		case <-s.public.Ready():
		case <-s.private.Ready():
		case <-s.Reconfigured:
			s.reconfigure()
		case <-maySay:
		case <-mayTell:
		}
	}
	return s.fault
}

// after never receives if there is nothing to wait for.
func after(wait time.Duration) <-chan time.Time {
	if wait == 0 {
		return nil
	}
	return time.After(wait)
}

// keepUp does what falls due with time.
func (s *session) keepUp(now time.Time) {
	switch silence := now.Sub(s.heard); {
	case silence > deadAfter && !s.online.Load():
		s.fault = errors.New("the server did not sign us on within a minute; check that the port is that of its TOC service")
	case silence > deadAfter:
		s.fault = errors.New("the server has been silent for a minute")
	case s.online.Load() && !s.stopping:
		if silence > pingAfter && !s.pinged {
			s.ping()
		}
		s.checkEchoes(now)
		s.rejoin(now)
	}
}

func (s *session) onFrame(f frame) {
	s.heard, s.pinged = time.Now(), false
	switch {
	case f.kind == signOnFrame && !s.online.Load():
		s.wire.send(introduction(s.self))
		s.wire.command(signOnCommand(s.config))
	case f.kind == signOffFrame:
		s.fault = errors.New("the server signed us off; someone may have signed on under the same name")
	case f.kind == dataFrame:
		if r := parseReport(f.payload); r != nil {
			r.apply(s)
		}
	}
}

func (signedOn) apply(s *session) {
	s.publish()
	s.online.Store(true)
	s.log.Info("connected", "server", s.config.Server.address(), "nick", s.self)
	s.wire.command("toc_init_done")
	s.rejoin(time.Now())
}

func (n named) apply(s *session) {
	s.self = n.name
	s.publish()
}

const tooFast = "903"

var causes = map[string]string{
	"901": "that person is not signed on",
	"913": "it refused a command; a room on exchange 5 must exist before it is joined",
	"980": "the screen name or the password is wrong",
	"983": "there have been too many sign-ons from this address",
}

func (f failed) apply(s *session) {
	cause := cmp.Or(causes[f.code], f.detail, "it gave no reason")
	switch {
	case !s.online.Load():
		s.fault = fmt.Errorf("could not sign on as %s: %s (error %s)", s.self, cause, f.code)
	case f.code == tooFast:
		s.onTooFast()
	default:
		s.log.Warn("refused by the server", "error", f.code, "reason", cause)
		s.Report.Fail(cause)
	}
}
