package arena

import (
	"slices"

	"rollbot/internal/contract"
	"rollbot/parser"
	"rollbot/rounds"
)

// upgradeResults gives a fight of formats 1 and 2 its sides, which it reads from the views.
func upgradeResults() contract.Upgrader {
	// first holds the members of each open fight as its first round began.
	first := map[int][]rounds.Member{}
	return func(events []rounds.Event) (upgraded []rounds.Event) {
		var fallen []rounds.Ref
		for _, e := range events {
			switch {
			case e.Kind == rounds.RoundBegan && e.View != nil:
				first[e.View.Fight] = e.View.Members
			case e.Kind == fallenWon:
				fallen = e.Targets
			case e.Kind == rounds.FightEnded && e.View != nil:
				decided := e.Targets != nil || e.Result() == rounds.Draw
				if decided && !contract.HasKind(events, contract.Side) {
					upgraded = append(upgraded, oldSides(e, first[e.View.Fight], fallen)...)
				}
				delete(first, e.View.Fight)
				fallen = nil
			}
			upgraded = append(upgraded, e)
		}
		return upgraded
	}
}

// oldSides knows only the winners and the rest.
func oldSides(ended rounds.Event, first []rounds.Member, fallen []rounds.Ref) []rounds.Event {
	winners := rounds.Event{Kind: contract.Side, Amount: 1, Outcome: string(rounds.Won), Targets: fallen}
	rest := rounds.Event{Kind: contract.Side, Amount: 2, Outcome: string(contract.Lost)}
	if ended.Targets == nil {
		rest.Outcome = ended.Outcome
	}
	all := ended.View.Members
	for _, m := range all {
		hadLeft := func(then rounds.Member) bool { return then.ID == m.ID && then.Out == outLeft }
		helped := func(other rounds.Member) bool { return other.Out == "" && plainlyAllied(m, other, all) }
		switch {
		case m.Out == outLate, m.Out == outLeft && slices.ContainsFunc(first, hadLeft):
		case ended.Targets != nil && (m.Out == "" || m.Out != outLeft && slices.ContainsFunc(all, helped)):
			winners.Targets = append(slices.Clip(winners.Targets), m.Ref)
		default:
			rest.Targets = append(rest.Targets, m.Ref)
		}
	}
	return []rounds.Event{winners, rest}
}

// plainlyAllied reports whether a view alone shows two to be on one side. It serves
// for format 1, which has no fallenWon. A player's NPC could be on any side.
func plainlyAllied(a, b rounds.Member, all []rounds.Member) bool {
	isCMs := func(m rounds.Member) bool { return m.NPC && m.Player == "" }
	switch {
	case a.Team != "" || b.Team != "":
		return parser.Fold(a.Team) == parser.Fold(b.Team)
	case a.NPC || b.NPC:
		return isCMs(a) && isCMs(b)
	default:
		return slices.ContainsFunc(all, isCMs)
	}
}
