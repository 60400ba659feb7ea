package web

import (
	"errors"
	"net/http"
	"sync"

	"golang.org/x/time/rate"

	"rollbot/internal/lists"
	"rollbot/internal/live"
	"rollbot/internal/people"
	"rollbot/internal/table"
	"rollbot/rounds"
	"rollbot/storage"
)

// What one person may ask of the server at one table, whatever the referee then allows.
const (
	maxOpenPages      = 10
	requestsPerSecond = 10
	requestBurst      = 40
)

// seatHolder is someone whose seat has been checked for one request.
type seatHolder struct {
	table  storage.TableID
	token  people.Token
	person rounds.PersonID
}

// authenticate finds a browser's seat at a table: its own, or else the host's.
func (s *Server) authenticate(r *http.Request, id storage.TableID) (who seatHolder, err error) {
	err = table.ErrNoSeat
	for _, token := range append(s.seatsAt(r, id), s.seatsAt(r, storage.Everywhere)...) {
		who = seatHolder{table: id, token: token}
		err = s.viewAs(who, func(v live.Viewer) error {
			who.person = v.Pass.Person
			return nil
		})
		if !errors.Is(err, table.ErrNoSeat) {
			break
		}
	}
	return who, err
}

// viewAs runs look with the rights that the holder of a seat has now.
func (s *Server) viewAs(who seatHolder, look func(live.Viewer) error) error {
	return s.Desk.Referee().View(who.table, s.Desk.Now(), func(table live.Snapshot) error {
		viewer, err := table.Viewer(who.token)
		if err != nil {
			return err
		}
		return look(viewer)
	})
}

// limiter counts what those with a seat ask of the server.
type limiter struct {
	mu    sync.Mutex
	usage map[seatHolder]*usage
}

type usage struct {
	requests *rate.Limiter
	pages    int

	// posting is held while one of their requests is with the referee, and guards answered.
	posting  sync.Mutex
	answered []answered
}

// answered is what a request was told, in case that was lost and it comes again.
type answered struct {
	once   string
	status int
	reply  reply
}

// once returns the first answer to a person's request, and has work give it if there is none yet.
func (s *limiter) once(who seatHolder, once string, work func() (int, reply, error)) (status int, r reply, err error) {
	const remembered = 4
	s.mu.Lock()
	who.token = ""
	u := s.usage[who]
	s.mu.Unlock()
	u.posting.Lock()
	defer u.posting.Unlock()
	if first, found := lists.Find(u.answered, func(a answered) bool { return a.once == once }); found {
		return first.status, first.reply, nil
	}
	if status, r, err = work(); err == nil {
		u.answered = append(u.answered[max(0, len(u.answered)+1-remembered):], answered{once, status, r})
	}
	return status, r, err
}

// admit counts a request, and refuses one too many. release must follow when it is done.
func (s *limiter) admit(who seatHolder, isPage bool) (release func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	who.token = "" // All of a person's seats share one count.
	if s.usage[who] == nil {
		s.usage[who] = &usage{requests: rate.NewLimiter(requestsPerSecond, requestBurst)}
	}
	u := s.usage[who]
	switch {
	case !u.requests.Allow():
		return nil, notice{http.StatusTooManyRequests, "That is too fast", "Wait a moment, and try again."}
	case !isPage:
		return func() {}, nil
	case u.pages >= maxOpenPages:
		return nil, notice{http.StatusTooManyRequests, "You have too many pages of this table open", "Close some, and try again."}
	}
	u.pages++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		u.pages--
	}, nil
}
