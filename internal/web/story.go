package web

import (
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/delivery"
	"rollbot/internal/live"
	"rollbot/internal/recap"
	"rollbot/internal/speech"
)

// storyShown is how many lines a page starts with.
const storyShown = 50

// story is what one page has been told.
type story struct {
	palette recap.Palette
	// said is the number of the last line that it has had, or -1 before the first update.
	said   int
	voided int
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
	Links            []string
}

// tell adds to a stream what its viewer has yet to read. The first time, that is
// the whole story, which the journal begins if the lines in memory are few.
func (s *Server) tell(st *story, out *stream, viewer live.Seat, news tidings) error {
	if st.voided != news.voided {
		st.said, st.voided = -1, news.voided
	}
	var passages []passage
	first, now := news.said-len(news.lines)+1, s.Desk.Now().In(viewer.Zone)
	for i, line := range news.lines {
		// Talk is for those who were there, as it is in a chat room.
		mayRead := line.Reader == viewer.Pass.Person || line.Reader == 0 && (line.Nick == "" || !line.Time.Before(viewer.Pass.Since))
		if first+i <= st.said || !mayRead {
			continue
		}
		if p := st.passage(line); p.Talk != "" || p.Lines != nil {
			p.ID, p.Clock = fmt.Sprint("said", line.Time.UnixMilli(), "-", first+i), clock(line.Time.In(viewer.Zone), now)
			passages = append(passages, p)
		}
	}
	event := "lines"
	if st.said < 0 {
		event, passages = "story", passages[max(0, len(passages)-storyShown):]
	}
	if st.said < 0 && first == 1 && len(passages) < storyShown {
		earlier := viewer.Live
		if news.said > 0 {
			earlier.Entries = news.before
		}
		moments, err := s.Library.Latest(viewer.ID, earlier, st.palette, storyShown-len(passages))
		if err != nil {
			return err
		}
		for _, m := range moments {
			passages = slices.Insert(passages, 0, passage{ID: fmt.Sprint("entry", m.Entry), Clock: clock(m.Time, now), Lines: m.Lines})
		}
	}
	st.said = news.said
	if passages == nil && event == "lines" {
		return nil
	}
	html, err := render(seatPages, "passages", passages)
	out.add(event, html)
	return err
}

func (st *story) passage(line delivery.Line) passage {
	p := passage{Private: line.Reader != 0, Refused: line.Refused}
	if line.Nick != "" {
		p.Nick, p.Hue, p.Talk, p.Action = line.Nick, st.palette.Hue(line.Nick), string(line.Text), line.Action
		return p
	}
	for sentence, isPrompt := range line.Text.Sentences() {
		if isPrompt {
			continue // The buttons say it.
		}
		shown := st.palette.LineOf(sentence)
		for span := range sentence.Spans() {
			if span.Role == speech.LinkRole {
				p.Links = append(p.Links, span.Text)
				shown = st.palette.LineOf(speech.Text(strings.Replace(string(sentence), speech.Link(span.Text), "", 1)))
			}
		}
		p.Lines = append(p.Lines, shown)
	}
	return p
}
