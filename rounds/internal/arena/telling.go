package arena

import (
	"cmp"
	"fmt"
	"maps"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

// These say why a member of a view is out.
const (
	outLeft = "left"
	outLate = "enters next round"
	outDown = "down"
)

// withSharedEvents adds to a game's traits those of the events that every game with an arena has.
func withSharedEvents(own contract.EventTraits) contract.EventTraits {
	roles := map[rounds.EventKind]contract.Role{
		rounds.Attacked: contract.Fulfils,
		rounds.Used:     contract.Fulfils,
		rounds.Reacted:  contract.Fulfils,
		modified:        contract.Alters,
		effectBegan:     contract.Alters | contract.Shared,
		effectEnded:     contract.Alters | contract.Shared | contract.Expires,
		Recovered:       contract.Routine,
	}
	maps.Copy(roles, own.Roles)
	own.Roles, own.Fallen, own.Upgraders = roles, append(own.Fallen, outDown), append(own.Upgraders, upgradeResults)
	return own
}

// recordBodies stores through which of its sheets a fighter fights, if that is not its own.
func (f *Fight) recordBodies(c Combatant) {
	if _, ok := c.(Body); ok {
		return
	}
	if bodies := rounds.Only[Body](f.Held(c.Head().ID)); len(bodies) > 0 {
		f.Emit(rounds.Event{Kind: contract.Holds, Actor: c.Head().Ref(), Targets: rounds.Refs(bodies)})
	}
}

// Tell implements rounds.Teller, for the events that every game with an arena has.
func (a *Arena) Tell(e rounds.Event) (rounds.Telling, bool) {
	var told rounds.Telling
	switch e.Kind {
	case rounds.Damaged:
		told.Clause = tellDamage(e)
	case rounds.Healed:
		told.Clause = speech.Format("%s is %s by %s%s", e.Targets[0], speech.Healing("healed"), e.Roll, fromTick(e))
		if e.Roll != nil && e.Roll.Value() < 0 {
			told.Clause += ", which counts as 0"
		}
	case Recovered:
		told.Clause = speech.Format("%s recovers", e.Actor)
	case aimed:
		told.Clause, told.Minor = speech.Format("%s picks %s at random: %s", e.Actor, e.Targets[0], e.Roll), true
	case teamChosen:
		told.Clause, told.Minor = speech.Format("%s now fights%s", e.Actor, cmp.Or(forTeam(e.New), " for no team")), true
	case RolledOff:
		told.Clause, told.Minor = speech.Format("Roll-off: %s %s", e.Actor, e.Roll), true
	case skipped:
		told.Clause = speech.Format("%s is skipped", e.Actor)
	case modified:
		told.Clause = speech.Format("%s gets %s on the next such roll", e.Actor, e.New)
	case effectBegan:
		told.Clause = speech.Format("%s is under %s%s", e.Actor, e.What, Bracketed(e.New))
		if len(e.Targets) > 1 {
			told.Clause = speech.Format("%s are under %s%s", bearers(e), e.What, Bracketed(e.New))
		}
		if e.Roll != nil && e.Roll.Working != e.Roll.Brief() {
			told.Clause += speech.Format(", from %s", e.Roll)
		}
	case saveFailed:
		told.Clause = speech.Format("%s stays under %s: %s, needs %d", e.Actor, e.What, e.Roll, e.Needed)
	case effectEnded:
		told.Clause = tellEnding(e)
	default:
		return a.Defaults.Tell(e)
	}
	return told, true
}

func tellDamage(e rounds.Event) string {
	switch {
	case e.Detail != "":
		return speech.Format("%s takes %s%s: %s, then %s", e.Targets[0], speech.Harm(fmt.Sprint(e.Amount, " damage")), fromTick(e), e.Roll, e.Detail)
	case e.Roll.Value() < 0:
		return speech.Format("%s takes no damage from %s", e.Targets[0], e.Roll)
	case e.Roll.String() == e.Roll.Working:
		return speech.Format("%s takes %s%s", e.Targets[0], speech.Harm(e.Roll.Working+" damage"), fromTick(e))
	}
	return speech.Format("%s takes %s %s%s", e.Targets[0], e.Roll, speech.Harm("damage"), fromTick(e))
}

// Briefly is Clause for the room, which gets only the total of an NPC's dice. //last has the faces.
func Briefly(t *rounds.Table, e rounds.Event) string {
	if e.Roll != nil && e.Actor.ID != 0 && t.KindOf(t.Sheet(e.Actor.ID)).NPC {
		e.Roll = &rounds.Roll{Working: e.Roll.Brief(), Total: e.Roll.Total}
	}
	return t.Clause(e)
}

func fromTick(e rounds.Event) string {
	if e.What != ticked && e.What != sideEffect {
		return ""
	}
	return " from " + e.With.Name
}

func tellEnding(e rounds.Event) string {
	switch e.Result() {
	case cured:
		return speech.Format("%s is cured of %s", e.Actor, e.What)
	case dispelled:
		return speech.Format("%s is stripped of %s", e.Actor, e.What)
	case released:
		return speech.Format("%s is no longer kept up on %s", e.What, e.Actor)
	case thrownOff:
		return speech.Format("%s throws off %s: %s, needs %d", e.Actor, e.What, e.Roll, e.Needed)
	case usedUp:
		return speech.Format("%s's %s is used up", e.Actor, e.What)
	}
	return speech.Format("%s wears off %s", e.What, bearers(e))
}

// bearers names all whom an effect has reached or left, where a reader has made one event of several.
func bearers(e rounds.Event) string {
	others := lists.Map(e.Targets[min(1, len(e.Targets)):], rounds.Ref.String)
	return rounds.Some(append([]string{e.Actor.String()}, others...), "and")
}

// Bracketed returns words in brackets after a space, or nothing if there are none.
func Bracketed(words string) string {
	if words == "" {
		return ""
	}
	return " (" + words + ")"
}
