package arena

import (
	"slices"
	"testing"

	"rollbot/internal/contract"
	"rollbot/rounds"
)

// Format 1 has no fallenWon, so the last view is all that there is to go by.
func TestTheFallenOfAnOldJournalShareTheirSidesWin(t *testing.T) {
	member := func(id rounds.ID, player, team string, npc bool, out string) rounds.Member {
		return rounds.Member{Ref: rounds.Ref{ID: id}, Player: player, Team: team, NPC: npc, Out: out}
	}
	ann, bob := member(1, "Ann", "", false, ""), member(2, "Bob", "", false, "down")
	orc, gone := member(3, "", "", true, "down"), member(2, "Bob", "", false, "left")
	for name, test := range map[string]struct {
		first, last []rounds.Member
		want        rounds.Outcome
	}{
		"against a monster": {nil, []rounds.Member{ann, bob, orc}, rounds.Won},
		"in a duel":         {nil, []rounds.Member{ann, bob, member(3, "Ann", "", true, "down")}, contract.Lost},
		"in a team":         {nil, []rounds.Member{member(1, "A", "x", false, ""), member(2, "B", "X", false, "down")}, rounds.Won},
		"as a monster":      {nil, []rounds.Member{member(1, "", "", true, ""), member(2, "", "", true, "dead")}, rounds.Won},
		"having fled":       {nil, []rounds.Member{ann, gone, orc}, contract.Lost},
		"having never come": {[]rounds.Member{gone}, []rounds.Member{ann, gone, orc}, ""},
	} {
		var got rounds.Outcome
		for _, e := range upgradeResults()([]rounds.Event{
			{Kind: rounds.RoundBegan, View: &rounds.View{Members: test.first}},
			{Kind: rounds.FightEnded, Targets: []rounds.Ref{ann.Ref}, View: &rounds.View{Round: 1, Members: test.last}},
		}) {
			if e.Kind == contract.Side && slices.Contains(e.Targets, bob.Ref) {
				got = e.Result()
			}
		}
		if got != test.want {
			t.Errorf("%s: Bob's result is %q, want %q", name, got, test.want)
		}
	}
}
