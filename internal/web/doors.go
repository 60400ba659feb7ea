package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/recap"
	"rollbot/internal/referee"
	"rollbot/internal/table"
	"rollbot/rounds"
	"rollbot/storage"
)

const (
	lobbyPath = "host/tables"
	// maxBody is for all that is posted but a file of sheets.
	maxBody = 32 << 10
)

// goTo sends the browser to a table, or with none to the host's list. The address
// is relative, so that it holds behind any proxy.
func goTo(w *sender, id storage.TableID) error {
	place := fmt.Sprint("table/", id)
	if id == storage.Everywhere {
		place = lobbyPath
	}
	w.Header().Set("Location", "../"+place)
	w.WriteHeader(http.StatusSeeOther)
	return nil
}

// readForm reads what is posted, within a limit of bytes and of time.
func readForm(w *sender, r *http.Request, limit int64) error {
	controller := http.NewResponseController(w.ResponseWriter)
	if err := controller.SetReadDeadline(time.Now().Add(ioTimeout)); err != nil {
		return err
	}
	r.Body = http.MaxBytesReader(w.ResponseWriter, r.Body, limit)
	err := r.ParseForm()
	if err == nil && strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		err = r.ParseMultipartForm(limit)
	}
	if err != nil && !errors.As(err, new(*http.MaxBytesError)) {
		return notice{http.StatusBadRequest, "That did not arrive whole", "Try again."}
	}
	return cmp.Or(err, controller.SetReadDeadline(time.Time{}))
}

type doorPage struct {
	referee.Door
	Name, Refusal string
	// Taken and Claimable are the answer's.
	Taken     string
	Claimable bool
	MaxName   int
}

// door serves a link or an invitation. Only its button uses it, so that a link previewer cannot.
func (s *Server) door(w *sender, r *http.Request, kind people.PassKind, token people.Token) error {
	door, err := s.Desk.Referee().Door(kind, token, s.heldSeats(r), s.Desk.Now())
	spent := errors.Is(err, table.ErrNoSeat)
	switch {
	case (spent || kind == people.Invitation) && s.hasSeat(r, token.Table()):
		return goTo(w, token.Table())
	case spent:
		return errSpent(kind, token)
	case err != nil:
		return err
	}
	page := doorPage{Door: door, MaxName: people.MaxNameLength}
	if reads(r) {
		return send(w, http.StatusOK, doorTemplates, "door", page)
	}
	if err := readForm(w, r, maxBody); err != nil {
		return err
	}
	page.Name = r.PostFormValue("name")
	guest := lists.First(door.Guests, func(g referee.Guest) bool { return fmt.Sprint(g.Seat.Table()) == r.PostFormValue("as") })
	var visit referee.Visit = referee.TakeSeat{Kind: kind, Token: token, Name: page.Name, Elsewhere: guest.Seat}
	if r.PostForm.Has("claim") {
		visit = referee.ClaimSeat{Invitation: token, Name: r.PostFormValue("claim")}
	}
	answer := s.Desk.Visit(r.Context(), visit)
	switch {
	case errors.As(answer.Err, new(rounds.Refusal)):
		page.Refusal, page.Taken, page.Claimable = answer.Err.Error(), answer.Taken, answer.Claimable
		return send(w, http.StatusUnprocessableEntity, doorTemplates, "door", page)
	case errors.Is(answer.Err, table.ErrNoSeat):
		return errSpent(kind, token)
	case answer.Err != nil:
		return answer.Err
	}
	s.giveSeat(w, r, answer.Seat)
	return goTo(w, answer.Table)
}

// sendWaiting serves a browser that has no seat at a table, but may have asked for one.
func (s *Server) sendWaiting(w *sender, r *http.Request, id storage.TableID) error {
	for _, token := range s.seatsAt(r, id) {
		if claim, err := s.Desk.Referee().Claim(token, s.Desk.Now()); err == nil && reads(r) && r.URL.RawQuery == "" {
			return send(w, http.StatusAccepted, doorTemplates, "waiting", claim)
		}
	}
	return table.ErrNoSeat
}

func (s *Server) hasSeat(r *http.Request, id storage.TableID) bool {
	if id == storage.Everywhere {
		_, _, err := s.hostOf(r)
		return err == nil
	}
	_, err := s.authenticate(r, id)
	return err == nil
}

func errSpent(kind people.PassKind, token people.Token) error {
	advice := "It works once, and not for long. Get a new one in the same way."
	switch {
	case kind == people.Invitation:
		return notice{http.StatusNotFound, "This invitation no longer works", "Ask your CM for a new one."}
	case token.Table() == storage.Everywhere:
		advice = "It works once. Each start of rollbot prints a new one."
	}
	return notice{http.StatusNotFound, "This link no longer works", advice}
}

// sendHome leads the host to their tables. Anyone else learns nothing.
func (s *Server) sendHome(w *sender, r *http.Request) error {
	if !s.hasSeat(r, storage.Everywhere) {
		return recap.ErrNoPage
	}
	w.Header().Set("Location", s.base.Path+"/"+lobbyPath)
	w.WriteHeader(http.StatusSeeOther)
	return nil
}
