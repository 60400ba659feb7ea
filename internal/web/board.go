package web

import (
	"bytes"
	"cmp"
	"net/http"
	"sync"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/recap"
	"rollbot/storage"
)

const mostLines = 12

// board is the page that only shows.
type board struct {
	stage
	Moments []moment
}

type moment struct {
	Lines []recap.Line
	Clock string
	// Fight is set where several are open.
	Fight int
}

// boardCache holds a table's board, which is drawn once for all its viewers.
type boardCache struct {
	sync.Mutex
	drawnBoard
	// until is the news that will outdate it.
	until <-chan struct{}
	at    time.Time
}

type drawnBoard struct {
	key   journal.LinkKey
	html  string
	fresh time.Duration
}

func (s *Server) lookAtBoard(id storage.TableID) (board, error) {
	now, palette := s.Desk.Now(), recap.Palette{}
	shown, err := s.Desk.Referee().Look(id, now)
	if err != nil {
		return board{}, err
	}
	var b board
	if b.stage, err = s.stageOf(shown, palette, false); err != nil {
		return b, err
	}
	moments, err := s.Library.Latest(id, shown.Live, palette, mostLines)
	var before string
	for _, m := range moments {
		told := moment{Lines: m.Lines}
		if at := clock(m.Time, now.In(shown.Zone)); at != before {
			told.Clock, before = at, at
		}
		if shown.Panels[0].Several {
			told.Fight = m.Fight
		}
		b.Moments = append(b.Moments, told)
	}
	return b, err
}

func (s *Server) sendBoard(w *sender, id storage.TableID, key journal.LinkKey) error {
	b, err := s.lookAtBoard(id)
	if err != nil || !bytes.Equal(b.Key, key) {
		return cmp.Or(err, recap.ErrNoPage)
	}
	return send(w, http.StatusOK, boardPages, "page", b)
}

func (s *Server) followBoard(w *sender, r *http.Request, id storage.TableID, key journal.LinkKey) error {
	return s.follow(w, r, id, func(page *stream, news tidings) (time.Duration, error) {
		drawn, err := s.drawBoard(id, news)
		if err != nil || !bytes.Equal(drawn.key, key) {
			return 0, cmp.Or(err, recap.ErrNoPage)
		}
		page.parts(drawn.html)
		return drawn.fresh, nil
	})
}

func (s *Server) drawBoard(id storage.TableID, news tidings) (drawnBoard, error) {
	cache := news.board
	cache.Lock()
	defer cache.Unlock()
	if cache.until == news.changed && (cache.fresh == 0 || time.Since(cache.at) < cache.fresh/2) {
		return cache.drawnBoard, nil
	}
	b, err := s.lookAtBoard(id)
	if err != nil {
		return drawnBoard{}, err
	}
	html, err := render(boardPages, "board", b)
	if err == nil {
		cache.drawnBoard, cache.until, cache.at = drawnBoard{b.Key, html, b.fresh}, news.changed, time.Now()
	}
	return cache.drawnBoard, err
}
