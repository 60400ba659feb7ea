package recap

import (
	"slices"

	"rollbot/parser"
	"rollbot/rounds"
)

// countResult counts a fight that was won or drawn, for each who fought in it.
func (c *cast) countResult(f *fight, ended rounds.Event) {
	if ended.View == nil || ended.Targets == nil && ended.Result() != rounds.Draw {
		return
	}
	scorer := func(m rounds.Member) *fighter { return c.scorer(f.game, m.Ref) }
	members := slices.DeleteFunc(slices.Clone(ended.View.Members), func(m rounds.Member) bool {
		if scorer(m).sheet == nil {
			return true
		}
		round, left := f.leftIn[scorer(m).id]
		return left && round == 0 || m.Out == entersNextRound
	})
	// The one named as the winner may have fought through others: its supporters, or its avatars.
	winners := slices.DeleteFunc(slices.Clone(members), func(m rounds.Member) bool {
		return !slices.ContainsFunc(slices.Concat(ended.Targets, f.fallenWinners), func(winner rounds.Ref) bool {
			if ended.View.Round == 0 && winner.Name == m.Team {
				return true
			}
			return winner.ID == scorer(m).id || ended.View.Round > 0 && m.Out == ""
		})
	})

	counted := map[*fighter]bool{}
	for _, m := range members {
		who := scorer(m)
		if counted[who] {
			continue
		}
		counted[who] = true
		_, left := f.leftIn[who.id]
		won := slices.ContainsFunc(winners, func(winner rounds.Member) bool {
			return scorer(winner) == who || !left && ended.View.Round > 0 && plainlyAllied(m, winner, members)
		})
		who.fights++
		if won {
			who.wins++
		} else if ended.Targets != nil {
			who.losses++
		}
	}
}

// plainlyAllied reports whether a view alone shows two to be on one side. It serves
// for old journals, which have no fallenWon. A player's NPC could be on any side.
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
