package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"rollbot/internal/recap"
	"rollbot/internal/table"
	"rollbot/storage"
)

const (
	// heartbeat is the longest that a stream is silent, so that proxies keep it
	// open. live.js takes two of them for a dead line.
	heartbeat = 10 * time.Second
	// breather is the least time between two updates of one page.
	breather = 20 * time.Millisecond
)

// stream is the server-sent events of one page.
type stream struct {
	events strings.Builder
	// shown holds the digest of each part that the page has, in order.
	shown []string
}

var dataLines = strings.NewReplacer("\n", "\ndata: ", "\r", "")

func (s *stream) add(event, data string) {
	s.events.WriteString("event: " + event + "\ndata: ")
	_, _ = dataLines.WriteString(&s.events, data) // A Builder never fails.
	s.events.WriteString("\n\n")
}

// parts sends those of some elements, each with an id, that the page does not have already.
func (s *stream) parts(parts ...string) {
	digests := digestsOf(parts)
	for i, html := range parts {
		if !slices.Contains(s.shown, digests[i]) {
			s.add("part", html)
		}
	}
	s.shown = digests
}

func digestsOf(parts []string) []string {
	digests := make([]string, len(parts))
	for i, html := range parts {
		digests[i] = idOf(html)
	}
	return digests
}

// update adds what is new to a stream. It returns how long that stays true with no news, or 0 for ever.
type update func(*stream, tidings) (time.Duration, error)

// follow keeps a page up to date until it is closed, or may no longer be seen. It does
// nothing between news but send heartbeats. A slow viewer skips to the latest.
func (s *Server) follow(w *sender, r *http.Request, id storage.TableID, draw update) error {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	ctx, page := r.Context(), stream{shown: strings.Fields(r.URL.Query().Get("live"))}
	for ctx.Err() == nil {
		news := s.Hub.latest(id)
		fresh, err := draw(&page, news)
		gone := errors.Is(err, recap.ErrNoPage) || errors.Is(err, table.ErrNoSeat)
		if gone {
			page.add("gone", "")
		} else if err != nil {
			return err
		}
		if page.events.Len() > 0 {
			if _, err := io.WriteString(w, page.events.String()); err != nil || gone {
				return err
			}
			page.events.Reset()
		}
		if err := await(ctx, w, news.changed, fresh); err != nil {
			return err
		}
	}
	return nil
}

func await(ctx context.Context, w *sender, changed <-chan struct{}, fresh time.Duration) error {
	var stale <-chan time.Time
	if fresh > 0 {
		stale = time.After(fresh)
	}
	time.Sleep(breather)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
			return nil
		case <-stale:
			return nil
		case <-time.After(time.Until(w.last.Add(heartbeat))):
			if _, err := io.WriteString(w, "event: alive\ndata:\n\n"); err != nil {
				return err
			}
		}
	}
}

// sender gives each write a deadline of its own, however long the response.
type sender struct {
	http.ResponseWriter
	// last is when something was last written, or zero.
	last   time.Time
	failed bool
}

func (s *sender) Write(data []byte) (n int, err error) {
	controller := http.NewResponseController(s.ResponseWriter)
	err = controller.SetWriteDeadline(time.Now().Add(patience))
	if err == nil {
		n, err = s.ResponseWriter.Write(data)
	}
	if err == nil {
		err = controller.Flush()
	}
	s.last, s.failed = time.Now(), err != nil
	return n, err
}
