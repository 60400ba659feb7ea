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
	}, {
		Name: "secret", Args: []*rounds.Arg{rollArg}, Lookup: true,
		Summary:  "Rolls dice whose result only you and the CMs are told.",
		Examples: []string{"secret 1d100"},
		Run:      general((*action).secret),
	}}
}

func (a *action) parseRoll(c *rounds.Call, text string) (parser.Roll, error) {
	return parser.ParseRoll(text, rounds.UsualRoll.In(c.Table), a.Macro)
}

func (a *action) roll(c *rounds.Call) error {
	request, err := a.parseRoll(c, c.Text(rollArg))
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
	note := a.freeRollNote()
	shown, err := a.freeRolls(c, rounds.ToRoom, rollWidth-len(a.heading())-len(note), request)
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

func (a *action) freeRollNote() string {
	if _, live := a.game.Fights(a.table); live {
		return " (free roll: it does not count in the fight)"
	}
	return ""
}

func (a *action) secret(c *rounds.Call) error {
	request, err := a.parseRoll(c, c.Text(rollArg))
	if err != nil {
		return err
	}
	var where string
	if !a.room.private() {
		where = "In secret, in " + parser.Shorten(a.roomName(), 60) + ": "
		c.Emit(rounds.Event{Kind: rounds.RolledInSecret, Actor: a.roller(c)})
		c.Sayf("%s rolls in secret.", a.roller(c).Name)
	}
	shown, err := a.freeRolls(c, rounds.ToCMs, rollWidth-len(a.heading())-len(where), request)
	c.Tellf(rounds.ToCMs, "%s%s", where, shown)
	return err
}

func (a *action) roller(c *rounds.Call) rounds.Ref {
	if c.As != nil {
		return c.As.Head().Ref()
	}
	return rounds.Ref{Name: a.user.Nick}
}

// freeRolls rolls dice that no game asked for, on one budget, and tells of
// them in width bytes.
func (a *action) freeRolls(c *rounds.Call, audience rounds.Audience, width int, requests ...parser.Roll) (string, error) {
	table := scoreRule.In(c.Table)
	needs := func(r parser.Roll) int { return r.Expr.TotalsWidth() + table.totalsWidth(r.Expr) }
	told := a.roller(c).Name + " rolls "
	spare, totals := width-len(told), 0
	for _, request := range requests {
		spare -= needs(request)
		totals += max(1, request.Expr.Repeats)
	}
	if spare < max(leastLeadWidth, len(requests)*leastLeadWidth/2) {
		return "", rounds.Refusef("%d totals of that size would not fit in two lines. Ask for fewer.", totals)
	}
	if err := dice.CheckTogether(exprsOf(requests)...); err != nil {
		return "", err
	}

	source, budget := a.freeDice(audience != rounds.ToRoom), dice.MaxDice
	for i, request := range requests {
		rolled, err := request.Expr.Roll(source, budget)
		if err != nil {
			return "", fmt.Errorf("%s: %w", parser.Quote(request.Expr.String()), err)
		}
		budget -= rolled.Drawn()
		if i > 0 {
			told += " and "
		}
		// The totals come first, then the words, and the dice get what is left.
		share := spare / len(requests)
		lead := rollLead(request, min(share-40, lineWidth-60))
		left := share + needs(request) - len(lead) - len(" and ")
		points := table.show(rolled, left/2)
		working := rolled.Show(left - len(points))
		c.EmitTo(audience, rounds.Event{
			Kind: rounds.Rolled, Actor: a.roller(c), What: request.Remark,
			Roll: &rounds.Roll{Dice: request.Expr.String(), Working: working + points, Total: rolled.Total()},
		})
		told += lead + working + points
	}
	return told, nil
}

func exprsOf(requests []parser.Roll) []dice.Expr {
	exprs := make([]dice.Expr, len(requests))
	for i, request := range requests {
		exprs[i] = request.Expr
	}
	return exprs
}

// rollLead says what is rolled and why, in about width bytes.
func rollLead(request parser.Roll, width int) string {
	lead := parser.Shorten(request.Expr.String(), max(width/2, width-len(request.Remark)))
	if request.Remark != "" {
		lead += " (" + parser.Shorten(request.Remark, width-len(lead)) + ")"
	}
	return lead + ": "
}
