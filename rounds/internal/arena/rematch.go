package arena

import (
	"cmp"
	"slices"

	"rollbot/internal/speech"
	"rollbot/rounds"
)

const lastDuelKey = "duel"

const rematchName = "rematch"

// lastDuel holds the players of the last fight, if it was between just two.
type lastDuel struct {
	Players []rounds.PersonID `json:"players,omitempty"`
	// Fight is its ownNumber.
	Fight int `json:"fight,omitempty"`
	// A rematch is as friendly and as slow as it was, and has its options.
	Options  []option `json:"options,omitempty"`
	Friendly bool     `json:"friendly,omitempty"`
	Slow     bool     `json:"slow,omitempty"`
}

func lastDuelOf(t *rounds.Table) *lastDuel {
	return rounds.State[lastDuel](t, lastDuelKey)
}

func (f *Fight) rememberDuel() {
	*lastDuelOf(f.Table) = lastDuel{f.duellists(), f.ownNumber(), f.Conditions.Options, f.Conditions.Friendly, f.Conditions.Slow}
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
	last := lastDuelOf(c.Table)
	i := slices.Index(last.Players, playerOf(c))
	if i >= 0 && last.Players[1-i] != 0 {
		return a.challenge(c, rival{person: last.Players[1-i]}, conditions{Friendly: last.Friendly, Slow: last.Slow, Options: last.Options}, true)
	}
	if i < 0 {
		if err := a.refuseIfOpen(c); err != nil {
			return err
		}
	}
	fight, err := a.Open(c)
	if err != nil {
		return err
	}
	fight.Rematch = true
	c.Sayf("%s calls for a rematch, at full strength.", speech.Name(c.Who()))
	_, err = fight.EnterOwn(c, nil)
	return err
}
