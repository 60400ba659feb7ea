package web

import (
	"html/template"
	"maps"
	"reflect"
	"slices"
	"strings"

	"rollbot/internal/live"
	"rollbot/rounds"
)

// The templates of a seat's page that follow play. Each is one element, with that id. A shared
// part is given only a layout, and so can show nothing that is one person's.
var (
	sharedParts = []string{"fight", "vocabulary"}
	ownParts    = []string{"heading", "move"}
)

// layout is what is alike on the pages of all the players, or of all the CMs, who are in the same fight or in none.
type layout struct {
	live.Shared
	Stage stage
	// Waiting names those whom their fight waits for, or else any fight.
	Waiting template.HTML
	parts   []part
}

type layoutKey struct {
	cm bool
	// own is the index of the panel of the viewer's fight, or -1.
	own int
}

// layouts are those of one read of a table. Each is rendered when a page first needs it.
type layouts struct {
	renderer     *renderer
	players, cms live.Shared
	byKey        map[layoutKey]*layout
}

func (all layouts) of(key layoutKey) (l *layout, err error) {
	if l := all.byKey[key]; l != nil {
		return l, nil
	}
	l = &layout{Shared: all.players}
	palette := all.renderer.palette
	for _, shown := range l.Panels {
		palette.Assign(slices.Concat(shown.Members, shown.Cast)...)
	}
	if key.cm {
		l.Shared, palette = all.cms, maps.Clone(palette)
	}
	own := key.own
	if own > 0 && l.Panels[own].Game == l.Game {
		l.Panels = slices.Clone(l.Panels)
		l.Panels[0], l.Panels[own], own = l.Panels[own], l.Panels[0], 0
	}
	if l.Stage, err = all.renderer.server.stageOf(l.Table, palette, true); err != nil {
		return nil, err
	}
	var turns []turn
	for i, shown := range l.Stage.Panels {
		if own < 0 || i <= own {
			turns = append(turns, shown.Turns...)
		}
	}
	waiting, err := render(seatTemplates, "names", turns)
	if err != nil {
		return nil, err
	}
	if l.parts, err = renderParts(seatTemplates, l, sharedParts...); err != nil {
		return nil, err
	}
	l.Waiting, all.byKey[key] = template.HTML(waiting), l
	return l, nil
}

// CommandList is for completion. It is no template because its many small parts would slow every update.
func (l *layout) CommandList() template.HTML {
	var html strings.Builder
	prefix := template.HTMLEscapeString(l.Prefix)
	for _, command := range l.Commands {
		usage := template.HTMLEscapeString(command.Usage())
		html.WriteString(`<option value="` + prefix + command.Name + `">` + prefix + usage + "</option>")
	}
	return template.HTML(html.String())
}

// seatPage is the page from which someone plays.
type seatPage struct {
	*layout
	live.Seat
	// Asked are the questions that the game waits on the viewer for, and Offered the rest.
	Asked, Offered []question
	parts          []part
}

// renderSeat takes what it can from the same page as it last was, which may be nil.
func (all layouts) renderSeat(seat live.Seat, last *seatPage) (*seatPage, error) {
	isViewer := func(m rounds.Member) bool { return m.Player == seat.Player && m.Out != "left" }
	hasViewer := func(p live.Panel) bool { return slices.ContainsFunc(p.Members, isViewer) }
	shared, err := all.of(layoutKey{seat.IsCM, slices.IndexFunc(all.players.Panels, hasViewer)})
	if err != nil {
		return nil, err
	}
	page := &seatPage{layout: shared, Seat: seat}
	for _, asked := range seat.Questions {
		q, err := last.renderQuestion(newQuestion(asked, seat.Nick))
		if err != nil {
			return nil, err
		}
		if q.For.ID != 0 {
			page.Asked = append(page.Asked, q)
		} else {
			page.Offered = append(page.Offered, q)
		}
	}
	own, err := renderParts(seatTemplates, page, ownParts...)
	page.parts = slices.Concat(shared.parts, own)
	return page, err
}

// renderQuestion reuses a question that the page has already, since most outlast other people's moves.
func (p *seatPage) renderQuestion(q question) (question, error) {
	if p != nil {
		for _, old := range slices.Concat(p.Asked, p.Offered) {
			if old.Who == q.Who && reflect.DeepEqual(old.Question, q.Question) {
				return old, nil
			}
		}
	}
	html, err := render(seatTemplates, "question", q)
	q.HTML = template.HTML(html)
	return q, err
}

// Part returns a part as it has been rendered.
func (p *seatPage) Part(name string) template.HTML {
	return template.HTML(p.parts[slices.IndexFunc(p.parts, func(p part) bool { return p.name == name })].html)
}
