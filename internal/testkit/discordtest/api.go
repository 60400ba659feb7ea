package discordtest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// request is one of the bot's, with its file if it has one.
type request struct {
	*http.Request
	payload        []byte
	fileName, file string
	header         http.Header
}

// answer is a status with its body.
type answer struct {
	status int
	body   object
}

func refuse(status, code int, message string) answer {
	return answer{status, object{"code": code, "message": message}}
}

// malformed is a refusal that the bot should never earn.
func (s *Server) malformed(r request, fault string) answer {
	s.t.Errorf("%s %s %s: %s", r.Method, r.URL.Path, fault, r.payload)
	return refuse(http.StatusBadRequest, 50035, "Invalid Form Body")
}

// Fault is a scripted failure of the next request that matches.
type Fault struct {
	// Request is a pattern for the method and the path.
	Request string
	Status  int
	// Done has it carried out all the same, as if only the answer were lost.
	Done bool
	// RetryAfter and Global are for 429.
	RetryAfter time.Duration
	Global     bool

	until time.Time
}

// Fail scripts a fault. A request that comes before a 429's time is up fails the test.
func (s *Server) Fail(f Fault) { s.Do(func() { s.faults = append(s.faults, &f) }) }

type bucket struct {
	size, used int
	window     time.Duration
	reset      time.Time
}

// Limit lets a channel take only so many messages in a window.
func (s *Server) Limit(c *Channel, size int, window time.Duration) {
	s.Do(func() { c.limit = bucket{size: size, window: window} })
}

func tooMany(wait time.Duration, global bool) answer {
	return answer{http.StatusTooManyRequests, object{"message": "You are being rate limited.", "retry_after": wait.Seconds(), "global": global}}
}

// take reports whether there is room for a request.
func (b *bucket) take(header http.Header) bool {
	if b.size == 0 {
		return true
	}
	if now := time.Now(); !b.reset.After(now) {
		b.used, b.reset = 0, now.Add(b.window)
	}
	b.used++
	header.Set("X-Ratelimit-Bucket", "messages")
	header.Set("X-Ratelimit-Limit", fmt.Sprint(b.size))
	header.Set("X-Ratelimit-Remaining", fmt.Sprint(max(0, b.size-b.used)))
	header.Set("X-Ratelimit-Reset-After", fmt.Sprintf("%.3f", (time.Until(b.reset)+time.Millisecond).Seconds()))
	return b.used <= b.size
}

func (s *Server) route(routes *http.ServeMux) {
	for pattern, handle := range map[string]func(request) answer{
		"GET /gateway/bot":                                                   s.getGateway,
		"GET /channels/{channel_id}":                                         s.getChannel,
		"GET /channels/{channel_id}/thread-members/{user_id}":                s.getMember,
		"GET /guilds/{guild_id}/members/{user_id}":                           s.getMember,
		"POST /users/@me/channels":                                           s.openDirect,
		"PUT /applications/{application_id}/commands":                        s.putCommands,
		"POST /channels/{channel_id}/messages":                               s.createMessage,
		"PATCH /channels/{channel_id}/messages/{message_id}":                 s.editMessage,
		"POST /interactions/{interaction_id}/{interaction_token}/callback":   s.callBack,
		"POST /webhooks/{webhook_id}/{webhook_token}":                        s.followUp,
		"PATCH /webhooks/{webhook_id}/{webhook_token}/messages/@original":    s.editByToken,
		"DELETE /webhooks/{webhook_id}/{webhook_token}/messages/@original":   s.editByToken,
		"PATCH /webhooks/{webhook_id}/{webhook_token}/messages/{message_id}": s.editByToken,
	} {
		method, path, _ := strings.Cut(pattern, " ")
		routes.HandleFunc(method+" /api/v10"+path, func(w http.ResponseWriter, plain *http.Request) {
			r, whole := read(plain, w.Header())
			if !whole {
				return // The bot was stopped.
			}
			if err := s.description.check(method, path, r.payload); err != nil {
				s.t.Errorf("%s is not as described: %v\n%s", pattern, err, r.payload)
			}
			var a answer
			s.Do(func() {
				a = s.answer(r, handle)
				s.requests[a.status]++
			})
			if w.WriteHeader(a.status); a.body != nil {
				_ = json.NewEncoder(w).Encode(a.body) // The bot may have gone.
			}
		})
	}
}

