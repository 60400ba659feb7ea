package web

import (
	"bytes"
	"cmp"
	"sync"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/live"
	"rollbot/internal/people"
	"rollbot/internal/recap"
	"rollbot/storage"
)

// renderer renders all the open pages of one table together, from one read of the
// database for each change. It lasts while it has any.
type renderer struct {
	server *Server
	table  storage.TableID
	// users counts the subscriptions, under the server's renderersMu.
	users int

	mu    sync.Mutex
	pages map[*subscription]*rendering
	// palette gives a name one hue on every seat's page. What is secret gets its hues
	// from a copy, since they would tell of it.
	palette recap.Palette
	// passages are lines of the story that are for all, as HTML.
	passages map[passageKey]string
}

// subscription is one page: a seat's, or else a board whose link has a key.
type subscription struct {
	renderer *renderer
	seat     people.Token
	boardKey journal.LinkKey
}

// rendering is a page as of one version of its table. It is not changed once it is made.
type rendering struct {
	version int
	// until is when it is out of date although nothing has changed.
	until time.Time
	parts []part
	// A page has either seat or board.
	seat  *seatPage
	board *boardPage
	err   error
}

func (r *rendering) holds(version int, now time.Time) bool {
	return r.version >= version && now.Before(r.until)
}

// subscribe has a page rendered with the others of its table, until it is closed.
func (s *Server) subscribe(table storage.TableID, page subscription) *subscription {
	s.renderersMu.Lock()
	defer s.renderersMu.Unlock()
	if s.renderers[table] == nil {
		s.renderers[table] = &renderer{
			server: s, table: table,
			pages: map[*subscription]*rendering{}, palette: recap.Palette{}, passages: map[passageKey]string{},
		}
	}
	page.renderer = s.renderers[table]
	page.renderer.users++
	return &page
}

func (p *subscription) close() {
	r, s := p.renderer, p.renderer.server
	r.mu.Lock()
	delete(r.pages, p)
	r.mu.Unlock()

	s.renderersMu.Lock()
	defer s.renderersMu.Unlock()
	r.users--
	if r.users == 0 {
		delete(s.renderers, r.table)
	}
}

// current returns the page as of a version or a later one. It reads the database the first
// time, and then only if the table has changed or the page's time is up, as when its seat has run out.
func (p *subscription) current(version int) (*rendering, error) {
	r := p.renderer
	now := r.server.Desk.Now()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pages[p] == nil {
		r.pages[p] = &rendering{}
	}
	if !r.pages[p].holds(version, now) {
		r.renderStale(now)
	}
	if err := r.pages[p].err; err != nil {
		return nil, err
	}
	return r.pages[p], nil
}

// renderStale renders each page that is out of date.
func (r *renderer) renderStale(now time.Time) {
	// The version is taken first, so that what is read is no older.
	version := r.server.Hub.latest(r.table).version
	var boards, seats []*subscription
	for page, last := range r.pages {
		if last.holds(version, now) {
			continue
		}
		r.pages[page] = &rendering{version: version, until: now.Add(longestUnchanged), seat: last.seat}
		if page.boardKey != nil {
			boards = append(boards, page)
		} else {
			seats = append(seats, page)
		}
	}
	if boards != nil {
		board, parts, err := r.server.renderBoard(r.table, now)
		for _, page := range boards {
			made := r.pages[page]
			if err == nil && bytes.Equal(board.Key, page.boardKey) {
				made.board, made.parts, made.until = board, parts, now.Add(board.lasts)
			} else {
				made.err = cmp.Or(err, recap.ErrNoPage)
			}
		}
	}
	if seats != nil {
		r.renderSeats(seats, now)
	}
}

// renderSeats reads who may see what in the same transaction as what they are shown.
func (r *renderer) renderSeats(pages []*subscription, now time.Time) {
	seats, shared := make([]live.Seat, len(pages)), layouts{renderer: r, byKey: map[layoutKey]*layout{}}
	err := r.server.Desk.Referee().View(r.table, now, func(table live.Snapshot) (err error) {
		anyCM := false
		for i, page := range pages {
			seats[i], r.pages[page].err = table.Seat(page.seat)
			anyCM = anyCM || seats[i].IsCM
		}
		if shared.players, err = table.Shared(false); err == nil && anyCM {
			shared.cms, err = table.Shared(true)
		}
		return err
	})
	for i, page := range pages {
		made := r.pages[page]
		if made.err = cmp.Or(made.err, err); made.err == nil {
			made.seat, made.err = shared.renderSeat(seats[i], made.seat)
		}
		if made.err == nil {
			made.parts, made.until = made.seat.parts, now.Add(min(made.seat.Stage.lasts, seats[i].Pass.Until.Sub(now)))
		}
	}
}
