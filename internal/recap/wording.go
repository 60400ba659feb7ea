package recap

import (
	"cmp"
	"fmt"
	"strings"

	"rollbot/rounds"
)

// Kinds that rounds does not declare, and that may come with no Text.
const (
	declared    rounds.EventKind = "declared"
	ordered     rounds.EventKind = "ordered"
	rolledOff   rounds.EventKind = "rolloff"
	used        rounds.EventKind = "used"
	actionLost  rounds.EventKind = "action.lost"
	rested      rounds.EventKind = "rested"
	recovered   rounds.EventKind = "recovered"
	skipped     rounds.EventKind = "skipped"
	turnEnded   rounds.EventKind = "turn.ended"
	teamChosen  rounds.EventKind = "fight.team"
	modified    rounds.EventKind = "modified"
	effectBegan rounds.EventKind = "effect.began"
	effectEnded rounds.EventKind = "effect.ended"
	ruleSet     rounds.EventKind = "rule.set"
	roleSet     rounds.EventKind = "role.set"
	gameChosen  rounds.EventKind = "game.chosen"
	diceForced  rounds.EventKind = "dice.forced"
)

// tell puts an event into a sentence, or returns "" for one that tells nothing.
func tell(e rounds.Event) string {
	return cmp.Or(e.Text, tellExchange(e), tellFight(e), tellTable(e))
}

func tellExchange(e rounds.Event) string {
	actor, target, with := e.Actor.Name, names(e.Targets), optional(" with ", e.With.Name)
	switch e.Kind {
	case rounds.Rolled:
		return fmt.Sprintf("%s rolls%s%s: %s.", actor, optional(" ", rollOf(e).Dice), quoted(e.What), rollOf(e).Working)
	case rounds.RolledInSecret:
		return actor + " rolls in secret."
	case rounds.Attacked:
		verb := "attacks"
		if e.What == "first-strike" {
			verb = "first-strikes"
		}
		return fmt.Sprintf("%s %s %s%s%s.", actor, verb, target, with, judged(e))
	case rounds.Reacted:
		if e.Roll == nil {
			return ""
		}
		return fmt.Sprintf("%s tries to %s%s%s.", actor, e.What, with, judged(e))
	case used:
		return fmt.Sprintf("%s uses %s%s%s.", actor, e.With.Name, optional(" on ", target), judged(e))
	case rounds.Damaged:
		return fmt.Sprintf("%s takes %d damage%s.", target, e.Amount, rolled(e))
	case rounds.Healed:
		return fmt.Sprintf("%s is healed by %d%s.", target, e.Amount, rolled(e))
	case rounds.Fell:
		return actor + " falls."
	case actionLost:
		return fmt.Sprintf("%s's %s is %s.", actor, e.With.Name, strings.Replace(e.Outcome, "fizzled", "lost", 1))
	case rested:
		return fmt.Sprintf("%s rests, and regains %d stamina.", actor, e.Amount)
	case declared:
		return tellPlan(e)
	default:
		return ""
	}
}

func tellPlan(e rounds.Event) string {
	plan := e.Actor.Name + " will " + e.What
	if e.What == "use" || e.What == "hold" {
		plan += optional(" ", e.With.Name) + optional(" on ", names(e.Targets))
	} else {
		plan += optional(" ", names(e.Targets)) + optional(" with ", e.With.Name)
	}
	return plan + optional(", ", e.Outcome) + "."
}

func tellFight(e rounds.Event) string {
	actor := e.Actor.Name
	switch e.Kind {
	case rounds.FightOpened:
		return "A fight opens."
	case rounds.FightJoined:
		return actor + " joins the fight" + optional(" for ", e.New) + "."
	case teamChosen:
		return actor + " fights for " + cmp.Or(e.New, "no team") + "."
	case rounds.FightLeft:
		return actor + " leaves the fight."
	case rounds.FightEnded:
		return result(e)
	case rounds.RoundBegan:
		return fmt.Sprintf("Round %d begins.", e.Amount)
	case rounds.WeekEnded:
		return fmt.Sprintf("Week %d ends.", e.Amount)
	case rounds.Initiative:
		return fmt.Sprintf("Initiative: %s %s.", actor, rollOf(e).Working)
	case rolledOff:
		return fmt.Sprintf("Roll-off: %s %s.", actor, rollOf(e).Working)
	case skipped:
		return actor + " is skipped."
	case turnEnded:
		return actor + " is done."
	case recovered:
		return actor + " recovers."
	case rounds.FightPaused:
		return "The clocks are paused."
	case rounds.FightResumed:
		return "The clocks run again."
	case modified:
		return fmt.Sprintf("%s gets %s on the next such roll.", actor, e.New)
	case effectBegan:
		return fmt.Sprintf("%s is under %s%s.", actor, e.What, bracketed(e.New))
	case effectEnded:
		return fmt.Sprintf("%s is no longer under %s.", actor, e.What)
	default:
		return ""
	}
}

