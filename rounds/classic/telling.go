package classic

import (
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Outcomes that only this game has.
const (
	criticalMiss rounds.Outcome = "critical miss"
	tie          rounds.Outcome = "tie"
	declined     rounds.Outcome = "declined"
	works        rounds.Outcome = "works"
	fails        rounds.Outcome = "fails"
	// moving is the outcome of a declaration that moves too.
	moving rounds.Outcome = "moving"

	// These are how an action is lost.
	dropped   rounds.Outcome = "dropped"
	fizzled   rounds.Outcome = "fizzled"
	disrupted rounds.Outcome = "disrupted"
)

// revival is the What of healing that raises the fallen.
const revival = "revival"

// These narrow a lost action, as its What.
const (
	noTarget  = "no target"
	powerGone = "power gone"
	byStun    = "stunned"
	byLimit   = "limit"
)

// Tell implements rounds.Teller.
func (g engine) Tell(e rounds.Event) (rounds.Telling, bool) {
	var told rounds.Telling
	switch e.Kind {
	case declared:
		told.Clause, told.Minor = speech.Format("%s will %s", e.Actor, tellPlan(e)), true
	case rounds.Attacked:
		told.Clause = speech.Format("%s's %s at %s: %s, needs %d%s: %s", e.Actor, e.With.Name, e.Targets[0], e.Roll, e.Needed, e.Detail, e.Result())
	case rounds.Used:
		told.Clause = speech.Format("%s's %s on %s: %s, needs %d: %s", e.Actor, e.With.Name, named(e.Targets), e.Roll, e.Needed, e.Result())
	case rounds.Reacted:
		told.Clause = tellReaction(e)
	case lost:
		told.Clause = tellLoss(e)
	case charged:
		told.Clause = speech.Format("%s charges %s, for round %d", e.Actor, e.With.Name, e.Amount)
	case rounds.Healed:
		if e.What != revival {
			return g.Arena.Tell(e)
		}
		if told.Clause = speech.Format("%s is %s", e.Targets[0], speech.Healing("revived")); e.Roll != nil {
			told.Clause += speech.Format(" with %s health", e.Roll)
		}
	case rested:
		told.Clause = speech.Format("%s has rested: +%d stamina", e.Actor, e.Amount)
	case sapped:
		told.Clause = tellSap(e)
	case delayed:
		told.Clause = speech.Format("%s is delayed by %d", e.Actor, e.Amount)
	default:
		return g.Arena.Tell(e)
	}
	return told, true
}

// Retell implements contract.Narrator.
func (engine) Retell(e rounds.Event, form contract.Form) string {
	planned := action(e.What)
	switch strikesFirst := form == contract.Rolled && planned == firstStriking; {
	case form == contract.Repeated:
		return speech.Format("%s reaches %s: %s, needs %d%s: %s", e.With.Name, e.Targets[0], e.Roll.Brief(), e.Needed, e.Detail, e.Result())
	case form == contract.Abandoned && (planned == attacking || planned == firstStriking || planned == using):
		return speech.Format("%s means to %s", e.Actor, tellPlan(e))
	case form != contract.Rolled && form != contract.Unrolled:
		return ""
	case strikesFirst && e.Result() == moving:
		return speech.Format("%s moves and strikes first", e.Actor)
	case strikesFirst:
		return speech.Format("%s strikes first", e.Actor)
	case e.Result() == moving:
		return speech.Format("%s moves", e.Actor)
	}
	return ""
}

// tellPlan gives a declaration as what follows "will".
func tellPlan(e rounds.Event) string {
	text := e.What
	switch action(e.What) {
	case attacking, firstStriking:
		text += " " + named(e.Targets) + " with " + e.With.Name
	case using, holding:
		text += " " + e.With.Name
		if len(e.Targets) > 1 || len(e.Targets) == 1 && e.Targets[0].ID != e.Actor.ID {
			text += " on " + named(e.Targets)
		}
	}
	if e.Result() == moving {
		return "move and " + text
	}
	return text
}

func named(sheets []rounds.Ref) string {
	return rounds.Some(lists.Map(sheets, rounds.Ref.String), "and")
}

func tellSap(e rounds.Event) string {
	clause := speech.Format("%s loses %d stamina", e.Targets[0], e.Amount)
	if e.Roll.Value() < 0 {
		clause = speech.Format("%s gains %d stamina", e.Targets[0], -e.Amount)
	}
	if e.Roll.Working != e.Roll.Brief() {
		clause += speech.Format(", from %s", e.Roll)
	}
	return clause
}

func tellReaction(e rounds.Event) string {
	switch dodges := e.What == rounds.Dodge; {
	case e.Result() == declined && dodges:
		return ""
	case e.Result() == declined:
		return speech.Format("%s lets it go", e.Actor)
	case dodges:
		return speech.Format("%s's dodge: %s against %d: %s", e.Actor, e.Roll, e.Needed-1, e.Result())
	}
	return speech.Format("%s counters with %s%s: %s against %d: %s", e.Actor, e.With.Name, arena.Bracketed(e.Detail), e.Roll, e.Needed-1, e.Result())
}

func tellLoss(e rounds.Event) string {
	switch {
	case e.What == noTarget:
		return speech.Format("%s has no target left", e.Actor)
	case e.What == powerGone:
		return speech.Format("%s no longer has %s", e.Actor, e.With.Name)
	case e.What == byStun:
		return speech.Format("%s is stunned, and loses the roll for %s", e.Actor, e.With.Name)
	case e.What == byLimit:
		return speech.Format("%s's %s is no longer ready, and fizzles", e.Actor, e.With.Name)
	case e.Result() == fizzled:
		return speech.Format("%s's %s fizzles for lack of stamina", e.Actor, e.With.Name)
	case e.Result() == dropped:
		return speech.Format("%s lets %s go", e.Actor, e.With.Name)
	}
	return speech.Format("%s's %s is %s", e.Actor, e.With.Name, e.Result())
}
