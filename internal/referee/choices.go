package referee

import (
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/rounds"
)

// choices returns what those who are awaited in the open game may do, and then
// what the speaker may do unasked. It leaves out those that need more typed.
func (b *batch) choices(a *table.Action) (choices []speech.Choice) {
	game := a.Table.Game
	chooser, ok := game.Engine.(rounds.Chooser)
	if !ok {
		return nil
	}
	add := func(q rounds.Question, fighter, player string) {
		var as string
		if player == "" {
			as = "as " + rounds.Typed(fighter) + " "
		}
		for _, choice := range q.Choices {
			if choice.Blank == "" {
				spelled := b.referee.catalog.Spell(speech.Text(speech.Command(as+choice.Command)), game, a.Settings.Current())
				choices = append(choices, speech.Choice{Fighter: fighter, Player: player, Command: spelled.Plain()})
			}
		}
	}
	a.Budget.Finalize()
	_ = a.Guarded(func() error { // A fault has been reported by the command, or will be by the next.
		a.Table.Focus = 0 // Those of every fight.
		for _, who := range game.View(a.Table).Awaited {
			add(chooser.Ask(a.Table, who.ID), who.Name, who.Player)
		}
		if a.Room.Speaker != 0 {
			for _, q := range chooser.Offers(&rounds.Call{Table: a.Table, CM: a.Room.IsCM(a.Room.User)}, nil) {
				add(q, "", a.Room.User.Nick)
			}
		}
		return nil
	})
	return choices
}
