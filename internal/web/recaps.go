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
	out := unlockingWriter{w, &s.recapMu}
	if !r.URL.Query().Has("format") {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", recap.Policy)
		return found.Show(r.Context(), out)
	}
	format, err := recap.FindFormat(r.URL.Query().Get("format"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return nil
	}
	w.Header().Set("Content-Type", format.MediaType+"; charset=utf-8")
	attachment := mime.FormatMediaType("attachment", map[string]string{"filename": found.FileName(format)})
	w.Header().Set("Content-Disposition", attachment)
	return found.Write(r.Context(), out, format)
}

// unlockingWriter lets go of a lock while it waits for a viewer.
type unlockingWriter struct {
	out  io.Writer
	lock sync.Locker
}

func (u unlockingWriter) Write(data []byte) (int, error) {
	u.lock.Unlock()
	defer u.lock.Lock()
	return u.out.Write(data)
}
