package web

import (
	"cmp"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"rollbot/internal/live"
	"rollbot/internal/people"
	"rollbot/internal/recap"
	"rollbot/internal/referee"
	"rollbot/internal/table"
	"rollbot/rounds"
	"rollbot/storage"
)

// seatParts are the templates of a seat's page that follow play. Each is one element, with that id.
var seatParts = []string{"heading", "fight", "move", "tools", "about", "vocabulary"}

// seatPage is the page from which someone plays.
type seatPage struct {
	live.Seat
	Stage stage
	// Asked are the questions that the game waits on the viewer for, and Offered the rest.
	Asked, Offered, History []question
	Waiting                 []turn
	Tools                   []tool
	parts                   []string
}

// seat serves all that is asked of a table from a seat.
func (s *Server) seat(w *sender, r *http.Request, number string) error {
	id, err := strconv.ParseUint(number, 10, 32)
	if err != nil {
		return table.ErrNoSeat
	}
	who, err := s.sitterAt(r, storage.TableID(id))
	if err != nil {
		return err
	}
	query := r.URL.Query()
	release, err := s.sitters.admit(who, query.Has("live"))
	if err != nil {
		return err
	}
	defer release()
	switch {
	case !reads(r):
		return s.act(w, r, who)
	case query.Has("live") && r.Method == http.MethodGet:
		return s.followSeat(w, r, who)
	case query.Has("sheets"):
		return s.sendSheets(w, who, query)
	case query.Has("download"):
		return s.sendExport(w, who, query.Get("download"))
	}
	page, err := s.lookAtSeat(who, recap.Palette{})
	if err != nil {
		return err
	}
	return send(w, http.StatusOK, seatPages, "seat", page)
}

func (s *Server) lookAtSeat(who sitter, palette recap.Palette) (page seatPage, err error) {
	err = s.lookFrom(who, func(l live.Viewer, pass people.Pass) (err error) {
		page.Seat, err = l.Seat(pass)
		return err
	})
	if err != nil {
		return page, err
	}
	// The viewer's own fight comes first.
	mine := func(p live.Panel) bool {
		return slices.ContainsFunc(p.Members, func(m rounds.Member) bool { return m.Player == page.Nick && m.Out != "left" })
	}
	if i := slices.IndexFunc(page.Panels, mine); i > 0 && page.Panels[i].Game == page.Game {
		page.Panels[0], page.Panels[i] = page.Panels[i], page.Panels[0]
	}
	if page.Stage, err = s.stageOf(page.Table, palette, page.CM); err != nil {
		return page, err
	}
	for _, q := range page.Questions {
		if q.For.ID != 0 {
			page.Asked = append(page.Asked, newQuestion(q, page.Nick))
		} else {
			page.Offered = append(page.Offered, newQuestion(q, page.Nick))
		}
	}
	for _, q := range page.Seat.History {
		page.History = append(page.History, newQuestion(q, page.Nick))
	}
	for _, shown := range page.Stage.Panels {
		page.Waiting = append(page.Waiting, shown.Turns...)
		if mine(shown.Panel) {
			break
		}
	}
	if page.CM {
		page.Tools = toolsOf(page.Commands, page.Prefix)
	}
	for _, name := range seatParts {
		html, err := render(seatPages, name, page)
		if err != nil {
			return page, err
		}
		page.parts = append(page.parts, html)
	}
	return page, nil
}

// CommandList is for completion. It is no template because its many small parts would slow every update.
func (p seatPage) CommandList() template.HTML {
	var html strings.Builder
	prefix := template.HTMLEscapeString(p.Prefix)
	for _, command := range p.Commands {
		html.WriteString(`<option value="` + prefix + command.Name + `">` + prefix + template.HTMLEscapeString(command.Syntax().Usage()) + "</option>")
	}
	return template.HTML(html.String())
}

// Part returns one of the seatParts, as it has been rendered.
func (p seatPage) Part(name string) template.HTML {
	return template.HTML(p.parts[slices.Index(seatParts, name)])
}

// Digests spare the page's first update from sending its parts again.
func (p seatPage) Digests() string {
	return strings.Join(digestsOf(p.parts), " ")
}

func (s *Server) followSeat(w *sender, r *http.Request, who sitter) error {
	told := story{palette: recap.Palette{}, said: -1}
	return s.follow(w, r, who.table, func(out *stream, news tidings) (time.Duration, error) {
		page, err := s.lookAtSeat(who, told.palette)
		if err != nil {
			return 0, err
		}
		out.parts(page.parts...)
		left := page.Pass.Until.Sub(s.Desk.Now())
		return min(cmp.Or(page.Stage.fresh, left), left), s.tell(&told, out, page.Seat, news)
	})
}

// act hands what a page has posted to the referee.
func (s *Server) act(w *sender, r *http.Request, who sitter) error {
	query, limit := r.URL.Query(), int64(maxBody)
	if query.Has("file") {
		limit = maxUpload
	}
	if err := readForm(w, r, limit); err != nil {
		return err
	}
	from := referee.From{Table: who.table, Seat: who.token, Once: r.PostFormValue("once")}
	var visit referee.Visit = referee.Say{From: from, Text: r.PostFormValue("text"), Question: r.PostFormValue("question")}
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
