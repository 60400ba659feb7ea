package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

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

func cookieName(id storage.TableID) string {
	return fmt.Sprint("rollbot-seat-", id)
}

// seatOf returns a browser's seat for a table, or with no table the host's.
func seatOf(r *http.Request, id storage.TableID) people.Token {
	if cookie, err := r.Cookie(cookieName(id)); err == nil {
		return people.Token(cookie.Value)
	}
	return ""
}

func (s *Server) giveSeat(w *sender, r *http.Request, token people.Token) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(token.Table()), Value: string(token),
		Path: s.base.Path + "/", MaxAge: int(people.SeatLife.Seconds()),
		// Strict would leave a player without their seat when they come by a link.
		HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: s.base.Scheme == "https" || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}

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
	MaxName       int
}

// door serves a link or an invitation. Only its button uses it, so that a link previewer cannot.
func (s *Server) door(w *sender, r *http.Request, kind people.PassKind, token people.Token) error {
	door, err := s.Desk.Referee().Door(kind, token, s.Desk.Now())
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
		return send(w, http.StatusOK, seatTemplates, "door", page)
	}
	if err := readForm(w, r, maxBody); err != nil {
		return err
	}
	page.Name = r.PostFormValue("name")
	answer := s.Desk.Visit(r.Context(), referee.TakeSeat{Kind: kind, Token: token, Name: page.Name})
	switch {
	case errors.As(answer.Err, new(rounds.Refusal)):
		page.Refusal = answer.Err.Error()
		return send(w, http.StatusUnprocessableEntity, seatTemplates, "door", page)
	case errors.Is(answer.Err, table.ErrNoSeat):
		return errSpent(kind, token)
	case answer.Err != nil:
		return answer.Err
	}
	s.giveSeat(w, r, answer.Seat)
	return goTo(w, answer.Table)
}

func errSpent(kind people.PassKind, token people.Token) error {
	advice := "It works once, and not for long. Type !seat for a new one."
	switch {
	case kind == people.Invitation:
		return notice{http.StatusNotFound, "This invitation no longer works", "Ask your CM for a new one."}
	case token.Table() == storage.Everywhere:
		advice = "It works once. Each start of rollbot prints a new one."
	}
	return notice{http.StatusNotFound, "This link no longer works", advice}
}

func (s *Server) hasSeat(r *http.Request, id storage.TableID) bool {
	if id == storage.Everywhere {
		_, err := s.Desk.Referee().Lobby(seatOf(r, id), s.Desk.Now())
		return err == nil
	}
	_, err := s.authenticate(r, id)
	return err == nil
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

type lobbyPage struct {
	referee.Lobby
	Name, Game, Refusal string
	MaxName             int
}

func (s *Server) lobby(w *sender, r *http.Request, _ string) error {
	seat := seatOf(r, storage.Everywhere)
	lobby, err := s.Desk.Referee().Lobby(seat, s.Desk.Now())
	if errors.Is(err, table.ErrNoSeat) {
		return notice{http.StatusNotFound, "You are not signed in as the host", "Open the link that rollbot prints when it starts."}
	} else if err != nil {
		return err
	}
	page := lobbyPage{Lobby: lobby, Game: lobby.Games[0].Name, MaxName: referee.MaxTableName}
	if reads(r) {
		return send(w, http.StatusOK, seatTemplates, "lobby", page)
	}
	if err := readForm(w, r, maxBody); err != nil {
		return err
	}
	page.Name, page.Game = r.PostFormValue("name"), r.PostFormValue("game")
	var visit referee.Visit = referee.MakeTable{Seat: seat, Name: page.Name, Game: page.Game}
	if r.PostForm.Has("leave") {
		visit = referee.SignOut{Seat: seat}
	}
	answer := s.Desk.Visit(r.Context(), visit)
	if errors.As(answer.Err, new(rounds.Refusal)) {
		page.Refusal = answer.Err.Error()
		return send(w, http.StatusUnprocessableEntity, seatTemplates, "lobby", page)
	} else if answer.Err != nil {
		return answer.Err
	}
	return goTo(w, answer.Table)
}
