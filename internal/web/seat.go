package web

import (
	"errors"
	"net/http"
	"slices"
	"strconv"

	"rollbot/internal/referee"
	"rollbot/internal/table"
	"rollbot/storage"
)

// seat serves all that is asked of a table from a seat.
func (s *Server) seat(w *sender, r *http.Request, number string) error {
	id, err := strconv.ParseUint(number, 10, 32)
	if err != nil {
		return table.ErrNoSeat
	}
	who, err := s.authenticate(r, storage.TableID(id))
	if errors.Is(err, table.ErrNoSeat) {
		return s.sendWaiting(w, r, storage.TableID(id))
	} else if err != nil {
		return err
	}
	query := r.URL.Query()
	release, err := s.limiter.admit(who, query.Has("live"))
	if err != nil {
		return err
	}
	defer release()
	switch {
	case !reads(r):
		return s.act(w, r, who)
	case slices.ContainsFunc(paneNames, query.Has):
		return s.sendPane(w, who, query)
	case query.Has("download"):
		return s.sendExport(w, who, query.Get("download"))
	}
	return s.sendLive(w, r, who.table, subscription{seat: who.token})
}

// act hands what a page has posted to the referee.
func (s *Server) act(w *sender, r *http.Request, who seatHolder) error {
	limit := int64(maxBody)
	if r.URL.Query().Has("file") || r.URL.Query().Has("system") {
		limit = maxUpload
	}
	if err := readForm(w, r, limit); err != nil {
		return err
	}
	from := referee.From{Table: who.table, Seat: who.token, Once: r.PostFormValue("once")}
	status, answer, err := s.limiter.once(who, from.Once, func() (int, reply, error) { return s.pass(r, who, from) })
	if err != nil {
		return err
	}
	return sendReply(w, status, answer)
}

// pass waits for the referee's answer even if the browser has gone, since a retry must get it.
func (s *Server) pass(r *http.Request, who seatHolder, from referee.From) (int, reply, error) {
	say := referee.Say{From: from, Text: r.PostFormValue("text"), Question: r.PostFormValue("question")}
	say.Tapped, say.Private = r.PostForm.Has("tapped"), r.PostForm.Has("private")
	var visit referee.Visit = say
	if query := r.URL.Query(); query.Has("form") {
		form, err := readSheetForm(r.PostForm)
		if err != nil {
			return 0, reply{}, err
		}
		visit = referee.SendForm{From: from, Form: form}
	} else if query.Has("file") {
		return s.importUpload(r, who, from)
	} else if query.Has("system") {
		return s.editSystem(r, who, from)
	}
	switch answer := s.Desk.Visit(s.ctx, visit); {
	case answer.Told:
		return http.StatusUnprocessableEntity, reply{Error: withoutAdvice(answer.Err), Told: true}, nil
	default:
		return http.StatusOK, reply{Report: answer.Report, Made: answer.Made}, answer.Err
	}
}
