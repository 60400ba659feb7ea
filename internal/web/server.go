// Package web serves the pages: each table's board and recaps, which anyone with
// their link may read, and the seats from which people play. It holds no rule of
// any game. What is done from a page goes to the referee, as chat does.
package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/internal/recap"
	"rollbot/internal/referee"
	"rollbot/storage"
)

// workerName is that of the service worker, which shows notifications. It must lie beside the pages that use it.
const workerName = "notify.js"

// ioTimeout is how long a viewer may take over one read or write.
const ioTimeout = 20 * time.Second

// Desk is the way to a referee, for many goroutines.
type Desk interface {
	// Referee is only read from.
	Referee() *referee.Referee
	Visit(context.Context, referee.Visit) referee.Answer
	Now() time.Time
}

// Serving is the Desk of a referee whose Serve runs.
func Serving(r *referee.Referee) Desk {
	return serving{r}
}

type serving struct{ referee *referee.Referee }

func (s serving) Referee() *referee.Referee { return s.referee }
func (serving) Now() time.Time              { return time.Now() }

func (s serving) Visit(ctx context.Context, v referee.Visit) referee.Answer {
	return s.referee.Visit(ctx, v)
}

// Options configure a Server.
type Options struct {
	Desk Desk
	// Hub must be the one that the referee publishes to.
	Hub *Hub
	// URL is how the pages' links start.
	URL string
	// Viewers is how many boards and recaps may be in the sending at once.
	// No link or table gets them all.
	Viewers int
	// Remove, if set, deletes one of the host's tables by its name, and says where the backup is.
	Remove func(ctx context.Context, name string) (string, error)
	Log    *slog.Logger
}

// Server is the web server.
type Server struct {
	Options
	Library recap.Library
	base    *url.URL
	origins *http.CrossOriginProtection
	http    *http.Server
	// ctx ends with Close, and run tells this server's cursors from an earlier one's.
	ctx     context.Context
	run     int64
	stop    context.CancelFunc
	serving sync.WaitGroup
	// handling is held for reading by each request, so that Close can wait for them.
	handling sync.RWMutex

	quota   *viewerQuota
	limiter limiter
	// recapMu lets one recap be worked on at a time, which leaves the referee a processor.
	recapMu sync.Mutex

	renderersMu sync.Mutex
	renderers   map[storage.TableID]*renderer
}

// Serve answers on a listener until Close.
func Serve(ctx context.Context, listener net.Listener, options Options) (*Server, error) {
	s := &Server{
		Options: options, Library: options.Desk.Referee().Library(), origins: http.NewCrossOriginProtection(),
		quota: newViewerQuota(options.Viewers), renderers: map[storage.TableID]*renderer{},
		limiter: limiter{usage: map[seatHolder]*usage{}},
	}
	var err error
	if s.base, err = url.Parse(options.URL); err != nil {
		return nil, err
	}
	// A proxy may hand on another Host than the one that the browser asked for.
	if err := s.origins.AddTrustedOrigin(s.base.Scheme + "://" + s.base.Host); err != nil {
		return nil, err
	}
	s.ctx, s.stop = context.WithCancel(ctx)
	s.run = time.Now().UnixNano()
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.route), BaseContext: func(net.Listener) context.Context { return s.ctx },
		ReadHeaderTimeout: ioTimeout, WriteTimeout: ioTimeout, IdleTimeout: ioTimeout, MaxHeaderBytes: 32 << 10,
		ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelError),
	}
	s.serving.Go(func() {
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.Log.Error("the web server stopped", "error", err)
		}
	})
	return s, nil
}

// Close drops the viewers, and returns when nothing reads the database any more.
func (s *Server) Close() error {
	s.stop()
	err := s.http.Close()
	s.serving.Wait()
	s.handling.Lock()
	defer s.handling.Unlock()
	return err
}

func (s *Server) route(w http.ResponseWriter, r *http.Request) {
	s.handling.RLock()
	defer s.handling.RUnlock()
	if r.Context().Err() != nil {
		panic(http.ErrAbortHandler)
	}
	header := w.Header()
	header.Set("Content-Security-Policy", boardTemplates.policy)
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Robots-Tag", "noindex")

	out := &sender{ResponseWriter: w}
	err := s.answer(out, r)
	if err == nil {
		return
	}
	if !out.last.IsZero() || r.Context().Err() != nil {
		if !out.failed && r.Context().Err() == nil {
			s.Log.Error("a page broke off", "error", err)
		}
		panic(http.ErrAbortHandler) // Half a page must not pass for a whole one.
	}
	header.Del("Content-Disposition")
	s.sendNotice(out, r, s.noticeOf(err))
}

// answer reads only the last two parts of the path, since a proxy may leave its own prefix on it.
func (s *Server) answer(w *sender, r *http.Request) error {
	kind, name := path.Base(path.Dir(r.URL.Path)), path.Base(r.URL.Path)
	var page func(*sender, *http.Request, string) error
	switch {
	case r.URL.Path == "/" || strings.TrimSuffix(r.URL.Path, "/") == s.base.Path:
		return s.sendHome(w, r)
	case strings.HasSuffix(r.URL.Path, "/"):
		return recap.ErrNoPage
	case kind == string(people.SeatLink) || kind == string(people.Invitation):
		page = func(w *sender, r *http.Request, token string) error {
			return s.door(w, r, people.PassKind(kind), people.Token(token))
		}
	case kind == "table" && name == workerName:
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		_, err := io.WriteString(w, asset("worker/"+workerName))
		return err
	case kind == "table":
		page = s.seat
	case kind+"/"+name == lobbyPath:
		page = s.lobby
	default:
		return s.view(w, r, kind+"/"+name)
	}

	// With no-referrer, a form's own Origin would be "null", and over plain HTTP that is all there is to go by.
	w.Header().Set("Referrer-Policy", "strict-origin")
	if r.Method != http.MethodPost && !reads(r) {
		w.Header().Set("Allow", "GET, HEAD, POST")
		return notice{http.StatusMethodNotAllowed, "That cannot be done here", "These pages take GET and POST."}
	}
	if s.origins.Check(r) != nil {
		return notice{http.StatusForbidden, "That came from another site", "Nothing was done. Open your own link, and try there."}
	}
	return page(w, r, name)
}

func reads(r *http.Request) bool {
	return r.Method == http.MethodGet || r.Method == http.MethodHead
}

// view serves the pages that a link alone opens.
func (s *Server) view(w *sender, r *http.Request, link string) error {
	if !reads(r) {
		w.Header().Set("Allow", "GET, HEAD")
		return notice{http.StatusMethodNotAllowed, "These pages can only be read", "To play from a browser, ask the bot for a seat."}
	}
	page, ok := journal.PageAt(link)
	if !ok {
		return recap.ErrNoPage
	}
	key, err := journal.Read(s.Library.DB, page.Table, func(index journal.Index) (journal.LinkKey, error) {
		return index.LinkKey(), nil
	})
	if err != nil || !key.Opens(page, link) {
		return cmp.Or(err, recap.ErrNoPage)
	}
	if !s.quota.take(page.Table, link) {
		w.Header().Set("Retry-After", "30")
		return notice{http.StatusServiceUnavailable, "Too many are watching", "Try again in a while."}
	}
	defer s.quota.release(page.Table, link)

	switch page.Kind {
	case journal.BoardPage:
		return s.sendLive(w, r, page.Table, subscription{boardKey: key})
	case journal.LeaguePage:
		return s.sendLeague(w, r, page.Table)
	case journal.SystemPage:
		return s.sendSystem(w, r, page.Table)
	}
	return s.sendRecap(w, r, page)
}
