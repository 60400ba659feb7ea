package slow

import (
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/rounds"
)

// Standing is given a sheet that has no holder, and returns how it and its characters stand, if it has any.
type Standing func(*rounds.Table, rounds.Record) []rounds.Member

// RecordStandings stores how the characters stand whom the command's events of some kinds have named.
func RecordStandings(t *rounds.Table, standing Standing, kinds ...rounds.EventKind) {
	var members []rounds.Member
	done := map[rounds.ID]bool{}
	for _, e := range t.SpokenEvents() {
		if e.Audience != rounds.ToRoom || !slices.Contains(kinds, e.Kind) {
			continue
		}
		named := append([]rounds.Ref{e.Actor}, e.Targets...)
		if e.View != nil {
			named = append(named, lists.Map(e.View.Members, func(m rounds.Member) rounds.Ref { return m.Ref })...)
		}
		for _, ref := range named {
			if ref.ID == 0 {
				continue
			}
			if root := t.Root(t.Sheet(ref.ID)); !done[root.ID] && !root.Deleted && !root.Secret {
				done[root.ID] = true
				members = append(members, standing(t, t.Sheet(root.ID))...)
			}
		}
	}
	if members != nil {
		t.Emit(standingEvent(members))
	}
}

func standingEvent(members []rounds.Member) rounds.Event {
	return rounds.Event{Kind: contract.Standing, View: &rounds.View{Members: members}}
}

// End records the end of a fight, and says its story. Each member's Team is its side.
func End(t *rounds.Table, fight int, members []rounds.Member, ended rounds.Event, story string) {
	ended.Kind, ended.Fight, ended.View = rounds.FightEnded, fight, &rounds.View{Fight: fight, Members: members}
	for _, side := range sidesOf(ended) {
		t.Emit(side)
	}
	t.Narrate(ended, "%s", story)
}

// sidesOf takes a side to have won if one of it is a winner, or if it is named after one.
func sidesOf(ended rounds.Event) (sides []rounds.Event) {
	if ended.View == nil || ended.Targets == nil && ended.Result() != rounds.Draw {
		return nil
	}
	var teams []string
	for _, m := range ended.View.Members {
		if !slices.Contains(teams, m.Team) {
			teams = append(teams, m.Team)
			lost := rounds.Event{Kind: contract.Side, Fight: ended.Fight, Amount: len(teams), Outcome: string(contract.Lost)}
			sides = append(sides, lost)
		}
		side := &sides[slices.Index(teams, m.Team)]
		side.Targets = append(side.Targets, m.Ref)
		wins := func(winner rounds.Ref) bool { return winner.ID == m.ID || winner.Name == m.Team }
		if ended.Targets == nil || slices.ContainsFunc(ended.Targets, wins) {
			side.Outcome = ended.Outcome
		}
	}
	return sides
}

// Upgrader gives entries of formats 1 and 2 their sides and standings.
// follow takes in an event, and returns the standings that it changed.
func Upgrader(follow func(rounds.Event) []rounds.Member) contract.Upgrader {
	stored := false
	return func(events []rounds.Event) (upgraded []rounds.Event) {
		stored = stored || contract.HasKind(events, contract.Standing)
		for _, e := range events {
			if e.Kind == rounds.FightEnded && !contract.HasKind(events, contract.Side) {
				upgraded = append(upgraded, sidesOf(e)...)
			}
			upgraded = append(upgraded, e)
			if !stored {
				upgraded = append(upgraded, standingEvent(follow(e)))
			}
		}
		return upgraded
	}
}
