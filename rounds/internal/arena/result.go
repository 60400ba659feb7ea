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

// finish ends a fight in which one side is left, or none.
func (f *Fight) finish() {
	standing := f.Standing()
	ended := rounds.Event{Kind: rounds.FightEnded, Outcome: string(rounds.Draw), View: &rounds.View{Round: f.Round}}
	if len(standing) > 0 {
		ended.Outcome, ended.Targets = string(rounds.Won), rounds.Refs(standing)
	}
	f.Sayf("%s. %s", f.Clause(ended), f.rules.Aftermath(f))
	f.recordSides(standing)
	result := f.leagueResult()
	if result != nil {
		f.Conditions.Match = league.MatchID{} // The result sees to that.
	}
	if f.close(ended); result != nil {
		league.Enter(f.Table, result)
	}
}

// recordSides stores how the fight came out for each who was in one of its rounds. The
// fallen share their side's result. Leaving is a loss, except for the summoned, who have no choice.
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
		outcome := contract.Lost
		switch {
		case entrant.Left && entrant.Summoner == 0:
		case len(winners) == 0:
			outcome = rounds.Draw
		case own == f.sideOf(winners[0], npcs):
			outcome = rounds.Won
			if !slices.Contains(winners, c) {
				fallen = append(fallen, c.Head().Ref())
			}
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
