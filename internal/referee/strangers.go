package referee

import (
	"slices"

	"rollbot/internal/table"
	"rollbot/rounds"
)

// hasCharacter reports whether the speaker of a command plays anyone in its game.
func (c *command) hasCharacter() bool {
	isPlayable := func(r rounds.Record) bool { return c.Table.KindOf(r).Playable }
	return slices.ContainsFunc(c.Table.Owned(c.Room.Speaker), isPlayable)
}

// isPlayer reports whether the speaker of a refused command is a CM, or has a character.
func (c *command) isPlayer() (plays bool) {
	c.Budget.Finalize()
	_ = c.Guarded(func() error { // A fault will be met by their next command.
		plays = c.context.CM || c.hasCharacter()
		return nil
	})
	return plays
}

// hintAtOldSheets is for someone with no character whose move was refused: they may be
// a player at a new address. It follows Refuse, which has opened the game afresh.
func (b *batch) hintAtOldSheets(c *command) (hint string) {
	if c.plan.Reach != table.Move || c.Room.ID.Private() {
		return ""
	}
	if c.isPlayer() {
		return ""
	}
	_ = c.Guarded(func() error { // The command has met any fault already.
		hint = b.referee.catalog.Context(c.Action, b.Site, nil).NamesakesSheets()
		return nil
	})
	return hint
}

// noteSecondCharacter tells someone who has just made their first character of any that may be theirs already.
func (c *command) noteSecondCharacter() {
	made := slices.ContainsFunc(c.Table.SpokenEvents(), func(e rounds.Event) bool {
		return e.Kind == rounds.SheetMade && c.Table.Game.Kind(e.What) != nil && c.Table.Game.Kind(e.What).Playable
	})
	if !made || c.context.CM {
		return
	}
	c.Budget.Finalize()
	if hint := c.context.NamesakesSheets(); hint != "" {
		c.Table.Sayf("%s", hint)
	}
}
