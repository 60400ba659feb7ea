package transcript

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/play"
	"rollbot/rounds"
)

// takeAChoice takes one that a reply carries for someone who is awaited.
func (w *walk) takeAChoice() {
	w.get("fight phase") // Its reply carries the choices as they stand.
	type answer struct{ fighter, line string }
	var choices []answer
	for _, q := range w.questions {
		for _, choice := range q.Choices {
			if q.For.ID != 0 && choice.Blank == "" {
				choices = append(choices, answer{q.For.Name, w.pressed(cmp.Or(q.Player.Nick, "@Cam"), choice.Command)})
			}
		}
	}
	if len(choices) == 0 {
		return
	}
	choice, before := choices[w.pick(len(choices))], w.asked
	line := choice.line
	w.needAccepted(line)
	for key, q := range before {
		if _, stands := w.asked[key]; q.Name == choice.fighter {
			w.answered[key] = true
			if stands {
				w.t.Fatalf("%s: the question still has the key %s", line, key)
			}
		}
	}
}

// visitors are those to whom offers are made. Zoe starts as a stranger.
var visitors = []string{"Ann", "Bob", "Cy", "Dee", "Zoe", "@Cam"}

func (w *walk) takeAnOffer() {
	speaker := visitors[w.pick(len(visitors))]
	offers := w.offersTo(speaker)
	if len(offers) == 0 {
		return
	}
	q := offers[w.pick(len(offers))]
	choice := q.Choices[w.pick(len(q.Choices))]
	if choice.Blank != "" {
		return
	}
	line := w.pressed(speaker, "!"+choice.Command)
	w.needAccepted(line)
	if slices.ContainsFunc(w.offersTo(speaker), func(after rounds.Question) bool { return after.Key == q.Key }) {
		w.t.Fatalf("%s: the offer still has the key %s", line, q.Key)
	}
}

func (w *walk) offersTo(speaker string) (offers []rounds.Question) {
	others := slices.DeleteFunc([]string{"Ann", "Bob", "Cy"}, func(nick string) bool { return nick == speaker })
	look(w.t, w.table, w.Game, speaker, func(c *rounds.Call) {
		if chooser, ok := w.Game.Engine.(rounds.Chooser); ok {
			offers = chooser.Offers(c, others)
		}
		if presenter, ok := w.Game.Engine.(rounds.Presenter); ok {
			presenter.Present(c.Table) // It must bear any state.
		}
	})
	return offers
}

func (w *walk) needAccepted(line string) {
	if w.do(line).Status != play.OK {
		w.t.Fatalf("%s was offered, but is refused", line)
	}
}

// pressed returns the line for a button. A secret move's counts as private.
func (w *walk) pressed(speaker, command string) string {
	isSecret := func(c *rounds.Command) bool { return strings.Contains(command+" ", c.Name+" ") }
	if slices.ContainsFunc(contract.TraitsOf(w.Game).SecretMoves, isSecret) {
		speaker += " to rollbot"
	}
	return "<" + speaker + "> " + command
}

var (
	// bystanding matches a line that must leave the keys of others alone, and finds its speaker.
	bystanding = regexp.MustCompile(`^(?:<(\w+)> !(?:attack|first-strike|use|hold|defend|rest|aid)\b|:restart)`)
	undoing    = regexp.MustCompile(`!(undo|redo)`)
)

// followQuestions checks what a line has done to the keys of those who are awaited.
func (w *walk) followQuestions(line string) {
	chooser, ok := w.Game.Engine.(rounds.Chooser)
	if !ok {
		return
	}
	before := w.asked
	w.asked = map[string]rounds.Awaited{}
	look(w.t, w.table, w.Game, "", func(c *rounds.Call) {
		for _, who := range w.Game.View(c.Table).Awaited {
			w.asked[chooser.Ask(c.Table, who.ID).Key] = who
		}
	})
	if undoing.MatchString(line) {
		clear(w.answered)
		return
	}
	move := bystanding.FindStringSubmatch(line)
	for key, q := range before {
		_, stands := w.asked[key]
		switch {
		case stands:
		case strings.HasPrefix(line, "<"+q.Player+"> "):
			w.answered[key] = true
		case move != nil && (line != ":restart" || !w.Outages):
			w.t.Fatalf("%s: %s's question has lost the key %s", line, q.Name, key)
		}
	}
	for key, q := range w.asked {
		if w.answered[key] {
			w.t.Fatalf("%s: %s is asked again under the key %s", line, q.Name, key)
		}
	}
}
