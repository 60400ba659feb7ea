package irc

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/lrstanley/girc"
	"golang.org/x/time/rate"

	"rollbot/chat"
)

const (
	registrationTimeout = time.Minute
	// farewellTimeout bounds each step of a clean stop.
	farewellTimeout = 2 * time.Second
)

// session is one connection. One goroutine owns all of it but the outbox.
type session struct {
	config Config
	wire   *wire
	post   func(chat.Event)
	log    *slog.Logger

	started    time.Time
	registered bool
	stopping   bool
	server     server
	self       self
	users      map[string]*user    // by folded nick
	channels   map[string]*channel // joined ones, by folded name
	joins      []*join
	// replays are the open batches of old messages.
	replays map[string]bool

	outbox  *chat.Outbox
	limiter *rate.Limiter
	// urgent lines go before any reply, and idle ones after all.
	urgent, idle []string
	receipts     receipts
}

func newSession(config Config, wire *wire, post func(chat.Event), log *slog.Logger) *session {
	s := &session{
		config: config, wire: wire, post: post, log: log,
		started: time.Now(), server: newServer(), self: self{nick: config.Nick},
		users: map[string]*user{}, channels: map[string]*channel{}, replays: map[string]bool{},
		outbox: chat.NewOutbox(), limiter: config.Pace.Limiter(),
	}
	for _, name := range config.Rooms {
		s.joins = append(s.joins, &join{name: name})
	}
	return s
}

// run returns when the connection has ended.
func (s *session) run(ctx context.Context) error {
	// A client is never reused: girc would send its old lines before registering.
	client := girc.New(girc.Config{
		Server: s.config.Server.Host, Port: s.config.Server.Port,
		Nick: s.config.Nick, User: "rollbot", Name: "rollbot, a referee for role-play combat",
		AllowFlood: true, DisableSTS: true, PingDelay: 30 * time.Second,
	})
	client.DisableTracking()
	s.wire.send("CAP LS 302")
	ended := make(chan error, 1)
	go func() { ended <- client.DialerConnect(s.wire) }()
	defer func() {
		_ = s.wire.Close()
		for _, c := range s.channels {
			s.post(chat.Exited{Room: c.room})
		}
	}()

	if err := s.serve(ctx.Done(), ended, func() bool { return false }); err != nil {
		return err
	}
	s.stop(ended)
	return nil
}

// serve handles events and sends lines until done reports true or quit
// receives. It returns an error if the connection ends first.
func (s *session) serve(quit <-chan struct{}, ended <-chan error, done func() bool) error {
	ticker := time.NewTicker(time.Second / 2)
	defer ticker.Stop()
	pause := time.NewTimer(time.Hour)
	defer pause.Stop()
	for {
		if wait := s.flush(); wait > 0 {
			pause.Reset(wait)
		}
		if done() {
			return nil
		}
		select {
		case event := <-s.wire.events:
			s.handle(event)
		case <-s.outbox.Ready():
		case <-pause.C:
		case now := <-ticker.C:
			if !s.registered && now.Sub(s.started) > registrationTimeout {
				return errors.New("the server did not let us in within a minute")
			}
			s.keepUp(now)
		case <-quit:
			return nil
		case err := <-ended:
			// What was said just before the end was still said.
			for len(s.wire.events) > 0 {
				s.handle(<-s.wire.events)
			}
			return errors.Join(errors.New("the connection ended"), err)
		}
	}
}

// stop sends what still waits, learns that it arrived, and quits.
func (s *session) stop(ended <-chan error) {
	s.stopping = true
	within := func(done func() bool) bool {
		ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
		defer cancel()
		return s.serve(ctx.Done(), ended, done) == nil
	}
	if s.registered {
		if !within(s.outbox.Empty) {
			return
		}
		s.wire.send(s.receipts.ask(time.Now()))
		if !within(s.receipts.settled) {
			return
		}
	}
	s.wire.send("QUIT :Stopping; every fight is saved")
	within(func() bool { return false })
}

// keepUp does what falls due with time.
func (s *session) keepUp(now time.Time) {
	if !s.registered || s.stopping {
		return
	}
	s.rejoin(now)
	s.regainNick(now)
	if s.receipts.due(now, s.atRest()) {
		s.urgent = append(s.urgent, s.receipts.ask(now))
	}
}

func (s *session) handle(e *girc.Event) {
	switch e.Command {
	case girc.PRIVMSG:
		s.onMessage(e)
	case "BATCH":
		s.onBatch(e)
	case girc.PONG:
		for _, receipt := range s.receipts.confirm(e.Last()) {
			s.post(receipt)
		}
	case girc.CAP:
		s.onCap(e)
	case girc.RPL_WELCOME:
		s.registered, s.self.nick = true, param(e, 0)
		s.log.Info("connected", "server", s.config.Server.address(), "nick", s.self.nick)
		s.rejoin(time.Now())
	case girc.RPL_ISUPPORT:
		s.onSupport(e)
	case girc.ERR_ERRONEUSNICKNAME, girc.ERR_NICKNAMEINUSE, girc.ERR_NICKCOLLISION, girc.ERR_UNAVAILRESOURCE:
		s.onNickRefused(e)
	case rplVisibleHost:
		s.self.host = param(e, 1)
	case girc.ERR_NOSUCHCHANNEL, girc.ERR_TOOMANYCHANNELS, girc.ERR_CHANNELISFULL, girc.ERR_INVITEONLYCHAN,
		girc.ERR_BANNEDFROMCHAN, girc.ERR_BADCHANNELKEY, errNeedAccount, girc.ERR_CANNOTSENDTOCHAN:
		s.log.Warn("refused by the server", "room", param(e, 1), "reason", e.Last())
	default:
		s.track(e)
	}
}

const (
	rplVisibleHost = "396"
	errNeedAccount = "477"
)

// param returns an empty string for a parameter that a server left out.
func param(e *girc.Event, i int) string {
	if i < len(e.Params) {
		return e.Params[i]
	}
	return ""
}
