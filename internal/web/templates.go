package web

import (
	"embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"rollbot/internal/commands"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/recap"
	"rollbot/internal/scripts"
)

//go:embed assets
var assets embed.FS

func asset(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		data, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err) // It is built in.
		}
		all.Write(data)
		all.WriteString("\n")
	}
	return all.String()
}

// templates share a style, and the policy that lets only their scripts run.
type templates struct {
	*template.Template
	policy string
}

const (
	idiomorph  = "assets/idiomorph/idiomorph.min.js"
	formPolicy = " form-action 'self'; frame-ancestors 'none';"
)

var (
	boardTemplates = newTemplates(
		asset("panel.css", "board.css"), asset("panel.html", "board.html"), "",
		scripts.MustLoad(assets, "assets/board.js", idiomorph))
	seatTemplates = newTemplates(
		asset("panel.css", "forms.css", "seat.css"),
		asset("panel.html", "seat.html", "controls.html", "screens.html", "sheets.html"), formPolicy+" worker-src 'self';",
		scripts.MustLoad(assets, "assets/seat.js", idiomorph))
	leagueTemplates = newTemplates(asset("league.css"), asset("league.html", "system.html"), "", scripts.Page{Sources: []string{"'none'"}})
	doorTemplates   = newTemplates(
		asset("panel.css", "forms.css"), asset("doors.html"), formPolicy,
		scripts.MustLoad(assets, "assets/door.js"))
)

func newTemplates(style, markup, morePolicy string, page scripts.Page) templates {
	const basePolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none';"
	policy := append([]string{basePolicy + morePolicy, "script-src"}, page.Sources...)
	funcs := template.FuncMap{
		"scripts":   func() template.HTML { return page.Elements },
		"join":      strings.Join,
		"id":        idOf,
		"questions": questionsFor,
		"ticked":    func(list, value string) bool { return slices.Contains(strings.Split(list, ", "), value) },
		"offers": func(box commands.Box) bool {
			return slices.ContainsFunc(box.Options, func(o contract.Option) bool { return o.Value == box.Value })
		},
		"spare": func(boxes []commands.Box) []commands.Box {
			return lists.Filter(boxes, func(box commands.Box) bool { return box.Spare })
		},
	}
	return templates{template.Must(recap.Templates(style).Funcs(funcs).Parse(markup)), strings.Join(policy, " ")}
}

func render[T any](set templates, name string, data T) (string, error) {
	var html strings.Builder
	err := set.ExecuteTemplate(&html, name, data)
	return html.String(), err
}

// send writes a whole page or nothing, so that a failure can still be told.
func send[T any](w *sender, status int, set templates, name string, data T) error {
	html, err := render(set, name, data)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Security-Policy", set.policy)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, err = io.WriteString(w, html)
	return err
}
