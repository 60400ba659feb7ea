package web

import (
	"net/http"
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
	if err != nil {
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
	case query.Has("sheets"):
		return s.sendSheets(w, who, query)
	case query.Has("download"):
		return s.sendExport(w, who, query.Get("download"))
	}
	return s.sendLive(w, r, who.table, subscription{seat: who.token})
}

// act hands what a page has posted to the referee.
func (s *Server) act(w *sender, r *http.Request, who seatHolder) error {
	query, limit := r.URL.Query(), int64(maxBody)
	if query.Has("file") {
		limit = maxUpload
	}
	if err := readForm(w, r, limit); err != nil {
		return err
	}
	from := referee.From{Table: who.table, Seat: who.token, Once: r.PostFormValue("once")}
	text, question := r.PostFormValue("text"), r.PostFormValue("question")
	var visit referee.Visit = referee.Say{From: from, Text: text, Question: question}
	if query.Has("form") {
		form, err := readSheetForm(r.PostForm)
		if err != nil {
			return err
		}
		visit = referee.SendForm{From: from, Form: form}
	} else if query.Has("file") {
		return s.importUpload(w, r, who, from)
	}
	answer := s.Desk.Visit(r.Context(), visit)
	switch {
	case answer.Told:
		return sendReply(w, http.StatusUnprocessableEntity, reply{Error: answer.Err.Error(), Told: true})
	case answer.Err != nil:
		return answer.Err
	}
	return sendReply(w, http.StatusOK, reply{Report: answer.Report})
}
