package referee

import (
	"slices"

	"rollbot/internal/table"
	"rollbot/rounds"
)

// isPlayer reports whether the speaker of a refused command is a CM, or has a character.
func (b *batch) isPlayer(c *command) (plays bool) {
	asked := b.referee.catalog.Context(c.Action)
	_ = c.Look(func() { plays = asked.CM || asked.Characters() != nil }) // Their next command meets any fault.
	return plays
}

// hintAtOldSheets is for someone with no character whose move was refused: they may be
// a player at a new address. It follows Refuse, which has opened the game afresh.
func (b *batch) hintAtOldSheets(c *command) (hint string) {
	if c.plan.Reach == table.Move && !c.Room.ID.Private() && !b.isPlayer(c) {
		// The command has met any fault already.
		_ = c.Look(func() { hint = b.referee.catalog.Context(c.Action).NamesakesSheets() })
	}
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
