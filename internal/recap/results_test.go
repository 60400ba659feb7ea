package recap

import (
	"testing"

	"rollbot/rounds"
)

// An old journal has no fallenWon, so the last view is all that there is to go by.
func TestTheFallenOfAnOldJournalShareTheirSidesWin(t *testing.T) {
	member := func(id rounds.ID, player, team string, npc bool, out string) rounds.Member {
		return rounds.Member{Ref: rounds.Ref{ID: id}, Player: player, Team: team, NPC: npc, Out: out}
	}
	ann, bob := member(1, "Ann", "", false, ""), member(2, "Bob", "", false, "down")
	for name, test := range map[string]struct {
		members []rounds.Member
		wins    int
	}{
		"against a monster": {[]rounds.Member{ann, bob, member(3, "", "", true, "down")}, 1},
		"in a duel":         {[]rounds.Member{ann, bob, member(3, "Ann", "", true, "down")}, 0},
		"in a team":         {[]rounds.Member{member(1, "A", "x", false, ""), member(2, "B", "X", false, "down")}, 1},
		"as a monster":      {[]rounds.Member{member(1, "", "", true, ""), member(2, "", "", true, "dead")}, 1},
	} {
		c := cast{who: newRoster(nil), known: map[sheetKey]*fighter{}}
		view := &rounds.View{Round: 1, Members: test.members}
		c.countResult(&fight{}, rounds.Event{Kind: rounds.FightEnded, Targets: []rounds.Ref{ann.Ref}, View: view})
		if got := c.scorer("", bob.Ref); got.fights != 1 || got.wins != test.wins {
			t.Errorf("%s: won %d of %d, want %d of 1", name, got.wins, got.fights, test.wins)
		}
	}
}
