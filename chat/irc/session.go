package irc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/lrstanley/girc"

	"rollbot/chat"
	"rollbot/chat/internal/link"
)

const (
	registrationTimeout = time.Minute
	// A clean stop sends replies until flushLimit, and waits for their receipts
	// until receiptLimit.
	flushLimit   = 2 * time.Second
	receiptLimit = 3 * time.Second
)

// session is one connection. One goroutine owns all of it but the outbox.
type session struct {
	*memory
	config Config
	wire   *wire
	post   func(chat.Event)
	log    *slog.Logger

	started    time.Time
	registered bool
	loggedIn   bool
	stopping   bool
	// unpublished is set while Inspect is out of date.
	unpublished bool
	// fault, once set, ends the connection.
	fault error
	// farewell is why the server is closing the connection, in its words.
	farewell string
	// adminsDue is when to check Admins against the server, or zero.
	adminsDue time.Time

	server server
	// bouncer is what stands between the bot and the network, if anything does. It is offline while it has no network.
	bouncer  struct{ present, offline bool }
	self     self
	users    map[string]*user    // by folded nick
	channels map[string]*channel // joined ones, by folded name
	aliases  []alias
	// replays are the open batches of old messages.
	replays map[string]bool
	// unwanted are channels to leave if the server puts the bot in them, by folded name.
	unwanted map[string]bool
	// warned are the entries of Admins that the log has warned of.
	warned map[string]bool

	outbox *chat.Outbox
	pacer  *chat.Pacer
	// urgent lines go before any reply, and idle ones after all.
	urgent, idle []string
	// probes are the muted channels to try next.
	probes []*channel
	ledger ledger
	// askNext puts a question before the next reply.
	askNext bool
	// setbacks and tries, the refusals in a row, are by folded target.
	setbacks map[string]*setback
	tries    map[string]int
	// labeledBatches hold the label of each open batch that answers a line.
	labeledBatches map[string]string
}

func newSession(memory *memory, wire *wire, post func(chat.Event), log *slog.Logger) *session {
	config := *memory.LatestConfig()
	s := &session{
		memory: memory, config: config, wire: wire, post: post, log: log,
		started: time.Now(), server: newServer(), self: self{nick: config.Nick},
		users: map[string]*user{}, channels: map[string]*channel{}, replays: map[string]bool{},
		unwanted: map[string]bool{}, warned: map[string]bool{},
		setbacks: map[string]*setback{}, tries: map[string]int{}, labeledBatches: map[string]string{},
		pacer: chat.NewPacer(config.Pace),
	}
	s.outbox = chat.NewOutbox(s.pacer, s.fits)
	s.caseMapping.Store(s.server.caseMapping)
	s.replan()
	for _, j := range s.joins {
		j.retry.StartAfter(max(0, time.Until(j.barred)))
	}
	return s
}

