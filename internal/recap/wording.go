package recap

import (
	"fmt"

	"rollbot/internal/journal"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

var fixedSentences = map[rounds.EventKind]string{
	rounds.FightOpened:  "A fight opens.",
	rounds.FightPaused:  "The clocks are paused.",
	rounds.FightResumed: "The clocks run again.",
	rounds.ScenePaused:  "The scene is paused.",
	rounds.SceneResumed: "The scene goes on.",
	rounds.SceneEnded:   "The scene ends.",
}

// tellCommon words the kinds of event that mean the same in every game. A game words its own.
func tellCommon(e rounds.Event) string {
	switch e.Kind {
	case rounds.Rolled:
		return fmt.Sprintf("%s rolls%s%s: %s.", e.Actor, optional(" ", rollOf(e).Dice), quoted(e.What), rollOf(e))
	case journal.Said:
		if e.What != "" {
			return e.Actor.String() + ": " + speech.Typed(e.What)
		}
	case rounds.RolledInSecret:
		return e.Actor.String() + " rolls in secret."
	case rounds.Fell:
		return e.Actor.String() + " falls."
	case rounds.FightJoined:
		if len(e.Targets) > 1 {
			return names(e.Targets) + " join the fight" + optional(" for ", e.New) + "."
		}
		return e.Actor.String() + " joins the fight" + optional(" for ", e.New) + "."
	case rounds.FightLeft:
		return e.Actor.String() + " leaves the fight."
	case rounds.RoundBegan:
		return fmt.Sprintf("Round %d begins.", e.Amount)
	case rounds.WeekEnded:
		return fmt.Sprintf("Week %d ends.", e.Amount)
	case rounds.Initiative:
		return fmt.Sprintf("Initiative: %s %s.", e.Actor, rollOf(e))
	case rounds.SheetMade:
		if isPossession(e) {
			return fmt.Sprintf("%s gains the %s %s%s.", e.Actor, e.What, e.Targets[0].Name, bracketed(e.New))
		}
		if len(e.Targets) > 1 {
			return fmt.Sprintf("New (%s): %s.", e.What, names(e.Targets))
		}
		return fmt.Sprintf("A new %s: %s%s.", e.What, names(e.Targets), bracketed(e.New))
	case rounds.SheetEdited, journal.HiddenEdit:
		if e.Kind == journal.HiddenEdit && e.Old == e.New {
			return fmt.Sprintf("%s's %s changes.", subject(e), e.What)
		}
		return fmt.Sprintf("%s's %s: %s → %s.", subject(e), e.What, e.Old, e.New)
	case rounds.SheetDeleted:
		return subject(e) + " is deleted."
	case rounds.SceneStarted:
		return fmt.Sprintf("Scene %d starts%s.", e.Amount, optional(": ", e.What))
	case rounds.SceneDeleted:
		return fmt.Sprintf("The talk of scene %d is deleted.", e.Amount)
	case journal.RuleSet:
		return fmt.Sprintf("The house rule %s: %s → %s.", e.What, e.Old, e.New)
	case journal.RoleSet:
		return fmt.Sprintf("%s's role is now: %s.", e.What, e.New)
	case journal.GameChosen:
		return "The game is now " + e.New + "."
	case journal.DiceForced:
		if e.New == "" {
			return "The dice are left to chance."
		}
		return "The next dice are forced: " + e.New + "."
	}
	return fixedSentences[e.Kind]
}

func rollOf(e rounds.Event) rounds.Roll {
	if e.Roll == nil {
		return rounds.Roll{}
	}
	return *e.Roll
}

// isPossession reports whether a sheet's event is of a thing that someone has.
func isPossession(e rounds.Event) bool {
	return len(e.Targets) > 0 && e.Targets[0].ID != e.Actor.ID
}

func nameOf(ref rounds.Ref) string {
	return ref.Name
}

func names(refs []rounds.Ref) string {
	return rounds.Some(mapped(speech.Folded(mapped(refs, nameOf)), speech.Name), "and")
}

func optional(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}

func bracketed(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

func quoted(text string) string {
	if text == "" {
		return ""
	}
	return " " + speech.Typed(text)
}

// subject names the sheet that an event is of. Only characters have a colour.
func subject(e rounds.Event) string {
	if isPossession(e) {
		return e.Targets[0].Name
	}
	return names(e.Targets)
}
