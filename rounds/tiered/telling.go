package tiered

import (
	"cmp"
	"fmt"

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
