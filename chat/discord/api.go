package discord

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"rollbot/chat"
	"rollbot/chat/internal/link"
)

// api makes requests, at the pace that Discord sets.
type api struct {
	base   string
	token  chat.Secret
	http   *http.Client
	limits limits
	// refused is called when Discord does not know the token.
	refused func()
}

func newAPI(config Config, refused func()) *api {
	connections := http.DefaultTransport.(*http.Transport).Clone()
	connections.MaxIdleConns, connections.MaxIdleConnsPerHost = 256, 256
	// Without pings, a connection that has died in silence would be used for minutes.
	connections.HTTP2 = &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: 5 * time.Second}
	return &api{
		base: config.API, token: chat.Secret(strings.TrimPrefix(strings.TrimSpace(string(config.Token)), "Bot ")),
		http: &http.Client{Transport: connections, Timeout: link.WriteTimeout}, refused: refused,
	}
}

// userAgent has the form that Discord asks for, with the module's path in place of a URL.
const userAgent = "DiscordBot (rollbot, 1)"

// route is where a request goes. The first of its ids has rate limits of its own.
type route struct {
	method, pattern string
	ids             []string
}

func at(method, pattern string, ids ...string) route {
	return route{method, pattern, ids}
}

func (r route) path() string {
	path := r.pattern
	for _, id := range r.ids {
		path = strings.Replace(path, "{}", url.PathEscape(id), 1)
	}
	return path
}

// ofInteraction routes go by a token of their own, which is their second id, and are outside the global limit.
func (r route) ofInteraction() bool {
	return strings.HasPrefix(r.pattern, "/interactions/") || strings.HasPrefix(r.pattern, "/webhooks/")
}

// Discord's codes for the refusals that the bot acts on.
const (
	alreadyAnswered = 40060
	badBody         = 50035
	takesNoDirect   = 50007
	sharesNoServer  = 50278
)

// refusal is an answer that is no success.
type refusal struct {
	Status  int    `json:"-"`
	Code    int    `json:"code"`
	Message string `json:"message"`
	// Details say what is wrong with a body.
	Details    json.RawMessage `json:"errors"`
	RetryAfter float64         `json:"retry_after"`
	Global     bool            `json:"global"`
}

func (r refusal) Error() string {
	return fmt.Sprintf("Discord answered %d: %s (code %d)", r.Status, cut(cleanName(r.Message+" "+string(r.Details)), 500), r.Code)
}

func hasCode(err error, codes ...int) bool {
	r, ok := errors.AsType[refusal](err)
	return ok && slices.Contains(codes, r.Code)
}

// isPassing reports whether a request has failed in a way that another try could mend. It may have been carried out.
func isPassing(err error) bool {
	r, ok := errors.AsType[refusal](err)
	return err != nil && (!ok || r.Status >= http.StatusInternalServerError)
}

// ignored stands for a body that a request does not have, or for an answer that is not read.
type ignored struct{}

func get[Answer any](ctx context.Context, a *api, pattern string, ids ...string) (Answer, error) {
	return call[Answer, ignored](ctx, a, at(http.MethodGet, pattern, ids...), nil)
}

// call makes a request. It waits out any rate limit, and tries again after nothing else.
func call[Answer, Body any](ctx context.Context, a *api, to route, body *Body) (answer Answer, err error) {
	var data []byte
	if body != nil {
		if data, err = json.Marshal(body); err != nil {
			return answer, err
		}
	}
	mediaType := "application/json"
	if u, ok := any(body).(upload); ok {
		if names, file := u.attached(); file != nil {
			mediaType, data = withFile(data, names[0].Filename, file)
		}
	}
	for a.limits.wait(ctx, to) {
		var received []byte
		received, err = a.send(ctx, to, mediaType, data)
		if r, ok := errors.AsType[refusal](err); ok && r.Status == http.StatusTooManyRequests {
			continue
		}
		if _, unread := any(answer).(ignored); err == nil && !unread {
			err = json.Unmarshal(received, &answer)
		}
		return answer, err
	}
	return answer, ctx.Err()
}

// withFile writes to a buffer, which cannot fail.
func withFile(payload []byte, name string, file []byte) (mediaType string, data []byte) {
	var buffer bytes.Buffer
	parts := multipart.NewWriter(&buffer)
	_ = parts.WriteField("payload_json", string(payload))
	part, _ := parts.CreateFormFile("files[0]", name)
	_, _ = part.Write(file)
	_ = parts.Close()
	return parts.FormDataContentType(), buffer.Bytes()
}

func (a *api) send(ctx context.Context, to route, mediaType string, data []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, to.method, a.base+to.path(), bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", userAgent)
	if data != nil {
		request.Header.Set("Content-Type", mediaType)
	}
	if !to.ofInteraction() {
		request.Header.Set("Authorization", "Bot "+string(a.token))
	}
	answer, err := a.http.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // Its URL may hold an interaction's token.
	}
	defer answer.Body.Close()
	received, err := io.ReadAll(io.LimitReader(answer.Body, 8<<20))
	a.limits.learn(to, answer.Header)
	if answer.StatusCode < http.StatusMultipleChoices {
		return received, err
	}
	r := refusal{Status: answer.StatusCode, Message: http.StatusText(answer.StatusCode)}
	_ = json.Unmarshal(received, &r) // A proxy's answer has only its status.
	switch {
	case r.Status == http.StatusTooManyRequests:
		a.limits.exceeded(to, r, answer.Header)
	case r.Status == http.StatusUnauthorized && !to.ofInteraction():
		a.refused()
	}
	return nil, r
}

// retry repeats a request while it fails in passing, and is still wanted.
func retry(ctx context.Context, wanted func(tries int) bool, request func() error) error {
	const longest = 30 * time.Second
	for tries, wait := 1, 250*time.Millisecond; ; tries, wait = tries+1, min(2*wait, longest) {
		if err := request(); !isPassing(err) || !wanted(tries) || !pause(ctx, wait) || !wanted(tries) {
			return err
		}
	}
}

// aFewTimes is for what somebody waits for.
func aFewTimes(tries int) bool { return tries < 4 }
