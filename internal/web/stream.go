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
	// open. stream.js takes two of them for a dead line.
	heartbeat = 10 * time.Second
	// updateGap is the least time between two updates of one page.
	updateGap = 20 * time.Millisecond
)

var dataLines = strings.NewReplacer("\n", "\ndata: ", "\r", "")

// event returns a server-sent event.
func event(name, data string) string {
	return "event: " + name + "\ndata: " + dataLines.Replace(data) + "\n\n"
}

// part is an element with an id, which a page replaces whole. It is rendered once, however many pages show it.
type part struct {
	name, html, digest, event string
}

func renderParts[T any](set templates, data T, names ...string) ([]part, error) {
	parts := make([]part, len(names))
	for i, name := range names {
		html, err := render(set, name, data)
		if err != nil {
			return nil, err
		}
		parts[i] = part{name, html, idOf(html), event("part", html)}
	}
	return parts, nil
}

// stream is the updates of one open page.
type stream struct {
	*subscription
	// digests are those of the parts that the page has.
	digests []string
	story   story
}

// update returns the events that bring the page up to some changes, and how long it then stays true.
func (s *stream) update(latest changes) (events string, lasts time.Duration, err error) {
	current, err := s.current(latest.version)
	if err != nil {
		return "", 0, err
	}
	var unsent []string
	for _, p := range current.parts {
		if !slices.Contains(s.digests, p.digest) {
			unsent = append(unsent, p.event)
		}
	}
	s.digests = digestsOf(current.parts)
	var lines string
	if current.seat != nil {
		lines, err = s.renderer.tell(&s.story, current.seat, latest)
	}
	return strings.Join(append(unsent, lines), ""), current.until.Sub(s.renderer.server.Desk.Now()), err
}

func digestsOf(parts []part) []string {
	digests := make([]string, len(parts))
	for i, p := range parts {
		digests[i] = p.digest
	}
	return digests
}

// sendLive serves a board whose link has been checked, or a seat's page: whole, or as the stream of its updates.
func (s *Server) sendLive(w *sender, r *http.Request, id storage.TableID, wanted subscription) error {
	page := s.subscribe(id, wanted)
	defer page.close()
	if query := r.URL.Query(); query.Has("live") && r.Method == http.MethodGet {
		return s.follow(w, r, stream{subscription: page, digests: strings.Fields(query.Get("live"))})
	}
	switch current, err := page.current(0); {
	case err != nil:
		return err
	case current.seat != nil:
		return send(w, http.StatusOK, seatTemplates, "seat", current.seat)
	default:
		return send(w, http.StatusOK, boardTemplates, "page", current.board)
	}
}

// follow keeps a page up to date until it is closed, or may no longer be seen. It does
// nothing between changes but send heartbeats. A slow viewer skips to the latest.
func (s *Server) follow(w *sender, r *http.Request, page stream) error {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	for ctx := r.Context(); ctx.Err() == nil; {
		latest := s.Hub.latest(page.renderer.table)
		events, lasts, err := page.update(latest)
		if errors.Is(err, recap.ErrNoPage) || errors.Is(err, table.ErrNoSeat) {
			_, err = io.WriteString(w, event("gone", ""))
			return err
		}
		if err == nil && events != "" {
			_, err = io.WriteString(w, events)
		}
		if err == nil {
			err = await(ctx, w, latest.next, lasts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func await(ctx context.Context, w *sender, changed <-chan struct{}, lasts time.Duration) error {
	stale := time.After(lasts)
	time.Sleep(updateGap)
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
	err = controller.SetWriteDeadline(time.Now().Add(ioTimeout))
	if err == nil {
		n, err = s.ResponseWriter.Write(data)
	}
	if err == nil {
		err = controller.Flush()
	}
	s.last, s.failed = time.Now(), err != nil
	return n, err
}
