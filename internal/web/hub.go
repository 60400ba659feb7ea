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
	tables map[storage.TableID]*changes
}

// changes are a table's news up to one moment.
type changes struct {
	// next is closed when there is more.
	next chan struct{}
	// version counts the times that more has changed than the lines.
	version int
	// lines are the latest, and end with the one whose number is said. They must not be changed.
	lines []delivery.Line
	said  int
	// before is the last entry ahead of all the lines that there have been, and dropped how many of those are gone.
	before  uint64
	dropped int
	// resets counts the times that the lines have started afresh.
	resets int
}

// Publish is for referee.Options.
func (h *Hub) Publish(news delivery.News) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.tables[news.Table] == nil && news.Lines == nil {
		return
	}
	c := h.changesOf(news.Table)
	if news.Changed {
		c.version++
	}
	if news.Afresh {
		c.lines, c.dropped, c.resets = nil, 0, c.resets+1
	}
	if len(c.lines) == 0 {
		c.before = news.Before
	}
	c.lines, c.said = append(c.lines, news.Lines...), c.said+len(news.Lines)
	excess := max(0, len(c.lines)-storyLength)
	c.lines, c.dropped = c.lines[excess:], c.dropped+excess
	close(c.next)
	c.next = make(chan struct{})
}

func (h *Hub) changesOf(table storage.TableID) *changes {
	if h.tables[table] == nil {
		if h.tables == nil {
			h.tables = map[storage.TableID]*changes{}
		}
		h.tables[table] = &changes{next: make(chan struct{})}
	}
	return h.tables[table]
}

func (h *Hub) latest(table storage.TableID) changes {
	h.mu.Lock()
	defer h.mu.Unlock()
	return *h.changesOf(table)
}
