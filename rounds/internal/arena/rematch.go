package arena

import (
	"cmp"
	"slices"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

const lastDuelKey = "duel"

const rematchName = "rematch"

// lastDuel holds the players of the last fight, if it was between just two.
type lastDuel struct {
	Players []rounds.PersonID `json:"players,omitempty"`
}

func lastDuelOf(t *rounds.Table) *lastDuel {
	return rounds.State[lastDuel](t, lastDuelKey)
}

func (f *Fight) rememberDuel() {
	all := slices.DeleteFunc(f.Everyone(), func(c Combatant) bool { return f.summonerOf(c) != nil })
	players := lists.Map(all, func(c Combatant) rounds.PersonID { return c.Head().Player })
	if len(players) != 2 || players[0] == players[1] {
		players = nil
	}
	lastDuelOf(f.Table).Players = players
}

// RematchCommand returns //rematch, for a game in which the fallen get up again.
func (a *Arena) RematchCommand() *rounds.Command {
	return &rounds.Command{
		Name:     rematchName,
		Summary:  "Opens a fight that all enter at full strength. After a duel, it challenges the same rival.",
		Examples: []string{"rematch"},
		Run:      a.rematch,
	}
}

func (a *Arena) rematch(c *rounds.Call) error {
	if fight := cmp.Or(cmp.Or(a.challenging(c)...), a.For(c)); fight.Rematch && !fight.Begun() {
		c.Focus = fight.Number
		return fight.join(c)
	}
	players := lastDuelOf(c.Table).Players
	if !slices.Contains(players, playerOf(c)) {
		if err := a.refuseIfOpen(c); err != nil {
			return err
		}
	}
	fight, err := a.Open(c)
	if err != nil {
		return err
	}
	fight.Rematch = true
	if i := slices.Index(players, playerOf(c)); i >= 0 {
		fight.Challenged = players[1-i]
	}
	c.Sayf("%s calls for a rematch, at full strength.", speech.Name(c.Who()))
	_, err = fight.EnterOwn(c, nil)
	return err
}