func tellTable(e rounds.Event) string {
	switch e.Kind {
	case rounds.SheetMade:
		if isHeld(e) {
			return fmt.Sprintf("%s gains the %s %s%s.", e.Actor.Name, e.What, names(e.Targets), bracketed(e.New))
		}
		return fmt.Sprintf("A new %s: %s%s.", e.What, names(e.Targets), bracketed(e.New))
	case rounds.SheetEdited:
		return fmt.Sprintf("%s's %s: %s → %s.", names(e.Targets), e.What, e.Old, e.New)
	case rounds.SheetDeleted:
		return names(e.Targets) + " is deleted."
	case rounds.SceneStarted:
		return fmt.Sprintf("Scene %d starts%s.", e.Amount, optional(": ", e.What))
	case rounds.ScenePaused:
		return "The scene is paused."
	case rounds.SceneResumed:
		return "The scene goes on."
	case rounds.SceneEnded:
		return "The scene ends."
	case rounds.SceneDeleted:
		return fmt.Sprintf("The talk of scene %d is deleted.", e.Amount)
	case ruleSet:
		return fmt.Sprintf("The house rule %s: %s → %s.", e.What, e.Old, e.New)
	case roleSet:
		return fmt.Sprintf("%s's role is now: %s.", e.What, e.New)
	case gameChosen:
		return "The game is now " + e.New + "."
	case diceForced:
		if e.New == "" {
			return "The dice are left to chance."
		}
		return "The next dice are forced: " + e.New + "."
	default:
		return ""
	}
}

// result words the end of a fight from its facts alone.
func result(e rounds.Event) string {
	var when string
	if e.View != nil && e.View.Round > 0 {
		when = fmt.Sprint(" in round ", e.View.Round)
	}
	switch {
	case len(e.Targets) == 1:
		return names(e.Targets) + " wins" + when + "."
	case len(e.Targets) > 1:
		return names(e.Targets) + " win" + when + "."
	case e.Outcome == "draw":
		return "A draw" + when + "."
	case e.Outcome == "ended":
		return "Ended" + when + " with no result."
	default:
		return "It ends in " + cmp.Or(e.Outcome, "no result") + "."
	}
}

// judged gives a roll with what it needed, and what came of it.
func judged(e rounds.Event) string {
	text := optional(": ", rollOf(e).Working)
	if e.Roll != nil && e.Needed != 0 {
		text += fmt.Sprint(", needing ", e.Needed)
	}
	return text + optional(": ", e.Outcome)
}

// rolled is empty for an amount that took no dice.
func rolled(e rounds.Event) string {
	switch {
	case !hasDice(e):
		return ""
	case strings.Contains(e.Roll.Working, "="):
		return ": " + e.Roll.Working
	default:
		return bracketed(e.Roll.Dice + ": " + e.Roll.Working)
	}
}

func hasDice(e rounds.Event) bool {
	return e.Roll != nil && strings.Contains(e.Roll.Dice, "d")
}

func rollOf(e rounds.Event) rounds.Roll {
	if e.Roll == nil {
		return rounds.Roll{}
	}
	return *e.Roll
}

// isHeld reports whether a sheet's event is of a thing that someone has.
func isHeld(e rounds.Event) bool {
	return len(e.Targets) > 0 && e.Targets[0].ID != e.Actor.ID
}

func names(refs []rounds.Ref) string {
	all := make([]string, len(refs))
	for i, ref := range refs {
		all[i] = ref.Name
	}
	return rounds.Some(all, "and")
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

// quoted sets typed text apart. None can hold these marks, so none can close them.
func quoted(text string) string {
	if text == "" {
		return ""
	}
	return " “" + text + "”"
}
