package web

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"rollbot/internal/lists"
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

// cursor says what a page has. It goes to the page with each update, and comes back when the page asks for more.
type cursor struct {
	digests []string
	story   story
	version int
	// until is when the page is out of date although nothing has changed, in Unix seconds.
	until int64
}

const cursorFormat = "@%d.%d.%d.%d.%d"

// readCursor goes by the digests alone, unless the cursor is of this run of the server.
func (s *Server) readCursor(text string) cursor {
	digests, place, _ := strings.Cut(text, "@")
	var run int64
	c := cursor{digests: strings.Fields(digests), story: story{begun: true}}
	if _, err := fmt.Sscanf("@"+place, cursorFormat, &run, &c.version, &c.story.said, &c.story.resets, &c.until); err != nil || run != s.run {
		return cursor{digests: c.digests}
	}
	return c
}

func (s *Server) writeCursor(c cursor) string {
	return strings.Join(c.digests, " ") + fmt.Sprintf(" "+cursorFormat, s.run, c.version, c.story.said, c.story.resets, c.until)
}

// stream is the updates of one open page.
type stream struct {
	*subscription
	cursor
}

// update is what a page lacks of one rendering.
type update struct {
	*rendering
	unsent []part
	lines  string
	whole  bool
}

// advance moves the page's cursor on to some changes, and returns what lies between.
func (s *stream) advance(latest changes) (u update, err error) {
	if u.rendering, err = s.current(latest.version); err != nil {
		return u, err
	}
	u.unsent = lists.Filter(u.parts, func(p part) bool { return !slices.Contains(s.digests, p.digest) })
	s.digests = lists.Map(u.parts, func(p part) string { return p.digest })
	s.version, s.until = latest.version, u.until.Unix()
	if u.seat != nil {
		u.lines, u.whole, err = s.renderer.tell(&s.story, u.seat, latest)
	}
	return u, err
}

// events returns those that bring the page up to some changes, and whether it may still be seen.
func (s *stream) events(latest changes) (events string, open bool, err error) {
	u, err := s.advance(latest)
	if errors.Is(err, recap.ErrNoPage) || errors.Is(err, table.ErrNoSeat) {
		return event("gone", ""), false, nil
	}
	all := lists.Map(u.unsent, func(p part) string { return p.event })
	if u.whole {
		all = append(all, event("story", u.lines))
	} else if u.lines != "" {
		all = append(all, event("lines", u.lines))
	}
	return strings.Join(append(all, event("at", s.renderer.server.writeCursor(s.cursor))), ""), true, err
}

// sendLive serves a board whose link has been checked, or a seat's page: whole, as the stream of its
// updates, or as those that it lacks now.
func (s *Server) sendLive(w *sender, r *http.Request, id storage.TableID, wanted subscription) error {
	query, latest := r.URL.Query(), s.Hub.latest(id)
	page := stream{s.subscribe(id, wanted), s.readCursor(query.Get("live") + query.Get("poll"))}
	defer page.close()
	switch {
	case query.Has("live") && r.Method == http.MethodGet:
		return s.follow(w, r, page)
	case query.Has("poll"):
		return s.poll(w, page, latest)
	}
	switch u, err := page.advance(latest); {
	case err != nil:
		return err
	case u.seat != nil:
		return send(w, http.StatusOK, seatTemplates, "seat", struct {
			*seatPage
			At    string
			Story template.HTML
		}{u.seat, s.writeCursor(page.cursor), template.HTML(u.lines)})
	default:
		board := *u.board
		board.At = s.writeCursor(page.cursor)
		return send(w, http.StatusOK, boardTemplates, "page", &board)
	}
}

// poll renders nothing for a page that is up to date.
func (s *Server) poll(w *sender, page stream, latest changes) (err error) {
	events := event("alive", "")
	hasStory := page.boardKey != nil || page.story == story{true, latest.said, latest.resets}
	if !hasStory || page.version != latest.version || s.Desk.Now().Unix() >= page.until {
		if events, _, err = page.events(latest); err != nil {
			return err
		}
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, err = io.WriteString(w, events)
	return err
}

// follow keeps a page up to date until it is closed, or may no longer be seen. It does
// nothing between changes but send heartbeats. A slow viewer skips to the latest.
func (s *Server) follow(w *sender, r *http.Request, page stream) error {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	for ctx := r.Context(); ctx.Err() == nil; {
		latest := s.Hub.latest(page.renderer.table)
		events, open, err := page.events(latest)
		if err == nil {
			_, err = io.WriteString(w, events)
		}
		if err == nil && open {
			err = await(ctx, w, latest.next, time.Unix(page.until+1, 0).Sub(s.Desk.Now()))
		}
		if err != nil || !open {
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
