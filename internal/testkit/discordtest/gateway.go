package discordtest

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// gateway has one session at a time. Its exported fields are changed with Do.
type gateway struct {
	// Heartbeat is the interval for new connections. While Mute is set, none is acknowledged.
	Heartbeat time.Duration
	Mute      bool
	// NoContent refuses the intent for what messages say, and Down any connection.
	NoContent, Down bool
	// Lag is how old an interaction is when it is sent.
	Lag time.Duration
	// SessionsUsed is how many of a day's have been started.
	SessionsUsed int
	// Identifies, Resumes and Beats count what the bot has sent.
	Identifies, Resumes, Beats int

	address      string
	session      string
	showsContent bool
	// events are all of the session's.
	events []json.RawMessage
	live   *connection
}

type connection struct {
	*websocket.Conn
	out chan json.RawMessage
}

func (c *connection) send(frame object) {
	data, _ := json.Marshal(frame) // It holds only plain values.
	c.out <- data
}

func (s *Server) dispatch(event string, data object) {
	if s.session == "" {
		return
	}
	frame, _ := json.Marshal(object{"op": 0, "t": event, "s": len(s.events) + 1, "d": data}) // As in send.
	if s.events = append(s.events, frame); s.live != nil {
		s.live.out <- frame
	}
}

// Order sends an opcode. With 9 and false, it ends the session.
func (s *Server) Order(op int, data bool) {
	s.Do(func() {
		if s.live.send(object{"op": op, "d": data}); op == 9 && !data {
			s.session = ""
		}
	})
}

// Drop closes the connection with a code, or with 0 for none. What happens from now on is kept for a resume.
func (s *Server) Drop(code websocket.StatusCode) {
	var c *connection
	s.Do(func() { c, s.live = s.live, nil })
	if c != nil && code == 0 {
		_ = c.CloseNow()
	} else if c != nil {
		_ = c.Close(code, "as scripted")
	}
}

// EndSession leaves nothing to resume.
func (s *Server) EndSession() { s.Do(func() { s.session = "" }) }

// AwaitBot waits until the bot has a session, and is connected.
func (s *Server) AwaitBot() {
	s.t.Helper()
	s.Await("the bot", func() bool { return s.live != nil && s.session != "" })
}

func (s *Server) serveGateway(w http.ResponseWriter, r *http.Request) {
	var down bool
	var every time.Duration
	if s.Do(func() { down, every = s.Down, s.Heartbeat }); down {
		http.Error(w, "down", http.StatusBadGateway)
		return
	}
	if r.URL.RawQuery != "v=10&encoding=json" {
		s.t.Errorf("the gateway was asked for %s", r.URL)
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	ctx, end := context.WithCancel(context.WithoutCancel(r.Context()))
	defer end()
	c := &connection{conn, make(chan json.RawMessage, 100_000)}
	c.send(object{"op": 10, "d": object{"heartbeat_interval": every.Milliseconds()}})
	go func() {
		for ctx.Err() == nil {
			select {
			case frame := <-c.out:
				_ = conn.Write(ctx, websocket.MessageText, frame) // The reader sees the end.
			case <-ctx.Done():
			}
		}
	}()
	var refusal websocket.StatusCode
	for refusal == 0 && err == nil {
		var order struct {
			Op   int             `json:"op"`
			Data json.RawMessage `json:"d"`
		}
		if err = wsjson.Read(ctx, conn, &order); err == nil {
			s.Do(func() { refusal = s.obey(c, order.Op, order.Data, r.URL.Path) })
		}
	}
	s.Do(func() {
		if code := websocket.CloseStatus(err); s.live == c && (code == websocket.StatusNormalClosure || code == websocket.StatusGoingAway) {
			s.session = ""
		}
		if s.live == c {
			s.live = nil
		}
	})
	_ = conn.Close(refusal, "refused")
}

// obey returns the code with which to close the connection, or 0.
func (s *Server) obey(c *connection, op int, data json.RawMessage, path string) websocket.StatusCode {
	var login struct {
		Token   string `json:"token"`
		Intents int    `json:"intents"`
		Session string `json:"session_id"`
		Last    int    `json:"seq"`
	}
	const members, content = 1<<1 | 1<<8, 1 << 15
	switch _ = json.Unmarshal(data, &login); { // A heartbeat has only a number.
	case op == 1:
		if s.Beats++; !s.Mute {
			c.send(object{"op": 11})
		}
	case op != 2 && op != 6:
		return 4001
	case login.Token != Token:
		return 4004
	case op == 6 && (login.Session != s.session || path != "/gateway/resume/" && path != "/gateway/"):
		c.send(object{"op": 9, "d": false})
	case op == 6:
		// It goes back further than it was asked to, as a replay may.
		for _, frame := range s.events[max(0, login.Last-2):] {
			c.out <- frame
		}
		s.live, s.Resumes = c, s.Resumes+1
		s.dispatch("RESUMED", nil)
	case login.Intents&members != 0 || s.NoContent && login.Intents&content != 0:
		return 4014
	default:
		s.live, s.session, s.events, s.showsContent, s.Identifies = c, s.newID(), nil, login.Intents&content != 0, s.Identifies+1
		s.dispatch("READY", object{
			"user": self(), "session_id": s.session, "resume_gateway_url": s.address + "/resume",
			"application": object{"id": Application}, "guilds": []object{{"id": Guild, "unavailable": true}},
		})
		s.dispatch("GUILD_CREATE", s.guild())
	}
	return 0
}
