package web

import (
	"hash/fnv"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/live"
	"rollbot/rounds"
)

// question is a game's question as buttons. Its ids change with its key, so that
// a page never turns one button into another under a finger.
type question struct {
	live.Question
	ID string
	// Who is the fighter that is asked, unless they have the viewer's own name.
	Who     string
	Buttons []button
	HTML    template.HTML
}

// button is one choice, or several that differ only in their target.
type button struct {
	ID string
	// Over stands above the Title, and Hint below it.
	Over, Title, Hint string
	// Choices are one to give at once, or several to aim among.
	Choices []rounds.Choice
}

func idOf(parts ...string) string {
	hash := fnv.New64a()
	hash.Write([]byte(strings.Join(parts, "\x00")))
	return "q" + strconv.FormatUint(hash.Sum64(), 36)
}

func newQuestion(asked live.Question, viewer string) question {
	q := question{Question: asked, ID: idOf(asked.Key)}
	if !strings.EqualFold(asked.For.Name, viewer) {
		q.Who = asked.For.Name
	}
	for _, choice := range asked.Choices {
		id := idOf(asked.Key, choice.Verb, choice.With, choice.Blank)
		if i := slices.IndexFunc(q.Buttons, func(b button) bool { return b.ID == id }); i >= 0 && choice.Blank == "" {
			q.Buttons[i].Choices = append(q.Buttons[i].Choices, choice)
		} else if choice.Blank == "" {
			q.Buttons = append(q.Buttons, button{ID: id, Choices: []rounds.Choice{choice}})
		} else {
			q.Buttons = append(q.Buttons, button{ID: idOf(asked.Key, choice.Command), Choices: []rounds.Choice{choice}})
		}
	}
	for i := range q.Buttons {
		q.Buttons[i].label()
	}
	return q
}

func (b *button) label() {
	first := b.Choices[0]
	doing, hints := first.Verb, []string{first.Hint}
	if len(b.Choices) == 1 {
		if first.Target.Name != "" && strings.Contains(first.Command, " on ") {
			doing += " on"
		}
		doing = strings.TrimSpace(doing + " " + first.Target.Name)
	} else if first.With == "" {
		doing += "…"
	}
	if !slices.ContainsFunc(b.Choices, func(c rounds.Choice) bool { return c.Odds != first.Odds }) {
		hints = append(hints, first.Odds)
	}
	hints = slices.DeleteFunc(hints, func(hint string) bool { return hint == "" })
	b.Title, b.Hint = doing, strings.Join(hints, " · ")
	if first.With != "" {
		b.Over, b.Title = doing, first.With
	}
}

// questionsFor lays out those of a pane.
func questionsFor(asked []live.Question) []question {
	return lists.Map(asked, func(q live.Question) question { return newQuestion(q, "") })
}