// run returns when the connection has ended.
func (s *session) run(ctx context.Context) error {
	connected, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer hangUp()
	context.AfterFunc(connected, s.wire.cut)
	defer context.AfterFunc(ctx, func() { time.AfterFunc(link.HangUpLimit, hangUp) })()

	// A client is never reused: girc would send its old lines before registering.
	client := girc.New(girc.Config{
		Server: s.config.Server.Host, Port: s.config.Server.Port,
		Nick: s.config.Nick, User: "rollbot", Name: "rollbot, a referee for role-play combat",
		ServerPass: string(s.config.Password), AllowFlood: true, DisableSTS: true,
		// A server that has not answered for a minute is taken for dead.
		PingDelay: 20 * time.Second, PingTimeout: 35 * time.Second,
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
	s.stop(connected, ended)
	return nil
}

// serve handles events and sends lines until done reports true or quit
// receives. It returns an error if the connection ends first.
func (s *session) serve(quit <-chan struct{}, ended <-chan error, done func() bool) error {
	ticker := time.NewTicker(time.Second / 2)
	defer ticker.Stop()
	pause := time.NewTimer(time.Hour)
	defer pause.Stop()
	for s.fault == nil {
		// Joining many rooms at once should not list them all each time.
		if len(s.wire.events) == 0 {
			s.publish()
		}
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
		case <-s.Reconfigured:
			s.reconfigure()
		case <-pause.C:
		case now := <-ticker.C:
			if !s.registered && now.Sub(s.started) > registrationTimeout {
				return errors.New("the server did not let us in within a minute")
			}
			s.keepUp(now)
			s.publish()
		case <-quit:
			return nil
		case err := <-ended:
			// What was said just before the end was still said.
			for len(s.wire.events) > 0 {
				s.handle(<-s.wire.events)
			}
			if s.farewell != "" {
				err = errors.New(s.farewell)
			}
			return cmp.Or(s.fault, fmt.Errorf("the connection ended: %w", cmp.Or(err, io.EOF)))
		}
	}
	return s.fault
}

// stop sends what still waits, learns that it arrived, and quits.
func (s *session) stop(connected context.Context, ended <-chan error) {
	s.stopping = true
	began := time.Now()
	within := func(limit time.Duration, done func() bool) bool {
		ctx, cancel := context.WithDeadline(connected, began.Add(limit))
		defer cancel()
		return s.serve(ctx.Done(), ended, done) == nil
	}
	if s.registered {
		if !within(flushLimit, s.outbox.Empty) {
			return
		}
		if s.ledger.needsQuestion() {
			s.wire.send(s.ask())
		}
		if !within(receiptLimit, func() bool { return len(s.ledger.lines) == 0 }) {
			return
		}
	}
	s.wire.send("QUIT :Stopping; every fight is saved")
	within(link.HangUpLimit, func() bool { return false })
}

// keepUp does what falls due with time.
func (s *session) keepUp(now time.Time) {
	if !s.registered || s.stopping || s.bouncer.offline {
		return
	}
	s.rejoin(now)
	s.regainNick(now)
	s.greetAfterSplits(now)
	s.probeMutes(now)
	s.keepAsking(now)
	s.checkAdmins(now)
	for _, c := range s.channels {
		if !c.whoDue.IsZero() && now.After(c.whoDue) {
			s.hearDeferred(c)
		}
	}
}

func (s *session) handle(e *girc.Event) {
	if s.fault != nil {
		return
	}
	if s.replayed(e) && e.Command != "BATCH" {
		s.passOver(e, "it is replayed history")
		return
	}
	switch e.Command {
	case girc.PRIVMSG:
		s.onMessage(e)
	case girc.NOTICE:
		s.onNotice(e)
	case girc.INVITE:
		s.onInvite(e)
	case "BATCH":
		s.onBatch(e)
	case "ACK":
		s.onEcho(e)
	case girc.PONG, girc.RPL_ISON:
		s.onAnswer(e)
	case girc.ERROR, girc.ERR_YOUREBANNEDCREEP:
		s.farewell = cmp.Or(s.farewell, e.Last())
	case girc.CAP:
		s.onCap(e)
	case girc.AUTHENTICATE, girc.RPL_SASLSUCCESS, girc.RPL_NICKLOCKED,
		girc.ERR_SASLFAIL, girc.ERR_SASLTOOLONG, girc.ERR_SASLABORTED:
		s.onSASL(e)
	case girc.ERR_PASSWDMISMATCH:
		s.log.Error("the server's password is wrong or missing", "reason", e.Last())
	case girc.RPL_WELCOME:
		s.onWelcome(e)
	case girc.RPL_ISUPPORT:
		s.onSupport(e)
	case girc.ERR_ERRONEUSNICKNAME, girc.ERR_NICKNAMEINUSE, girc.ERR_NICKCOLLISION, girc.ERR_UNAVAILRESOURCE:
		s.onNickRefused(e)
	case rplVisibleHost:
		s.self.host = param(e, 1)
	default:
		if kind := refusals[e.Command]; kind != 0 {
			s.onRefusal(e, param(e, 1), kind)
		} else {
			s.track(e)
		}
	}
}

func (s *session) onWelcome(e *girc.Event) {
	if s.config.SASL.Mechanism != "" && !s.loggedIn {
		s.failLogin("the server let us in without it")
		return
	}
	s.registered, s.self.nick = true, param(e, 0)
	s.unpublished = true
	s.log.Info("connected", "server", s.config.Server.address(), "nick", s.self.nick)
	s.adminsDue = time.Now().Add(adminsPause)
	// ZNC gives a welcome of its own only when it has none of a network's to repeat.
	if e.Source.Name == zncName {
		s.loseNetwork("it is not connected to IRC")
		return
	}
	s.regainNetwork()
	s.welcomed.Store(true)
	s.rejoin(time.Now())
}

const rplVisibleHost = "396"

// param returns an empty string for a parameter that a server left out.
func param(e *girc.Event, i int) string {
	if i < len(e.Params) {
		return e.Params[i]
	}
	return ""
}
