package referee

import (
	"errors"
	"strconv"
	"strings"

	"rollbot/chat"
	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/rounds"
)

var errNotAwaited = errors.New("the game awaits no such roll")

// hearHostRoll takes dice that the network rolled. They stand for a roll that
// the game awaits from that person; any others are only journaled.
func (b *batch) hearHostRoll(network string, event chat.Rolled) {
	if a := b.at(network, event.Room, event.From); a.ignores(a.user) || a.user.Identity == "" || len(event.Faces) == 0 {
		return
	}
	if !event.Adoptable || !b.playHostRoll(network, event, (*action).adopt) {
		b.playHostRoll(network, event, (*action).witness)
	}
}

// playHostRoll reports whether handler took the roll.
func (b *batch) playHostRoll(network string, event chat.Rolled, handler func(*action, *rounds.Call, parser.Roll) error) bool {
	a := b.at(network, event.Room, event.From)
	a.seat(event.Room)
	a.allot(a.isCM(a.user))
	a.open(a.current())
	for _, face := range event.Faces {
		a.dice.adopted = append(a.dice.adopted, journal.Draw{Sides: event.Sides, Face: face, Purpose: "roll", Source: journal.Adopted, Person: a.speaker})
	}
	roll := parser.Roll{Expr: rounds.Pool(len(event.Faces), event.Sides)}
	command := &rounds.Command{Name: "roll", Run: func(c *rounds.Call) error { return handler(a, c, roll) }}
	a.entry.Line = "//roll " + roll.Expr.String()

	switch err := a.play(func() error { return a.perform(request{command: command}) }); {
	case errors.Is(err, errNotAwaited):
		return false
	case err != nil:
		a.refuse(err, "")
	default:
		a.remember(a.user.Nick + "'s roll")
		a.conclude(a.table.Speech())
	}
	return true
}

func (a *action) adopt(c *rounds.Call, roll parser.Roll) error {
	c.Sayf("(With the host's dice)")
	claimed, err := a.game.ClaimRoll(c, roll)
	a.dice.adopted = nil // What is left is not for the dice that follow.
	if !claimed && err == nil {
		return errNotAwaited
	}
	return err
}

func (a *action) witness(c *rounds.Call, roll parser.Roll) error {
	a.effect, a.dice.draws = looksUp, a.dice.adopted
	made := rounds.Roll{Dice: roll.Expr.String()}
	faces := make([]string, len(a.dice.draws))
	for i, draw := range a.dice.draws {
		faces[i] = strconv.Itoa(draw.Face)
		made.Total += int64(draw.Face)
	}
	if made.Working = strings.Join(faces, "+"); len(faces) > 1 {
		made.Working += " = " + strconv.FormatInt(made.Total, 10)
	}
	c.Emit(rounds.Event{Kind: rounds.Rolled, Actor: rounds.Ref{Name: a.user.Nick}, Roll: &made})
	return nil
}
