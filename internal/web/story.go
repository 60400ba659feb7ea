package web

import (
	"encoding/base64"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"
	"time"

	"rsc.io/qr"

	"rollbot/internal/delivery"
	"rollbot/internal/people"
	"rollbot/internal/recap"
	"rollbot/internal/speech"
)

// storyShown is how many lines a page starts with.
const storyShown = 50

// story is how far one page has been told the lines of its table.
type story struct {
	begun bool
	// said and resets are those of the last changes that it had.
	said, resets int
}

// passageKey is a line's number, and its time as a page shows it today.
type passageKey struct {
	number int
	clock  string
}

// passage is one item of a story.
type passage struct {
	ID, Clock string
	// Nick is set for talk.
	Nick, Talk string
	Hue        int
	Action     bool
	// Private lines are for the viewer alone.
	Private, Refused bool
	Lines            []recap.Line
	Links            []link
}

// mayRead keeps talk for those who were there, as a chat room does.
func mayRead(seat people.Pass, line delivery.Line) bool {
	if line.Reader != 0 {
		return line.Reader == seat.Person
	}
	return line.Nick == "" || !line.Time.Before(seat.Since)
}

// tell returns the lines that a page has yet to get, and reports whether they are its whole story. The
// first time they are, and the journal begins it if the lines in memory are few.
func (r *renderer) tell(told *story, page *seatPage, latest changes) (html string, whole bool, err error) {
	now := r.server.Desk.Now().In(page.Zone)
	r.mu.Lock()
	defer r.mu.Unlock()
	whole, since := !told.begun || told.resets != latest.resets, told.said
	*told = story{true, latest.said, latest.resets}

	var passages []string // from the latest
	for i, line := range slices.Backward(latest.lines) {
		number := latest.said - len(latest.lines) + 1 + i
		if whole && len(passages) == storyShown || !whole && number <= since {
			break
		}
		if !mayRead(page.Pass, line) {
			continue
		}
		html, err := r.renderLine(line, passageKey{number, clock(line.Time.In(page.Zone), now)})
		if err != nil {
			return "", false, err
		}
		if html != "" {
			passages = append(passages, html)
		}
	}
	slices.Reverse(passages)
	html = strings.Join(passages, "")
	if !whole || latest.dropped > 0 || len(passages) == storyShown {
		return html, whole, nil
	}
	earlier := page.Live
	if len(latest.lines) > 0 {
		earlier.Entries = latest.before
	}
	opening, err := r.renderJournal(earlier, storyShown-len(passages), now)
	return opening + html, true, err
}

// renderJournal returns the last few lines of the journal as passages.
func (r *renderer) renderJournal(upTo recap.Live, most int, now time.Time) (string, error) {
	moments, err := r.server.Library.Latest(r.table, upTo, r.palette, most)
	if err != nil {
		return "", err
	}
	var passages []passage
	for _, m := range slices.Backward(moments) {
		id := fmt.Sprint("entry", m.Entry)
		passages = append(passages, passage{ID: id, Clock: clock(m.Time, now), Lines: m.Lines})
	}
	return render(seatTemplates, "passages", passages)
}

// renderLine returns nothing for a line that is only a prompt.
func (r *renderer) renderLine(line delivery.Line, key passageKey) (html string, err error) {
	if html, ok := r.passages[key]; ok {
		return html, nil
	}
	palette := r.palette
	if line.Reader != 0 {
		palette = maps.Clone(palette)
	}
	if p := newPassage(line, palette); p.Talk != "" || p.Lines != nil {
		p.ID, p.Clock = fmt.Sprint("said", line.Time.UnixMilli(), "-", key.number), key.clock
		html, err = render(seatTemplates, "passages", []passage{p})
	}
	if len(r.passages) >= storyLength {
		clear(r.passages)
	}
	if err == nil && line.Reader == 0 {
		r.passages[key] = html
	}
	return html, err
}

func newPassage(line delivery.Line, palette recap.Palette) passage {
	p := passage{Private: line.Reader != 0, Refused: line.Refused}
	if line.Nick != "" {
		p.Nick, p.Hue, p.Talk, p.Action = line.Nick, palette.Hue(line.Nick), string(line.Text), line.Action
		return p
	}
	if !line.Typed {
		line.Text = line.Text.WithoutAdvice()
	}
	for sentence, isPrompt := range line.Text.Sentences() {
		if isPrompt || sentence == "" {
			continue // The buttons say it.
		}
		shown := palette.LineOf(string(sentence))
		for span := range sentence.Spans() {
			if span.Role == speech.LinkRole {
				p.Links = append(p.Links, link{span.Text, p.Private})
				shown = palette.LineOf(strings.Replace(string(sentence), speech.Link(span.Text), "", 1))
			}
		}
		p.Lines = append(p.Lines, shown)
	}
	return p
}

// link is an address to pass on. One that seats somebody can be shown as a QR code.
type link struct {
	URL   string
	Seats bool
}

// Code returns the address as a QR code.
func (l link) Code() (template.URL, error) {
	code, err := qr.Encode(l.URL, qr.L)
	if err != nil {
		return "", err
	}
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(code.PNG())), nil
}