func read(plain *http.Request, header http.Header) (r request, whole bool) {
	r = request{Request: plain, header: header}
	var body io.Reader = plain.Body
	if file, about, err := plain.FormFile("files[0]"); err == nil {
		r.payload, r.fileName, body = []byte(plain.FormValue("payload_json")), about.Filename, file
	}
	data, err := io.ReadAll(body)
	if r.fileName != "" {
		r.file = string(data)
	} else {
		r.payload = data
	}
	return r, err == nil
}

var userAgent = regexp.MustCompile(`^DiscordBot \(.+, .+\)`)

func (s *Server) answer(r request, handle func(request) answer) answer {
	now, byToken := time.Now(), r.PathValue("interaction_token")+r.PathValue("webhook_token") != ""
	switch {
	case !userAgent.MatchString(r.UserAgent()):
		return s.malformed(r, "has no DiscordBot agent")
	case len(r.payload) > 0 && r.fileName == "" && r.Header.Get("Content-Type") != "application/json":
		return s.malformed(r, "is not said to be JSON")
	case !byToken && r.Header.Get("Authorization") != "Bot "+Token:
		return refuse(http.StatusUnauthorized, 0, "401: Unauthorized")
	case !byToken:
		s.recent = append(slices.DeleteFunc(s.recent, func(at time.Time) bool { return now.Sub(at) >= time.Second }), now)
		if len(s.recent) > 50 {
			return tooMany(time.Second-now.Sub(s.recent[0]), true)
		}
	}
	for _, f := range s.faults {
		matches := regexp.MustCompile(f.Request).MatchString(r.Method + " " + r.URL.Path)
		switch {
		case f.until.After(now) && (matches || f.Global && !byToken):
			return s.malformed(r, "came before a 429's time was up")
		case matches && f.until.IsZero():
			if f.until = now.Add(f.RetryAfter); f.Done {
				handle(r)
			}
			if f.Status == http.StatusTooManyRequests {
				return tooMany(f.RetryAfter, f.Global)
			}
			return answer{status: f.Status}
		}
	}
	return handle(r)
}

func (s *Server) getGateway(request) answer {
	limit := object{"total": 1000, "remaining": 1000 - s.SessionsUsed, "reset_after": time.Hour.Milliseconds(), "max_concurrency": 1}
	return answer{http.StatusOK, object{"url": s.address, "shards": 1, "session_start_limit": limit}}
}

func (s *Server) getChannel(r request) answer {
	if c := s.channels[r.PathValue("channel_id")]; c != nil {
		return answer{http.StatusOK, c.object()}
	}
	return refuse(http.StatusNotFound, 10003, "Unknown Channel")
}

func (s *Server) getMember(r request) answer {
	u, thread := s.users[r.PathValue("user_id")], s.channels[r.PathValue("channel_id")]
	if u == nil || u.gone || thread != nil && !slices.Contains(thread.members, u) {
		return refuse(http.StatusNotFound, 10007, "Unknown Member")
	}
	return answer{http.StatusOK, u.member().with("user", u.object())}
}

func (s *Server) openDirect(r request) answer {
	var to struct {
		ID string `json:"recipient_id"`
	}
	if json.Unmarshal(r.payload, &to) != nil || s.users[to.ID] == nil {
		return s.malformed(r, "names nobody")
	}
	return answer{http.StatusOK, s.users[to.ID].Direct.object()}
}

func (s *Server) putCommands(r request) answer {
	var commands []Command
	if err := json.Unmarshal(r.payload, &commands); err != nil || r.PathValue("application_id") != Application {
		return s.malformed(r, "is no list for this application")
	}
	if fault := commandsFault(commands); fault != "" {
		return s.malformed(r, fault)
	}
	s.commands = commands
	return answer{status: http.StatusOK}
}
