package referee

import (
	"fmt"

	"rollbot/dice"
	"rollbot/parser"
	"rollbot/rounds"
)

const (
	// rollWidth is two lines, less what breaking between them can cost.
	rollWidth = 2*lineWidth - 40
	// leastLeadWidth is kept for saying who rolled what, however many the totals.
	leastLeadWidth = 100
)

var rollArg = &rounds.Arg{Name: "DICE", Form: rounds.Text, Optional: true}

func diceCommands() []*rounds.Command {
	return []*rounds.Command{{
		Name: "roll", Aliases: []string{"r"}, Args: []*rounds.Arg{rollArg},
		Summary:  "Rolls dice; words after them are a remark. If the game awaits your roll, a bare !roll is that roll.",
		Examples: []string{"roll 1d20+5 to climb", "roll", "roll-dice4-sides8"},
		Run:      general((*action).roll),
	}}
}

// Macro implements rounds.Host.
func (a *action) Macro(string) (string, bool) {
	return "", false
}

func (a *action) roll(c *rounds.Call) error {
	request, err := parser.ParseRoll(c.Text(rollArg), rounds.UsualRoll.In(c.Table), a.Macro)
	if err != nil {
		return err
	}
	if claimed, err := a.game.ClaimRoll(c, request); claimed || err != nil {
		if request.Remark != "" && a.entry.Label == "" {
			a.entry.Label = request.Remark
		}
		return err
	}

	a.effect = looksUp
	var note string
	if _, live := a.game.Fight(c.Table); live {
		note = " (free roll: it does not count in the fight)"
	}
	shown, err := a.freeRoll(c, request, rollWidth-len(a.heading())-len(note))
	if err != nil {
		return err
	}
	if note != "" && request.Bare && request.Remark == "" {
		// They most likely thought that it was their turn.
		note += ". " + a.game.View(c.Table).Prompt()
	}
	c.Sayf("%s%s", shown, note)
	return nil
}

// freeRoll rolls dice that no game asked for, and tells of it in width bytes.
func (a *action) freeRoll(c *rounds.Call, request parser.Roll, width int) (string, error) {
	totals := request.Expr.TotalsWidth()
	if totals > width-leastLeadWidth {
		return "", rounds.Refusef("%d totals of that size would not fit in two lines. Ask for fewer.", request.Expr.Repeats)
	}
	rolled, err := request.Expr.Roll(sourceFunc(func(sides int) int { return a.drawUnforced("roll", sides) }), dice.MaxDice)
	if err != nil {
		return "", fmt.Errorf("%s: %w", parser.Quote(request.Expr.String()), err)
	}

	roller := rounds.Ref{Name: a.user.Nick}
	if c.As != nil {
		roller = c.As.Head().Ref()
	}
	// The totals come first, then the words, and the dice get what is left.
	room := min(width-totals-len(roller.Name)-40, lineWidth-60)
	typed := request.Expr.String()
	lead := parser.Shorten(typed, max(room/2, room-len(request.Remark)))
	if request.Remark != "" {
		lead += " (" + parser.Shorten(request.Remark, room-len(lead)) + ")"
	}
	lead = roller.Name + " rolls " + lead + ": "
	working := rolled.Show(width - len(lead))
	c.Emit(rounds.Event{
		Kind: rounds.Rolled, Actor: roller, What: request.Remark,
		Roll: &rounds.Roll{Dice: typed, Working: working, Total: rolled.Total()},
	})
	return lead + working, nil
}
