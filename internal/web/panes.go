package web

import (
	"html/template"
	"net/http"
	"net/url"
	"strconv"

	"rollbot/internal/live"
	"rollbot/storage"
)

// paneNames are the keys by which a page asks for what it does not follow all the time.
var paneNames = []string{"sheets", "explain", "cm", "company"}

// companyPane is who is here, with the recaps.
type companyPane struct {
	live.Company
	Shelf  stage
	Invite link
}

// sendPane sends one of a page's panes, or a part of one.
func (s *Server) sendPane(w *sender, who seatHolder, query url.Values) error {
	var html string
	var company live.Company
	err := s.viewAs(who, func(v live.Viewer) (err error) {
		switch {
		case query.Has("explain"):
			html, err = explain(v, query)
		case query.Has("system"):
			html, err = renderPane[live.Editor]("editor")(v.Editor(query.Get("system"), query.Has("built-in")))
		case query.Has("cm"):
			fight, notChosen := strconv.Atoi(query.Get("fight"))
			if notChosen != nil {
				fight = -1
			}
			html, err = renderPane[live.Screen]("screen")(v.Screen(fight))
		case query.Has("person"):
			html, err = renderPane[live.Person]("person")(v.Person(query.Get("person")))
		case query.Has("company"):
			company, err = v.Company()
		case query.Has("new"):
			html, err = renderPane[live.Form]("sheet")(v.NewForm(query.Get("new"), query.Get("preset"), refIn(query, "holder")))
		case query.Has("sheet"):
			html, err = renderPane[live.Form]("sheet")(v.Form(refIn(query, "sheet")))
		default:
			html, err = renderPane[live.Sheets]("sheet list")(v.Sheets(query.Get("search")))
		}
		return err
	})
	if err == nil && company.ID != storage.Everywhere {
		html, err = s.renderCompany(company) // The recaps take a transaction of their own.
	}
	if err != nil {
		return err
	}
	return sendReply(w, http.StatusOK, reply{HTML: html})
}

// renderPane returns what renders a template with the result of a look at the table.
func renderPane[T any](name string) func(T, error) (string, error) {
	return func(data T, err error) (string, error) {
		if err != nil {
			return "", err
		}
		return render(seatTemplates, name, data)
	}
}

func explain(v live.Viewer, query url.Values) (string, error) {
	form, err := readSheetForm(query)
	if err != nil {
		return "", err
	}
	sentence, err := v.Explain(form)
	return template.HTMLEscapeString(sentence), err
}

func (s *Server) renderCompany(company live.Company) (_ string, err error) {
	pane := companyPane{company, stage{Table: company.Table}, link{s.URL + "/" + company.Invitation, true}}
	pane.Shelf.Recaps, err = s.Library.RecentRecaps(company.ID, company.Live, mostRecaps)
	return renderPane[companyPane]("company")(pane, err)
}
