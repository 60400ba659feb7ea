package referee

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"rollbot/dice"
	"rollbot/internal/people"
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

// diceReader returns a reader for all the dice of one line.
func (a *action) diceReader() *parser.Reader {
	return &parser.Reader{Usual: rounds.UsualRoll.In(a.table), Macros: a.Macro, IsName: func(word string) bool {
		return a.hasMember(a.room, word) || a.table.IsName(word)
	}}
}

func (a *action) roll(c *rounds.Call) error {
	requests, err := a.diceReader().Rolls(c.Text(rollArg))
	if err != nil {
		return err
	}
	request := requests[0]
	if len(requests) == 1 {
		if claimed, err := a.game.ClaimRoll(c, request); claimed || err != nil {
			a.entry.Label = cmp.Or(a.entry.Label, request.Remark)
			return err
		}
	}

	a.effect = looksUp
	note := a.freeRollNote()
	shown, err := a.freeRolls(c, rounds.ToRoom, rollWidth-len(a.heading())-len(note), requests...)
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
	requests, err := a.diceReader().Rolls(c.Text(rollArg))
	if err != nil {
		return err
	}
	var where string
	if !a.room.private() {
		where = "In secret, in " + parser.Shorten(a.roomName(), 60) + ": "
		c.Emit(rounds.Event{Kind: rounds.RolledInSecret, Actor: a.roller(c)})
		c.Sayf("%s rolls in secret.", a.roller(c).Name)
	}
	shown, err := a.freeRolls(c, rounds.ToCMs, rollWidth-len(a.heading())-len(where), requests...)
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
	note := a.doubtAbout(requests)
	spare, totals, count := width-len(told)-len(note), 0, 0
	for _, request := range requests {
		spare -= needs(request)
		count += request.Expr.Dice()
		totals += max(1, request.Expr.Repeats)
	}
	if spare < max(leastLeadWidth, len(requests)*leastLeadWidth/2) {
		return "", rounds.Refusef("%d totals of that size would not fit in two lines. Ask for fewer.", totals)
	}
	if err := dice.CheckTogether(exprsOf(requests)...); err != nil {
		return "", err
	}

	if a.options.Throttle {
		if wait := a.quotas.WaitForDice(a.speaker, count, a.now); wait > 0 {
			return "", rounds.Refusef("You have had your %d free dice for this hour. Roll fewer, or wait %s.", people.FreeDice, parser.FormatDuration(wait+time.Second))
		}
		defer func(before int) { a.quotas.CountDice(a.speaker, len(a.dice.draws)-before, a.now) }(len(a.dice.draws))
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
	return told + note, nil
}

// doubtAbout returns a note on rolls that may not be what their writer meant.
func (a *action) doubtAbout(requests []parser.Roll) string {
	for _, request := range requests {
		if note := unreadNote(request); note != "" {
			return note
		}
	}
	first := requests[0]
	if len(requests) == 1 && first.Expr.Dice() == 0 {
		return " (no die was rolled; !roll d20 rolls one)"
	}
	if first.Bare && first.Remark != "" && !strings.Contains(first.Remark, " ") {
		if nearest, typos := parser.Nearest(first.Remark, slices.Sorted(maps.Keys(a.macrosByName()))); typos == 1 {
			return " (that was the usual roll; your macro is " + nearest + ")"
		}
	}
	return ""
}

func unreadNote(request parser.Roll) string {
	if unread := request.Unread(); unread != "" {
		return " (“" + parser.Shorten(unread, 30) + "” is in the remark, and does not count)"
	}
	return ""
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
		lead += " " + quoted(request.Remark, width-len(lead))
	}
	return lead + ": "
}
