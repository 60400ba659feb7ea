package transcript

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"rollbot/internal/play"
	"rollbot/rounds"
)

// Page checks what a page would be told of a throw-away table.
type Page struct {
	t     testing.TB
	table *play.Table
	game  *rounds.Game
}

// OpenPage opens a table, and plays some lines at it.
func OpenPage(t testing.TB, game *rounds.Game, lines ...string) Page {
	t.Helper()
	p := Page{t, Open(t, game), game}
	p.Play(lines...)
	return p
}

// Play plays lines, none of which may be refused.
func (p Page) Play(lines ...string) {
	p.t.Helper()
	for _, line := range lines {
		result, err := p.table.Do(line)
		if err != nil {
			p.t.Fatalf("%s: %v", line, err)
		}
		if result != nil && result.Status == play.Refused {
			p.t.Fatalf("%s: %q", line, p.table.Log(*result))
		}
	}
}

// NeedAsked checks the question of a fighter, given as its text and then a line for each choice.
func (p Page) NeedAsked(fighter string, want ...string) {
	p.t.Helper()
	var got rounds.Question
	look(p.t, p.table, p.game, "", func(c *rounds.Call) {
		got = p.game.Engine.(rounds.Chooser).Ask(c.Table, c.Called(fighter)[0].Head().ID)
	})
	p.needLines(questionLines(got), want)
}

// NeedOffered does the same for all that a speaker is offered.
func (p Page) NeedOffered(speaker string, others []string, want ...string) {
	p.t.Helper()
	var got []rounds.Question
	look(p.t, p.table, p.game, speaker, func(c *rounds.Call) { got = p.game.Engine.(rounds.Chooser).Offers(c, others) })
	p.needLines(questionLines(got...), want)
}

// NeedShown checks the display, given as a line for each of its parts.
func (p Page) NeedShown(want ...string) {
	p.t.Helper()
	var got []string
	look(p.t, p.table, p.game, "", func(c *rounds.Call) {
		display, view := p.game.Engine.(rounds.Presenter).Present(c.Table), p.game.View(c.Table)
		got = []string{"phase: " + display.Phase}
		if display.Current >= 0 {
			got = append(got, "current: "+view.Order[display.Current].Name)
		}
		for _, member := range display.Cast {
			got = append(got, fmt.Sprint("cast: ", member.Name, " ", member.Gauges))
		}
		for _, id := range slices.Sorted(maps.Keys(display.Gear)) {
			got = append(got, c.Sheet(id).Head().Name+": "+strings.Join(display.Gear[id], "; "))
		}
		for _, list := range display.Lists {
			got = append(got, list.Title+": "+strings.Join(list.Items, "; "))
		}
	})
	p.needLines(got, want)
}

func questionLines(questions ...rounds.Question) (lines []string) {
	for _, q := range questions {
		lines = append(lines, q.Text)
		for _, c := range q.Choices {
			parts := []string{c.Command, c.Verb, c.With, c.Target.Name, c.Hint, c.Odds, c.Blank}
			lines = append(lines, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " | "))
		}
	}
	return lines
}

func (p Page) needLines(got, want []string) {
	p.t.Helper()
	if !slices.Equal(got, want) {
		p.t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
