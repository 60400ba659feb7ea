package discord

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"rollbot/chat/internal/link"
	"rollbot/internal/cache"
)

type opcode int

const (
	opDispatch  opcode = 0
	opHeartbeat opcode = 1
	opIdentify  opcode = 2
	opResume    opcode = 6
	opReconnect opcode = 7
	opInvalid   opcode = 9
	opHello     opcode = 10
	opAck       opcode = 11
)

// The intents: servers, their messages and direct messages; and what the messages say.
const basicIntents, contentIntent = 1<<0 | 1<<9 | 1<<12, 1 << 15

// frame is what the gateway sends, and order what it is sent.
type (
	frame struct {
		Op       opcode          `json:"op"`
		Data     json.RawMessage `json:"d"`
		Sequence int64           `json:"s"`
		Event    string          `json:"t"`
	}
	order[Data any] struct {
		Op   opcode `json:"op"`
		Data Data   `json:"d"`
	}
)

type identification struct {
	Token      string `json:"token"`
	Intents    int    `json:"intents"`
	Properties struct {
		OS      string `json:"os"`
		Browser string `json:"browser"`
		Device  string `json:"device"`
	} `json:"properties"`
}

type resumption struct {
	Token    string `json:"token"`
	Session  string `json:"session_id"`
	Sequence int64  `json:"seq"`
}

type ready struct {
	User        user   `json:"user"`
	Session     string `json:"session_id"`
	ResumeAt    string `json:"resume_gateway_url"`
	Application struct {
		ID string `json:"id"`
	} `json:"application"`
	Guilds []guild `json:"guilds"`
}

// gateway is the stream of events, which outlasts its connections.
type gateway struct {
	*client
	// address is the gateway's. session is empty if there is none to resume.
	address, session, resumeAt string
	// sequence numbers the last event.
	sequence   atomic.Int64
	identified time.Time
	// heard holds the ids of the latest messages and interactions, since Discord may tell of one twice.
	heard *cache.Cache[string, bool]
	// outage runs while the gateway is gone. returning is held while it ends, either way.
	outage    *time.Timer
	returning sync.Mutex
	// greeted is set once the operator has been told the link, and the commands are on their way.
	greeted bool
}

var errReconnect = errors.New("the gateway asked for a new connection")

// connect returns when a connection has ended, unless Discord asked for that.
func (g *gateway) connect(ctx context.Context) error {
	for {
		started := time.Now()
		err := g.runConnection(ctx)
		if g.connected.Swap(false) {
			g.outage = time.AfterFunc(g.timing.outage, func() {
				g.returning.Lock()
				defer g.returning.Unlock()
				g.rooms.setOffline(!g.connected.Load())
			})
		}
		if !errors.Is(err, errReconnect) || time.Since(started) < time.Second {
			return g.explain(err)
		}
	}
}

// explain acts on the code with which a connection was closed.
func (g *gateway) explain(err error) error {
	switch websocket.CloseStatus(err) {
	case 4004:
		g.giveUp(errWrongToken)
	case 4011:
		g.giveUp(errors.New("the bot is on too many servers for one connection, and rollbot has no shards"))
	case 4010, 4012, 4013:
		g.giveUp(fmt.Errorf("the gateway does not take this version of rollbot: %w", err))
	case 4014:
		if g.endSession(); g.deaf.Swap(true) {
			g.giveUp(fmt.Errorf("the gateway refuses even the plain intents: %w", err))
		}
		g.log.Warn(deafNote)
	case 4003, 4007, 4009:
		g.endSession()
	default:
	}
	return err
}

// endSession stops the tables' clocks at once, since nothing that is typed from now on will be replayed.
func (g *gateway) endSession() {
	g.session = ""
	g.rooms.setOffline(true)
	g.reconcile() // No event is being read, so this may wait.
}

// awaitIdentify finds the gateway, and waits until a new session may be started.
func (g *gateway) awaitIdentify(ctx context.Context) error {
	found, err := get[struct {
		URL   string `json:"url"`
		Limit struct {
			Total      int `json:"total"`
			Remaining  int `json:"remaining"`
			ResetAfter int `json:"reset_after"`
		} `json:"session_start_limit"`
	}](ctx, g.api, "/gateway/bot")
	if err != nil {
		return err
	}
	g.address, g.resumeAt = found.URL, ""
	wait := time.Until(g.identified.Add(g.timing.identify))
	// Discord resets the token of a bot that uses up its sessions.
	if limit := found.Limit; limit.Remaining < limit.Total/100 {
		wait = max(wait, time.Duration(limit.ResetAfter)*time.Millisecond)
		g.fail("cannot connect yet", fmt.Errorf("the bot has started nearly all of a day's sessions, and waits for %s", wait.Round(time.Second)))
	}
	pause(ctx, wait)
	return ctx.Err()
}

func (g *gateway) dial(ctx context.Context) (*websocket.Conn, error) {
	if g.session == "" {
		if err := g.awaitIdentify(ctx); err != nil {
			return nil, err
		}
	}
	address := g.address
	if g.resumeAt != "" {
		address = g.resumeAt
	}
	ctx, cancel := context.WithTimeout(ctx, link.DialTimeout)
	defer cancel()
	options := &websocket.DialOptions{HTTPHeader: http.Header{"User-Agent": {userAgent}}}
	conn, _, err := websocket.Dial(ctx, strings.TrimSuffix(address, "/")+"/?v=10&encoding=json", options) //nolint:bodyclose // Dial closes it.
	if err != nil {
		g.resumeAt = "" // The next try is at the first address.
		return nil, err
	}
	conn.SetReadLimit(64 << 20)
	return conn, nil
}

