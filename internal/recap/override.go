package recap

import (
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/journal"
	"rollbot/rounds"
)

// bendsRules reports whether an entry is an override in a story's sense: forced
// dice, an undo, acting for a player, or a change to someone who is in a fight.
// The journal's own flag is set for all of a CM's work. The roster must be as it
// was before the entry.
func (r *roster) bendsRules(entry *journal.Entry) bool {
	switch {
	case !entry.Override:
		return false
	case entry.Struck != nil || entry.Restored != nil:
		return true
	case r.belongsToOther(entry, entry.Character):
		return entry.Events != nil || r.makesMove(entry)
	}
	return r.editsFighter(entry) || r.intervenes(entry)
}

// editsFighter looks at all of an entry's events, since what an edit sets off is stored before it.
func (r *roster) editsFighter(entry *journal.Entry) bool {
	return slices.ContainsFunc(entry.Events, func(e rounds.Event) bool {
		// An NPC's standing answers are a way to run it.
		runsNPC := e.What == r.Fields.Auto && r.find(e.Actor).root().player == ""
		return (e.Kind == rounds.SheetEdited && !runsNPC || e.Kind == rounds.SheetDeleted) && r.touchesFighter(e)
	})
}

// intervenes looks only at an entry's first events. The rest are the game playing on.
func (r *roster) intervenes(entry *journal.Entry) bool {
	for _, e := range entry.Events {
		switch {
		case e.Kind == journal.DiceForced:
			return e.New != ""
		case r.hasRole(e, contract.Gives):
			return e.Targets != nil && r.belongsToOther(entry, e.Actor)
		case !r.hasRole(e, contract.Alters):
			return false
		case r.touchesFighter(e):
			return true
		}
	}
	return false
}

// belongsToOther reports whether a character has a player, who did not give the entry's command.
func (r *roster) belongsToOther(entry *journal.Entry, character rounds.Ref) bool {
	s := r.find(character)
	return s.root().player != "" && !s.isPlayedBy(entry.Person, entry.Nick)
}

// makesMove reports whether a line holds a command of its game that is no look-up.
// An answer that is kept for later leaves no event to tell it by.
func (r *roster) makesMove(entry *journal.Entry) bool {
	typed := strings.ToLower(withoutFlavour(entry.Line, entry.Label))
	words := strings.FieldsFunc(typed, func(c rune) bool { return c == ' ' || c == '!' || c == '/' })
	return slices.ContainsFunc(r.rules.Commands, func(command *rounds.Command) bool {
		return !command.Lookup && slices.ContainsFunc(words, func(word string) bool {
			return word == command.Name || slices.Contains(command.Aliases, word)
		})
	})
}

func (r *roster) touchesFighter(e rounds.Event) bool {
	return slices.ContainsFunc(named(e), func(ref rounds.Ref) bool {
		s := r.find(ref)
		if r.HasTurns {
			return s.isFighting() || e.Fight != 0 && ref.ID == e.Actor.ID && ref.ID != 0
		}
		// Here a sheet stays out of its holder's fights, but is in those of its team.
		return s.fight != nil && !s.fight.over || r.isEntrant(s.standing.Team)
	})
}

func (r *roster) isEntrant(name string) bool {
	for _, f := range r.open {
		if slices.ContainsFunc(f.entrants, func(s *sheet) bool { return s.name == name }) {
			return true
		}
	}
	return false
}

// tellOverride words an override that left no event.
func tellOverride(entry *journal.Entry) []Line {
	text := fmt.Sprintf("%s acts for %s.", entry.Nick, entry.Character.Name)
	switch {
	case entry.Struck != nil:
		text = fmt.Sprintf("%s takes back %s.", entry.Nick, rounds.Count(len(entry.Struck), "command"))
	case entry.Restored != nil:
		text = fmt.Sprintf("%s puts back %s.", entry.Nick, rounds.Count(len(entry.Restored), "command"))
	case entry.Secret || entry.Character.ID == 0:
		text = entry.Nick + " changes a sheet."
	}
	return []Line{{Spans: []Span{{Text: text}}, Minor: true}}
}
