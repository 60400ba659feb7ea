package commands

import (
	"strconv"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/internal/lists"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

// HostRoll returns the request for dice that the network itself has rolled. If
// they are adoptable and the game awaits such a roll from the speaker, they are
// that roll. Otherwise they are only journaled.
func HostRoll(game *rounds.Game, event chat.Rolled) Request {
	roll := parser.Roll{Expr: rounds.Pool(len(event.Faces), event.Sides)}
	draws := func(c *Context) []journal.Draw {
		return lists.Map(event.Faces, func(face int) journal.Draw {
			return journal.Draw{Sides: event.Sides, Face: face, Purpose: "roll", Source: journal.Adopted, Person: c.Speaker}
		})
	}
	adopt := Use{
		When: func(c *Context, _ string) bool { return event.Adoptable && awaits(c, roll) }, Reach: table.Move,
		Run: func(c *Context) error {
			c.Sayf("(With the host's dice)")
			c.Dice.Adopted = draws(c)
			_, err := c.Game.ClaimRoll(c.Call, roll)
			c.Dice.Adopted = nil // What is left is not for the dice that follow.
			return err
		},
	}
	witness := Use{Reach: table.Lookup, Run: func(c *Context) error {
		c.Dice.Draws = draws(c)
		c.Emit(rounds.Event{Kind: rounds.Rolled, Actor: rounds.Ref{Name: c.Who()}, Roll: witnessed(roll, event.Faces)})
		return nil
	}}
	return internalRequest(game, "roll", NoTable, adopt, witness)
}

func witnessed(roll parser.Roll, faces []int) *rounds.Roll {
	made := &rounds.Roll{Dice: roll.Expr.String(), Working: joinInts(faces, "+")}
	for _, face := range faces {
		made.Total += int64(face)
	}
	if len(faces) > 1 {
		made.Working += " = " + strconv.FormatInt(made.Total, 10)
	}
	return made
}
