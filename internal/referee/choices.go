package referee

import (
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/rounds"
)

// choices returns what those who are awaited in the open game may do.
func (b *batch) choices(a *table.Action) (choices []speech.Choice) {
	game := a.Table.Game
	chooser, ok := game.Engine.(rounds.Chooser)
	if !ok {
		return nil
	}
	a.Budget.Finalize()
	_ = a.Guarded(func() error { // A fault has been reported by the command, or will be by the next.
		a.Table.Focus = 0 // Those of every fight.
		for _, who := range game.View(a.Table).Awaited {
			var as string
			if who.Player == "" {
				as = "as " + rounds.Typed(who.Name) + " "
			}
			for _, choice := range chooser.Ask(a.Table, who.ID).Choices {
				spelled := b.referee.catalog.Spell(speech.Text(speech.Command(as+choice.Command)), game, a.Settings.Current())
				choices = append(choices, speech.Choice{Fighter: who.Name, Player: who.Player, Command: spelled.Plain()})
			}
		}
		return nil
	})
	return choices
}
