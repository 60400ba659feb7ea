package web

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"rollbot/internal/recap"
	"rollbot/internal/referee"
	"rollbot/internal/scripts"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/rounds"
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

// notice is an error that stands in for a page.
type notice struct {
	Status        int
	Title, Advice string
}

func (n notice) Error() string {
	return n.Title + ". " + n.Advice
}

func (s *Server) noticeOf(err error) notice {
	if n, ok := errors.AsType[notice](err); ok {
		return n
	}
	if tooBig, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return notice{http.StatusRequestEntityTooLarge, "That is too much at once", fmt.Sprintf("Keep it under %d KiB, or send it in parts.", tooBig.Limit>>10)}
	}
	switch {
	case errors.Is(err, recap.ErrNoPage):
		return notice{http.StatusNotFound, "There is nothing here", "Ask the bot for a new link."}
	case errors.Is(err, table.ErrNoSeat):
		return notice{http.StatusNotFound, "You have no seat here", "It may have ended, or be in another browser. Type !seat in the chat room, or ask your CM for an invitation."}
	case errors.Is(err, referee.ErrStale):
		return notice{Status: http.StatusConflict, Advice: err.Error()}
	case errors.As(err, new(rounds.Refusal)):
		return notice{Status: http.StatusUnprocessableEntity, Advice: err.Error()}
	}
	s.Log.Error("a page failed", "error", err)
	return notice{http.StatusInternalServerError, "Something went wrong", "The bot's log has the cause."}
}

// reply is what a page's script is told of its request.
type reply struct {
	Error string `json:"error,omitempty"`
	// Told is set if the error comes in the story too.
	Told   bool     `json:"told,omitempty"`
	Report []string `json:"report,omitempty"`
	HTML   string   `json:"html,omitempty"`
	// Faults are those of a file, and Asks names the questions that would get past them.
	Faults []string `json:"faults,omitempty"`
	Asks   []string `json:"asks,omitempty"`
}

func sendReply(w *sender, status int, r reply) error {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	return json.NewEncoder(w).Encode(r)
}

func (s *Server) sendNotice(w *sender, r *http.Request, n notice) {
	var err error
	if r.Header.Get("Accept") == "application/json" {
		err = sendReply(w, n.Status, reply{Error: strings.TrimPrefix(n.Error(), ". ")})
	} else {
		n.Title = cmp.Or(n.Title, "That cannot be done")
		err = send(w, n.Status, boardTemplates, "notice", n)
	}
	if err != nil {
		s.Log.Debug("a notice was not sent", "error", err)
	}
}
