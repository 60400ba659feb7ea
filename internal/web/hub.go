package web

import (
	"sync"

	"rollbot/internal/delivery"
	"rollbot/storage"
)

// storyLength is how many lines of a table are kept for pages that open later. They
// are only in memory, since talk outside a scene is never stored.
const storyLength = 300

// Hub passes the referee's news on to the open pages. It never makes the referee
// wait for one. The zero value is ready for use.
type Hub struct {
	mu     sync.Mutex
	tables map[storage.TableID]*feed
}

// feed is the news of one table.
type feed struct {
	// changed is closed, and replaced, with each piece of news.
	changed chan struct{}
	// lines are the latest, of so many as have been said. before is the last entry ahead of them all.
	lines  []delivery.Line
	said   int
	before uint64
	// voided counts the times that the lines have started afresh.
	voided int
	board  boardCache
}

// Publish is for referee.Options.
func (h *Hub) Publish(news delivery.News) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.tables[news.Table] == nil && news.Lines == nil {
		return
	}
	f := h.feed(news.Table)
	if news.Afresh {
		f.lines, f.said, f.voided = nil, 0, f.voided+1
	}
	if f.said == 0 {
		f.before = news.Before
	}
	f.lines, f.said = append(f.lines, news.Lines...), f.said+len(news.Lines)
	f.lines = f.lines[max(0, len(f.lines)-storyLength):]
	close(f.changed)
	f.changed = make(chan struct{})
}

func (h *Hub) feed(table storage.TableID) *feed {
	if h.tables[table] == nil {
		if h.tables == nil {
			h.tables = map[storage.TableID]*feed{}
		}
		h.tables[table] = &feed{changed: make(chan struct{})}
	}
	return h.tables[table]
}

// tidings are a table's news up to one moment.
type tidings struct {
	// changed is closed when there is more.
	changed <-chan struct{}
	// lines end with the one whose number is said, counting from 1. They must not be changed.
	lines  []delivery.Line
	said   int
	before uint64
	voided int
	board  *boardCache
}

func (h *Hub) latest(table storage.TableID) tidings {
	h.mu.Lock()
	defer h.mu.Unlock()
	f := h.feed(table)
	return tidings{f.changed, f.lines, f.said, f.before, f.voided, &f.board}
}
