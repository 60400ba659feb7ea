package commands

import (
	"cmp"
	"strings"

	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

const (
	// rollWidth is two lines, less what breaking between them can cost.
	rollWidth = 2*speech.LineWidth - 40
	// leastLeadWidth is kept for saying who rolled what, however many the totals.
	leastLeadWidth = 100
)

var rollArg = &rounds.Arg{Name: "DICE", Form: rounds.Text, Optional: true}

var diceCommands = []*Command{{
	Name: "roll", Aliases: []string{"r"}, Args: []*rounds.Arg{rollArg},
	Summary:  "Rolls dice; words after them are a remark. If the game awaits your roll, a bare !roll is that roll.",
	Examples: []string{"roll 1d20+5 to climb", "roll", "roll-dice4-sides8"},
	Controls: rollControls,
	Scope:    NoTable,
	Uses: []Use{
		{When: isAwaitedRoll, Reach: table.Move, Run: rollForGame},
		{Reach: table.Lookup, Run: rollFreely},
	},
}, {
	Name: "secret", Args: []*rounds.Arg{rollArg},
	Summary:  "Rolls dice whose result only you and the CMs are told.",
	Examples: []string{"secret 1d100"},
	Scope:    NoTable,
	Uses:     []Use{{Reach: table.Lookup, Run: secret}},
}}

// readRolls also takes role-play behind a dash, for the usual dice.
func readRolls(c *Context, args string) ([]parser.Roll, error) {
	rolls, err := newDiceReader(c).Rolls(args)
	if remark, ok := strings.CutPrefix(args, "- "); err != nil && ok && strings.Contains(remark, " ") && !strings.ContainsAny(remark, "0123456789") {
		return []parser.Roll{{Expr: rounds.UsualRoll.In(c.Table), Bare: true, Remark: remark}}, nil
	}
	return rolls, err
}

func awaits(c *Context, roll parser.Roll) bool {
	return c.engine().AwaitsRoll(c.Call, roll)
}

func isAwaitedRoll(c *Context, args string) bool {
	// Most rolls come from someone who is not awaited at all, and are then read only once.
	if !awaits(c, parser.Roll{Expr: rounds.UsualRoll.In(c.Table), Bare: true}) {
		return false
	}
	rolls, err := readRolls(c, args)
	return err == nil && len(rolls) == 1 && awaits(c, rolls[0])
}

func rollForGame(c *Context) error {
	rolls, err := readRolls(c, c.Text(rollArg))
	if err != nil {
		return err
	}
	c.Log.Entry.Label = cmp.Or(c.Log.Entry.Label, rolls[0].Remark)
	if note := uncountedNote(rolls[0].Unread()); note != "" {
		c.Sayf("%s", strings.TrimSpace(note))
	}
	_, err = c.Game.ClaimRoll(c.Call, rolls[0])
	return err
}

func rollFreely(c *Context) error {
	requests, err := readRolls(c, c.Text(rollArg))
	if err != nil {
		return err
	}
	note := freeRollNote(c)
	shown, err := freeRolls(c, rounds.ToRoom, rollWidth-len(Heading(c.Log.Entry.Label))-len(note), requests...)
	if err != nil {
		return err
	}
	if note != "" && requests[0].Bare && requests[0].Remark == "" {
		// They most likely thought that it was their turn.
		note += ". " + c.Game.View(c.Table).SpokenPrompt()
	} else if note != "" {
		if own := c.engine().Shortcuts(c.Call); own.Awaited && own.Yes != "" {
			note += ". The one that counts is " + speech.Command(own.Yes)
		}
	}
	c.Sayf("%s%s", shown, note)
	return nil
}

// Heading echoes a command's label, before the reply.
func Heading(label string) string {
	const mostShown = 80
	if label == "" {
		return ""
	}
	return quoted(parser.Unquote(label), mostShown) + " "
}

func freeRollNote(c *Context) string {
	if _, live := c.Game.Fights(c.Table); live {
		return " (free roll: it does not count in the fight)"
	}
	return ""
}

func secret(c *Context) error {
	requests, err := newDiceReader(c).Rolls(c.Text(rollArg))
	if err != nil {
		return err
	}
	var where string
	if !c.Room.ID.Private() {
		where = "In secret, in " + parser.Shorten(c.Log.RoomName(), 60) + ": "
		c.Emit(rounds.Event{Kind: rounds.RolledInSecret, Actor: roller(c)})
		c.Sayf("%s rolls in secret.", roller(c).Name)
	}
	shown, err := freeRolls(c, rounds.ToCMs, rollWidth-len(Heading(c.Log.Entry.Label))-len(where), requests...)
	c.Tellf(rounds.ToCMs, "%s%s", where, shown)
	return err
}

func roller(c *Context) rounds.Ref {
	if c.As != nil {
		return c.As.Head().Ref()
	}
	return rounds.Ref{Name: c.Who()}
}
