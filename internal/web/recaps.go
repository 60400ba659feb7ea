package web

import (
	"io"
	"mime"
	"net/http"
	"sync"

	"rollbot/internal/journal"
	"rollbot/internal/recap"
)

func (s *Server) sendRecap(w *sender, r *http.Request, page journal.Page) error {
	found, err := s.Library.Page(page)
	if err != nil {
		return err
	}
	s.recapMu.Lock()
	defer s.recapMu.Unlock()
	out := yielding{w, &s.recapMu}
	if !r.URL.Query().Has("format") {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", recap.Policy())
		return found.Show(r.Context(), out)
	}
	format, err := recap.FindFormat(r.URL.Query().Get("format"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return nil
	}
	w.Header().Set("Content-Type", format.MediaType+"; charset=utf-8")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": found.FileName(format)}))
	return found.Write(r.Context(), out, format)
}

// yielding lets go of a lock while it waits for a viewer.
type yielding struct {
	out  io.Writer
	lock sync.Locker
}

func (y yielding) Write(data []byte) (int, error) {
	y.lock.Unlock()
	defer y.lock.Lock()
	return y.out.Write(data)
}
