package web

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/recap"
	"rollbot/rounds"
	"rollbot/storage"
)

const (
	mostLines = 12
	mostPast  = 6
)

var (
	//go:embed assets/board.html
	markup string
	//go:embed assets/board.css
	style string
	//go:embed assets/board.js
	script string

	templates = template.Must(recap.Templates(style).Parse(markup))
	// policy lets a page run our one script, and fetch only its own updates.
	policy = fmt.Sprintf("default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; script-src 'sha256-%s'", digest(script))
)

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}

type page struct {
	recap.Live
	Panels    []panel
	Moments   []moment
	Shelf     []past
	Chronicle string
}

// panel is one game.
type panel struct {
	recap.LiveGame
	Title   string
	Turns   []turn
	Places  []recap.Place
	Members []member
	Due     []due
}

type turn struct {
	rounds.Awaited
	Hue int
	// For is who must type it, if the name does not say.
	For string
}

type member struct {
	recap.Card
	Awaited bool
}

type due struct {
	What, Left, At string
}

type moment struct {
	Lines []recap.Line
	Clock string
}

type past struct {
	recap.Past
	Link string
}

func (s *Server) sendBoard(w *sender, table storage.TableID, key journal.LinkKey) error {
	board, err := s.current(table, key, 0)
	if err != nil {
		return err
	}
	var html strings.Builder
	err = templates.ExecuteTemplate(&html, "page", struct {
		Room   string
		Board  template.HTML
		Script template.JS
	}{board.room, template.HTML(board.html), template.JS(script)})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, err = w.Write([]byte(html.String()))
	return err
}

func (s *Server) draw(table storage.TableID, key journal.LinkKey) (snapshot, error) {
	now, palette := s.Now(), recap.Palette{}
	live, err := s.Look(table, now)
	if err != nil {
		return snapshot{}, err
	}
	now = now.In(live.Zone)
	p := page{Live: live}
	for _, game := range live.Games {
		palette.Seat(game.Members...)
		p.Panels = append(p.Panels, newPanel(game, palette, now))
	}

	moments, err := s.Library.Latest(table, live, palette, mostLines)
	if err != nil {
		return snapshot{}, err
	}
	var before string
	for _, m := range moments {
		shown := moment{Lines: m.Lines}
		if at := clock(m.Time, now); at != before {
			shown.Clock, before = at, at
		}
		p.Moments = append(p.Moments, shown)
	}

	shelf, err := s.Library.Shelf(table, live, mostPast)
	if err != nil {
		return snapshot{}, err
	}
	for _, item := range shelf {
		p.Shelf = append(p.Shelf, past{item, "../" + key.Path(item.Page)})
	}
	if live.Entries > 0 {
		p.Chronicle = "../" + key.Path(journal.Page{Table: table, Kind: journal.ChroniclePage})
	}

	var html strings.Builder
	err = templates.ExecuteTemplate(&html, "board", p)
	return snapshot{key, live.Room, html.String()}, err
}

func newPanel(game recap.LiveGame, palette recap.Palette, now time.Time) panel {
	p := panel{LiveGame: game, Places: palette.Places(game.Order)}
	if game.Round > 0 {
		p.Title = fmt.Sprint("Round ", game.Round)
		p.Summary = strings.TrimSpace(strings.TrimPrefix(p.Summary, p.Title+"."))
	}
	for _, awaited := range game.Awaited {
		next := turn{Awaited: awaited, Hue: palette.Hue(awaited.Name)}
		if awaited.Player == "" {
			next.For = "a CM"
		} else if !strings.EqualFold(awaited.Player, awaited.Name) {
			next.For = awaited.Player
		}
		p.Turns = append(p.Turns, next)
	}
	for _, card := range palette.Cards(game.Members) {
		p.Members = append(p.Members, member{card, isAwaited(card.Member, game.View)})
	}
	for _, d := range game.Due {
		p.Due = append(p.Due, due{d.What, timeLeft(d.At.Sub(now)), d.At.In(now.Location()).Format("Mon 2 Jan, 15:04 MST")})
	}
	return p
}

// isAwaited includes those through whom an awaited player acts, such as avatars.
func isAwaited(m rounds.Member, view rounds.View) bool {
	return slices.ContainsFunc(view.Awaited, func(a rounds.Awaited) bool {
		shown := slices.ContainsFunc(view.Members, func(other rounds.Member) bool { return other.ID == a.ID })
		return a.ID == m.ID || !shown && a.Player != "" && a.Player == m.Player && m.Out == ""
	})
}

// clock gives a time with as much of its date as is not today's.
func clock(at, now time.Time) string {
	if at.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return at.Format("15:04")
	}
	return at.Format("2 Jan")
}

func timeLeft(left time.Duration) string {
	switch minutes := int(left.Round(time.Minute) / time.Minute); {
	case left < time.Minute:
		return "under a minute"
	case minutes < 60:
		return fmt.Sprintf("%d min", minutes)
	case minutes < 24*60:
		return strings.TrimSuffix(fmt.Sprintf("%d h %d min", minutes/60, minutes%60), " 0 min")
	default:
		return strings.TrimSuffix(fmt.Sprintf("%s %d h", rounds.Count(minutes/(24*60), "day"), minutes/60%24), " 0 h")
	}
}
