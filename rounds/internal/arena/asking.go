package arena

import (
	"fmt"

	"rollbot/rounds"
	"rollbot/rounds/internal/offer"
)

// Ask implements rounds.Chooser.
func (a *Arena) Ask(t *rounds.Table, id rounds.ID) rounds.Question {
	t.Budget.Finalize()
	fight := a.Of(t, t.Sheet(id))
	for _, q := range fight.asked() {
		if q.Fighter == id {
			question := a.rules.Ask(fight, id)
			question.Key = offer.Key(fight.Number, fight.Round, id, question.Key)
			return question
		}
	}
	return rounds.Question{}
}

// Addressed has the commands of some choices name the fight, if there are several.
func (f *Fight) Addressed(choices ...rounds.Choice) []rounds.Choice {
	if len(f.arena.All(f.Table)) > 1 {
		for i := range choices {
			choices[i].Command += fmt.Sprint(" fight", f.Number)
		}
	}
	return choices
}

// IsActor reports whether a fighter is the Actor of its player's commands to this fight.
func (f *Fight) IsActor(fighter Combatant) bool {
	return offer.Reaches(f.Table, fighter, func(c *rounds.Call) rounds.Record {
		actor, _ := f.Actor(c)
		return actor
	})
}

// IsAnswering reports whether a fighter is the one for whom its player would
// answer, by a command that names no fight.
func (f *Fight) IsAnswering(fighter Combatant) bool {
	return offer.Reaches(f.Table, fighter, func(c *rounds.Call) rounds.Record {
		if routed := f.arena.route(c); routed != nil {
			return routed.Answering(c)
		}
		return nil
	})
}

// PlayItself returns the choice of some standing answers, for a fighter who has no player.
func PlayItself(fighter Combatant, answers string) []rounds.Choice {
	if fighter.Head().Player != 0 {
		return nil
	}
	return []rounds.Choice{{Command: "auto " + answers, Verb: "Let it play itself"}}
}
