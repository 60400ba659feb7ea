package arena

import (
	"rollbot/internal/speech"
	"rollbot/rounds"
)

// Tell implements rounds.Teller, for the events that every game with an arena has.
func (*Arena) Tell(e rounds.Event) (rounds.Telling, bool) {
	var told rounds.Telling
	switch e.Kind {
	case rounds.Damaged:
		told.Clause = speech.Format("%s takes %s damage", e.Targets[0], e.Roll)
		if e.Roll.Value() < 0 {
			told.Clause = speech.Format("%s takes no damage from %s", e.Targets[0], e.Roll)
		}
	case rounds.Healed:
		told.Clause = speech.Format("%s is healed by %s", e.Targets[0], e.Roll)
	case teamChosen:
		told.Clause, told.Minor = speech.Format("%s now fights for %s", e.Actor, teamName(e.New)), true
	case rolledOff:
		told.Clause, told.Minor = speech.Format("Roll-off: %s %s", e.Actor, e.Roll), true
	case skipped:
		told.Clause = speech.Format("%s is skipped", e.Actor)
	case modified:
		told.Clause = speech.Format("%s gets %s on the next such roll", e.Actor, e.New)
	case effectBegan:
		told.Clause = speech.Format("%s is under %s%s", e.Actor, e.What, Bracketed(e.New))
	case effectEnded:
		told.Clause = speech.Format("%s wears off %s", e.What, e.Actor)
	default:
		return told, false
	}
	return told, true
}

func teamName(team string) string {
	if team == "" {
		return "no team"
	}
	return "team " + team
}

// Bracketed returns words in brackets after a space, or nothing if there are none.
func Bracketed(words string) string {
	if words == "" {
		return ""
	}
	return " (" + words + ")"
}
