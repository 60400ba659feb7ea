package arena

import (
	"slices"

	"rollbot/internal/contract"
	"rollbot/rounds"
	"rollbot/rounds/internal/league"
)

// fallenWon names those of the winning side who are not standing at the end.
const fallenWon rounds.EventKind = "fallen.won"

var noResult = rounds.Event{Kind: rounds.FightEnded, Outcome: string(rounds.Ended)}

// Ending returns the event of a fight's end.
func (f *Fight) Ending(v Verdict) rounds.Event {
	ended := rounds.Event{Kind: rounds.FightEnded, Outcome: string(rounds.Draw), Detail: v.Score, View: &rounds.View{Round: f.Round}}
	if len(v.Winners) > 0 {
		ended.Outcome, ended.Targets = string(rounds.Won), rounds.Refs(v.Winners)
	} else if len(f.Standing()) > 0 {
		ended.What = contract.Even
	}
	return ended
}

func (f *Fight) finish(v Verdict) {
	ended := f.Ending(v)
	f.Sayf("%s. %s", f.Clause(ended), f.rules.Aftermath(f))
	f.recordSides(v.Winners)
	result := f.leagueResult(v.Winners)
	if result != nil {
		f.Conditions.Match = league.MatchID{} // The result sees to that.
	}
	if v.Afterword.Fight = f.Number; v.Afterword.Text != "" {
		f.Narrate(v.Afterword, "%s", v.Afterword.Text)
	}
	f.close(ended)
	if result != nil {
		league.Enter(f.Table, result)
	}
}

// OutcomeOf returns how a fight with some winners comes out for a fighter. The fallen share
// their side's result. Leaving is a loss, except for the summoned, who have no choice.
func (f *Fight) OutcomeOf(c Combatant, winners []Combatant) rounds.Outcome {
	switch entrant := f.Entrant(c.Head().ID); {
	case entrant.Left && entrant.Summoner == 0:
	case len(winners) == 0:
		return rounds.Draw
	case !f.Opposed(c, winners[0]):
		return rounds.Won
	}
	return contract.Lost
}

// recordSides stores how the fight came out for each who was in one of its rounds.
func (f *Fight) recordSides(winners []Combatant) {
	var sides []side
	var results []rounds.Event
	var fallen []rounds.Ref
	npcs := f.npcsFight()
	for _, c := range f.Everyone() {
		entrant, own := f.Entrant(c.Head().ID), f.sideOf(c, npcs)
		if entrant.Late {
			continue
		}
		if !slices.Contains(sides, own) {
			sides = append(sides, own)
		}
		outcome := f.OutcomeOf(c, winners)
		if outcome == rounds.Won && !slices.Contains(winners, c) {
			fallen = append(fallen, c.Head().Ref())
		}
		result := rounds.Event{Kind: contract.Side, Amount: slices.Index(sides, own) + 1, Outcome: string(outcome)}
		alike := func(e rounds.Event) bool { return e.Amount == result.Amount && e.Result() == outcome }
		i := slices.IndexFunc(results, alike)
		if i < 0 {
			i, results = len(results), append(results, result)
		}
		results[i].Targets = append(results[i].Targets, c.Head().Ref())
	}
	for _, result := range results {
		f.Emit(result)
	}
	if fallen != nil {
		f.Emit(rounds.Event{Kind: fallenWon, Targets: fallen})
	}
}

func (f *Fight) close(ended rounds.Event) {
	ended.View = new(f.snapshot())
	f.Emit(ended)
	f.rememberDuel()
	if f.Begun() {
		league.Postpone(f.Table, f.Conditions.Match)
	}
	*f.fightState, *f.ranking() = fightState{}, ranking{}
	f.clocks().Waits, f.clocks().Ruling = nil, nil
	f.rules.Clear(f)
}
