package arena

import (
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"slices"
)

// undone holds the number of a fight in which its two players have taken a step back. Undo leaves it alone.
type undone struct {
	Fight int `json:"fight,omitempty"`
}

func (f *Fight) wasUndone() bool {
	return Note[undone](f, "undone").Fight == f.Number
}

// duellists returns the players of a fight between just two, or else nil. A CM's fighter has the player 0.
func (f *Fight) duellists() []rounds.PersonID {
	all := slices.DeleteFunc(f.Everyone(), func(c Combatant) bool { return f.summonerOf(c) != nil })
	players := lists.Map(all, func(c Combatant) rounds.PersonID { return c.Head().Player })
	if len(players) != 2 || players[0] == players[1] {
		return nil
	}
	return players
}

// ownNumber is the fight's if it has begun, and no title or bracket hangs on it. Otherwise it is 0.
func (f *Fight) ownNumber() int {
	if !f.Begun() || f.Conditions.isBout() {
		return 0
	}
	return f.Number
}

// Duel implements contract.Engine.
func (a *Arena) Duel(c *rounds.Call) contract.Duel {
	fight, last := a.fightOfPlayer(c.Table, c.Speaker), lastDuelOf(c.Table)
	if named := a.focused(c.Table); named.Open() {
		fight = named
	}
	number, players := last.Fight, last.Players
	if fight != nil {
		number, players = fight.ownNumber(), fight.duellists()
	}
	if number == 0 || !slices.Contains(players, c.Speaker) || slices.Contains(players, 0) {
		return contract.Duel{}
	}
	return contract.Duel{Fight: number, Players: [2]rounds.PersonID(players)}
}

// Unrank implements contract.Engine.
func (a *Arena) Unrank(t *rounds.Table, number int) {
	for _, f := range a.All(t) {
		if f.Number != number {
			continue
		}
		if f.Ranked() {
			t.Sayf("This fight is no longer ranked.")
		}
		Note[undone](f, "undone").Fight = number
	}
}
