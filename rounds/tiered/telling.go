package tiered

import (
	"cmp"
	"fmt"
	"strconv"

	"rollbot/internal/speech"
	"rollbot/rounds"
)

// Tell implements rounds.Teller. The game's other events carry their own Text.
func (g engine) Tell(e rounds.Event) (rounds.Telling, bool) {
	switch e.Kind {
	case rounds.Attacked:
		how := "bare-handed"
		if e.With.Name != "" {
			how = "with " + e.With.Name
		}
		defence := cmp.Or(e.Detail, fmt.Sprint("AC ", e.Needed-1))
		return rounds.Telling{Clause: speech.Format("%s attacks %s %s: %s against %s: %s", e.Actor, e.Targets[0], how, e.Roll, defence, e.Result())}, true
	case turnEnded:
		return rounds.Telling{Clause: speech.Format("%s is done", e.Actor), Minor: true}, true
	}
	return g.Arena.Tell(e)
}

// shown returns the places of those who still get turns.
func (o *order) shown(t *rounds.Table) (places []rounds.Place) {
	for _, p := range o.Places {
		if takesTurns(t, p.Character) {
			who, done := t.Sheet(p.Character).Head().Ref(), p.Reached && o.Turn.Of != p.Character
			places = append(places, rounds.Place{Ref: who, Slot: strconv.Itoa(p.Initiative), Done: done})
		}
	}
	return places
}

// orderEvent keeps a round's order as it began, since the view at its end lacks those who died in it.
func orderEvent(fight, round int, places []rounds.Place) rounds.Event {
	return rounds.Event{Kind: rounds.Ordered, Fight: fight, View: &rounds.View{Round: round, Order: places}}
}
