package web

import (
	"embed"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"

	"rollbot/internal/recap"
	"rollbot/internal/scripts"
	"rollbot/internal/speech"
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

const idiomorph = "assets/idiomorph/idiomorph.min.js"

var (
	boardTemplates = newTemplates(
		asset("panel.css", "board.css"), asset("panel.html", "board.html"), "",
		map[string]scripts.Page{"board": scripts.MustLoad(assets, "assets/board.js", idiomorph)})
	seatTemplates = newTemplates(
		asset("panel.css", "seat.css"), asset("panel.html", "seat.html", "sheets.html", "doors.html"),
		" form-action 'self'; frame-ancestors 'none';",
		map[string]scripts.Page{
			"seat": scripts.MustLoad(assets, "assets/seat.js", idiomorph),
			"door": scripts.MustLoad(assets, "assets/door.js"),
		})
)

func newTemplates(style, markup, morePolicy string, byPage map[string]scripts.Page) templates {
	const basePolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none';"
	policy := []string{basePolicy + morePolicy, "script-src"}
	for _, name := range slices.Sorted(maps.Keys(byPage)) {
		policy = append(policy, byPage[name].Sources...)
	}
	funcs := template.FuncMap{
		"scripts": func(page string) template.HTML { return byPage[page].Elements },
		"join":    strings.Join,
		"has":     slices.Contains[[]string],
		"words":   func(own string) string { return speech.Text(own).Plain() },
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
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, err = io.WriteString(w, html)
	return err
}
