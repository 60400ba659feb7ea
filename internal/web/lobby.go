package web

import (
	"errors"
	"fmt"
	"net/http"

	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/referee"
	"rollbot/internal/table"
	"rollbot/rounds"
	"rollbot/storage"
)

type lobbyPage struct {
	referee.Lobby
	Name, Game, Refusal, Report string
	MaxName                     int
	MayRemove                   bool
}

// hostOf returns the host's tables and seat, if a browser holds that.
func (s *Server) hostOf(r *http.Request) (lobby referee.Lobby, seat people.Token, err error) {
	err = table.ErrNoSeat
	for _, seat = range s.seatsAt(r, storage.Everywhere) {
		if lobby, err = s.Desk.Referee().Lobby(seat, s.Desk.Now()); !errors.Is(err, table.ErrNoSeat) {
			break
		}
	}
	return lobby, seat, err
}

func (s *Server) lobby(w *sender, r *http.Request, _ string) error {
	lobby, seat, err := s.hostOf(r)
	if errors.Is(err, table.ErrNoSeat) {
		return notice{http.StatusNotFound, "You are not signed in as the host", "Open the link that rollbot prints when it starts."}
	} else if err != nil {
		return err
	}
	page := lobbyPage{Lobby: lobby, Game: lobby.Games[0].Name, MaxName: referee.MaxTableName, MayRemove: s.Remove != nil}
	if reads(r) {
		return send(w, http.StatusOK, doorTemplates, "lobby", page)
	}
	if err := readForm(w, r, maxBody); err != nil {
		return err
	}
	chosen := lists.First(lobby.Tables, func(t referee.HostedTable) bool { return fmt.Sprint(t.ID) == r.PostFormValue("table") })
	var visit referee.Visit
	switch {
	case r.PostForm.Has("leave"):
		visit = referee.SignOut{Seat: seat}
	case r.PostForm.Has("remove"):
		return s.removeTable(w, r, page, chosen)
	case r.PostForm.Has("table"):
		visit = referee.RenameTable{Seat: seat, Table: chosen.ID, Name: r.PostFormValue("name")}
	default:
		page.Name, page.Game = r.PostFormValue("name"), r.PostFormValue("game")
		visit = referee.MakeTable{Seat: seat, Name: page.Name, Game: page.Game}
	}
	answer := s.Desk.Visit(r.Context(), visit)
	if errors.As(answer.Err, new(rounds.Refusal)) {
		page.Refusal = answer.Err.Error()
		return send(w, http.StatusUnprocessableEntity, doorTemplates, "lobby", page)
	} else if answer.Err != nil {
		return answer.Err
	}
	return goTo(w, answer.Table)
}

func (s *Server) removeTable(w *sender, r *http.Request, page lobbyPage, chosen referee.HostedTable) (err error) {
	if chosen.ID == storage.Everywhere || !page.MayRemove {
		return goTo(w, storage.Everywhere) // It is gone already.
	}
	if page.Report, err = s.Remove(s.ctx, chosen.Name); err != nil {
		return err
	}
	if page.Lobby, _, err = s.hostOf(r); err != nil {
		return err
	}
	return send(w, http.StatusOK, doorTemplates, "lobby", page)
}
