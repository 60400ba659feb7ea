package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/recap"
	"rollbot/storage"
)

const (
	// pollInterval is how often a watched table is looked at. The referee is never
	// told of viewers, so none can hold it up.
	pollInterval = 200 * time.Millisecond
	// refresh is how often a quiet board is drawn again, for its deadlines, and
	// how often a viewer is sent something, so that proxies keep the line open
	// and the page can tell a quiet table from a dead line.
	refresh = 15 * time.Second
)

// feed is a table's board, drawn once for all its viewers.
type feed struct {
	sync.Mutex
	snapshot
	entry         uint64
	looked, drawn time.Time
}

type snapshot struct {
	key        journal.LinkKey
	room, html string
}

// current returns ErrNoPage once key is no longer the table's. The board is at
// most maxAge behind the table.
func (s *Server) current(table storage.TableID, key journal.LinkKey, maxAge time.Duration) (snapshot, error) {
	stored, _ := s.feeds.LoadOrStore(table, &feed{})
	f := stored.(*feed)
	f.Lock()
	defer f.Unlock()
	if time.Since(f.looked) >= maxAge || !bytes.Equal(f.key, key) {
		if err := s.update(f, table); err != nil {
			return snapshot{}, err
		}
	}
	if !bytes.Equal(f.key, key) {
		return snapshot{}, recap.ErrNoPage
	}
	return f.snapshot, nil
}

func (s *Server) update(f *feed, table storage.TableID) error {
	key, entry, err := s.state(table)
	if err != nil {
		return err
	}
	if entry != f.entry || !bytes.Equal(key, f.key) || time.Since(f.drawn) >= refresh {
		drawn, err := s.draw(table, key)
		if err != nil {
			return err
		}
		f.snapshot, f.entry, f.drawn = drawn, entry, time.Now()
	}
	f.looked = time.Now()
	return nil
}

// sendUpdates streams the board as server-sent events. A viewer who falls
// behind skips to the latest.
func (s *Server) sendUpdates(ctx context.Context, w *sender, table storage.TableID, key journal.LinkKey) error {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	var shown string
	for sent, maxAge := time.Now(), time.Duration(0); ; maxAge = pollInterval / 2 {
		board, err := s.current(table, key, maxAge)
		switch {
		case errors.Is(err, recap.ErrNoPage):
			_, err = io.WriteString(w, "event: gone\ndata:\n\n")
			return err
		case err != nil:
		case board.html != shown:
			_, err = fmt.Fprintf(w, "data: %s\n\n", dataLines.Replace(board.html))
			shown, sent = board.html, time.Now()
		case time.Since(sent) >= refresh:
			_, err = io.WriteString(w, "event: alive\ndata:\n\n")
			sent = time.Now()
		}
		if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}

var dataLines = strings.NewReplacer("\n", "\ndata: ", "\r", "")