// connection is one of the gateway's.
type connection struct {
	*gateway
	conn *websocket.Conn
	// unacked is set from a heartbeat until its ack.
	unacked atomic.Bool
}

func (g *gateway) runConnection(ctx context.Context) error {
	conn, err := g.dial(ctx)
	if err != nil {
		return err
	}
	// A connection that is dropped with no code can be resumed.
	defer conn.CloseNow() //nolint:errcheck // It has ended either way.
	defer context.AfterFunc(ctx, func() { _ = conn.Close(websocket.StatusNormalClosure, "") })()
	living, end := context.WithCancelCause(context.WithoutCancel(ctx))
	var beating sync.WaitGroup
	defer beating.Wait()
	defer end(nil)
	c := &connection{gateway: g, conn: conn}
	silent := time.AfterFunc(link.DialTimeout, func() { end(errors.New("the gateway sent no greeting")) })
	defer silent.Stop()
	for err == nil {
		var f frame
		if err = wsjson.Read(living, conn, &f); err != nil {
			break
		}
		var hello struct {
			Interval float64 `json:"heartbeat_interval"`
		}
		if f.Op != opHello {
			err = c.follow(living, f)
		} else if err = json.Unmarshal(f.Data, &hello); err == nil && silent.Stop() {
			beating.Go(func() { end(c.beat(living, time.Duration(hello.Interval*float64(time.Millisecond)))) })
			err = c.introduce(living)
		}
	}
	if living.Err() != nil {
		return context.Cause(living)
	}
	return err
}

func (c *connection) introduce(ctx context.Context) error {
	if c.session != "" {
		return wsjson.Write(ctx, c.conn, order[resumption]{opResume, resumption{string(c.api.token), c.session, c.sequence.Load()}})
	}
	who := identification{Token: string(c.api.token), Intents: basicIntents}
	who.Properties.OS, who.Properties.Browser, who.Properties.Device = runtime.GOOS, "rollbot", "rollbot"
	if !c.deaf.Load() {
		who.Intents |= contentIntent
	}
	c.identified = time.Now()
	c.sequence.Store(0)
	return wsjson.Write(ctx, c.conn, order[identification]{opIdentify, who})
}

// beat returns when the connection is dead.
func (c *connection) beat(ctx context.Context, every time.Duration) error {
	every = max(every, 10*time.Millisecond)
	for wait := rand.N(every); pause(ctx, wait); wait = every { //nolint:gosec // It is only jitter.
		if c.unacked.Swap(true) {
			return errors.New("the gateway has missed a heartbeat")
		}
		_ = c.heartbeat(ctx) // The reader has the better error, with the closing code.
	}
	return ctx.Err()
}

func (c *connection) heartbeat(ctx context.Context) error {
	beat := order[*int64]{Op: opHeartbeat}
	if last := c.sequence.Load(); last != 0 {
		beat.Data = &last
	}
	return wsjson.Write(ctx, c.conn, beat)
}

func (c *connection) follow(ctx context.Context, f frame) error {
	switch f.Op {
	case opAck:
		c.unacked.Store(false)
	case opHeartbeat:
		return c.heartbeat(ctx)
	case opReconnect:
		return errReconnect
	case opInvalid:
		if string(f.Data) != "true" {
			c.endSession()
		}
		return errors.New("the gateway has ended the session")
	case opDispatch:
		if last := c.sequence.Load(); last != 0 && f.Sequence <= last {
			return nil // It was replayed.
		}
		c.sequence.Store(f.Sequence)
		if err := c.dispatch(f); err != nil && f.Event == "READY" {
			return fmt.Errorf("could not read the gateway's first event: %w", err)
		} else if err != nil {
			c.log.Warn("could not read an event", "event", f.Event, "error", err)
		}
	default:
	}
	return nil
}

func (g *gateway) dispatch(f frame) error {
	if f.Event == "READY" {
		if err := on(f.Data, g.begin); err != nil {
			return err
		}
	}
	// A replay comes before RESUMED, so any event shows that the gateway is back.
	if !g.connected.Swap(true) {
		if g.outage != nil {
			g.outage.Stop()
		}
		g.returning.Lock()
		g.rooms.setOffline(false)
		g.returning.Unlock()
		g.log.Info("connected", "nick", g.botNick(), "resumed", f.Event != "READY")
	}
	switch f.Event {
	case "MESSAGE_CREATE":
		return on(f.Data, func(m message) {
			if g.isNew(m.ID) {
				g.hear(m)
			}
		})
	case "INTERACTION_CREATE":
		return on(f.Data, func(i interaction) {
			if g.isNew(i.ID) {
				g.interact(i)
			}
		})
	}
	changed, err := g.servers.follow(f)
	if changed {
		g.rooms.touch()
	}
	return err
}

func (g *gateway) isNew(id string) bool {
	again, _ := g.heard.Get(id)
	g.heard.Put(id, true, 1)
	return !again
}

// on gives an event's data to its handler.
func on[Data any](raw json.RawMessage, handle func(Data)) error {
	var data Data
	err := json.Unmarshal(raw, &data)
	if err == nil {
		handle(data)
	}
	return err
}

func (g *gateway) begin(r ready) {
	g.session, g.resumeAt = r.Session, r.ResumeAt
	g.servers.begin(r)
	if !g.greeted {
		g.greeted = true
		g.log.Info("to add the bot to a server, open this", "link", invitation(r.Application.ID))
		g.hearing.add("commands", g.register)
	}
}
