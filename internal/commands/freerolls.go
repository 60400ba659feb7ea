package commands

import (
	"fmt"
	"time"

	"rollbot/dice"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

// freeRolls rolls dice that no game asked for, on one budget, and tells of
// them in width bytes.
func freeRolls(c *Context, audience rounds.Audience, width int, requests ...parser.Roll) (string, error) {
	scores := scoreRule.In(c.Table)
	needs := func(r parser.Roll) int { return r.Expr.TotalsWidth() + scores.totalsWidth(r.Expr) }
	told := roller(c).String() + " rolls "
	note := doubtAbout(c, requests)
	spare, totals, count := width-len(told)-len(note), 0, 0
	exprs := make([]dice.Expr, len(requests))
	for i, request := range requests {
		exprs[i] = request.Expr
		spare -= needs(request)
		count += request.Expr.Dice()
		totals += max(1, request.Expr.Repeats)
	}
	if spare < max(leastLeadWidth, len(requests)*leastLeadWidth/2) {
		return "", rounds.Refusef("%d totals of that size would not fit in two lines. Ask for fewer.", totals)
	}
	if err := dice.CheckTogether(exprs...); err != nil {
		return "", err
	}

	if c.Quotas != nil {
		if wait := c.Quotas.WaitForDice(c.Speaker, count, c.Now); wait > 0 {
			return "", rounds.Refusef("You have had your %d free dice for this hour. Roll fewer, or wait %s.", people.FreeDice, parser.FormatDuration(wait+time.Second))
		}
		defer func(before int) { c.Quotas.CountDice(c.Speaker, len(c.Dice.Draws)-before, c.Now) }(len(c.Dice.Draws))
	}
	source, budget := c.Dice.Free(audience != rounds.ToRoom), dice.MaxDice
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
		lead := rollLead(request, min(share-40, c.lineWidth()-60))
		left := share + needs(request) - len(lead) - len(" and ")
		points := scores.show(rolled, left/2)
		working := rolled.Show(left - len(points))
		c.EmitTo(audience, rounds.Event{
			Kind: rounds.Rolled, Actor: roller(c), What: request.Remark,
			Roll: &rounds.Roll{Dice: request.Expr.String(), Working: working + points, Total: rolled.Total()},
		})
		told += lead + speech.Dice(working) + points
	}
	return told + note, nil
}

// rollLead says what is rolled and why, in about width bytes.
func rollLead(request parser.Roll, width int) string {
	lead := parser.Shorten(request.Expr.String(), max(width/2, width-len(request.Remark)))
	if request.Remark != "" {
		lead += " " + quoted(request.Remark, width-len(lead))
	}
	return lead + ": "
}
