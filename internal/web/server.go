// Package board serves each table's live board and recap pages. It only reads,
// and only what the room may know.
package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"path"
	"sync"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/recap"
	"rollbot/storage"
)

// patience is how long a viewer may take over one read or write.
const patience = 20 * time.Second

// Options configure a Server.
type Options struct {
	Library recap.Library
	// Look returns a table's state. It is called from many goroutines.
	Look func(storage.TableID, time.Time) (recap.Live, error)
	Now  func() time.Time
	// Viewers is how many boards and recaps may be in the sending at once.
	// No link or table gets them all.
	Viewers int
	Log     *slog.Logger
}

// Server is the web server.
type Server struct {
	Options
	http    *http.Server
	stop    context.CancelFunc
	serving sync.WaitGroup
	// handling is held for reading by each request, so that Close can wait for them.
	handling sync.RWMutex

	places *places
	// turn lets one recap be worked on at a time, which leaves the referee a processor.
	turn sync.Mutex
	// feeds holds a *feed for each table that has been watched.
	feeds sync.Map
}

// Serve answers on a listener until Close.
func Serve(ctx context.Context, listener net.Listener, options Options) *Server {
	s := &Server{Options: options, places: newPlaces(options.Viewers)}
	ctx, s.stop = context.WithCancel(ctx)
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.route), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: patience, WriteTimeout: patience, IdleTimeout: patience, MaxHeaderBytes: 32 << 10,
		ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelError),
	}
	s.serving.Go(func() {
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.Log.Error("the web server stopped", "error", err)
		}
	})
	return s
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
	header.Set("Content-Security-Policy", policy)
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Robots-Tag", "noindex")
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "These pages can only be read.", http.StatusMethodNotAllowed)
		return
	}

	out := &sender{ResponseWriter: w}
	switch err := s.answer(out, r); {
	case err == nil:
	case out.started || r.Context().Err() != nil:
		if !out.failed && r.Context().Err() == nil {
			s.Log.Error("a page broke off", "error", err)
		}
		panic(http.ErrAbortHandler) // Half a page must not pass for a whole one.
	case errors.Is(err, recap.ErrNoPage):
		s.sendNotice(w, http.StatusNotFound, notice{"There is nothing here", "Ask the bot for a new link."})
	case errors.Is(err, errFull):
		header.Set("Retry-After", "30")
		s.sendNotice(w, http.StatusServiceUnavailable, notice{"Too many are watching", "Try again in a while."})
	default:
		s.Log.Error("a page failed", "error", err)
		header.Del("Content-Disposition")
		s.sendNotice(w, http.StatusInternalServerError, notice{"Something went wrong", "The bot's log has the cause."})
	}
}

// notice stands in for a page that cannot be shown.
type notice struct {
	Title, Advice string
}

func (s *Server) sendNotice(w http.ResponseWriter, status int, n notice) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	if err := templates.ExecuteTemplate(w, "notice", n); err != nil {
		s.Log.Debug("a notice was not sent", "error", err)
	}
}

var errFull = errors.New("no place is free")

func (s *Server) answer(w *sender, r *http.Request) error {
	// A proxy may leave its own prefix on the path.
	link := path.Base(path.Dir(r.URL.Path)) + "/" + path.Base(r.URL.Path)
	page, ok := journal.PageAt(link)
	if !ok || r.URL.Path[len(r.URL.Path)-1] == '/' {
		return recap.ErrNoPage
	}
	key, _, err := s.state(page.Table)
	if err != nil {
		return err
	}
	if !key.Opens(page, link) {
		return recap.ErrNoPage
	}
	if !s.places.take(page.Table, link) {
		return errFull
	}
	defer s.places.release(page.Table, link)

	switch {
	case page.Kind != journal.BoardPage:
		return s.sendRecap(w, r, page)
	case r.URL.Query().Has("live") && r.Method == http.MethodGet:
		return s.sendUpdates(r.Context(), w, page.Table, key)
	default:
		return s.sendBoard(w, page.Table, key)
	}
}

// state returns a table's key, and the number of its last entry.
func (s *Server) state(table storage.TableID) (key journal.LinkKey, last uint64, err error) {
	err = s.Library.DB.View(func(tx *storage.Tx) error {
		draft := tx.Draft()
		key = journal.IndexOf(draft, table).LinkKey()
		last, err = tx.LastEntry(table)
		return errors.Join(err, draft.Err())
	})
	return key, last, err
}

// sender gives each write a deadline of its own, however long the response.
type sender struct {
	http.ResponseWriter
	started, failed bool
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
	s.started, s.failed = true, err != nil
	return n, err
}
