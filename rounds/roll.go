package rounds

import (
	"fmt"
	"strconv"
	"strings"

	"rollbot/dice"
	"rollbot/internal/budget"
	"rollbot/internal/speech"
	"rollbot/parser"
)

const (
	// MaxAmount bounds the numbers on sheets, so that no rule can overflow.
	MaxAmount = 1_000_000
	// workingWidth is the room that a roll gets within a sentence.
	workingWidth = 80
)

// Roll is a roll that was made.
type Roll struct {
	Dice string `json:"dice"`
	// Working shows the faces and the total, as in "4+5 = 9".
	Working string `json:"working"`
	Total   int64  `json:"total"`
	// Forced is set if a CM chose one of its faces, which Working then says.
	Forced bool `json:"forced,omitempty"`
}

const forcedMark = " (forced)"

// String returns the working as a span of speech, which is of dice if it has any.
func (r Roll) String() string {
	if !strings.Contains(r.Dice, "d") {
		return r.Working
	}
	return speech.Dice(r.Working)
}

// Brief shows the total of a roll whose faces have been shown already.
func (r Roll) Brief() string {
	if r.Forced {
		return strconv.Itoa(r.Value()) + forcedMark
	}
	return strconv.Itoa(r.Value())
}

// Value returns the total, within limits that keep a game's arithmetic safe.
func (r Roll) Value() int {
	return int(max(-1000*MaxAmount, min(r.Total, 1000*MaxAmount)))
}

type purposeful struct {
	host    Host
	roller  PersonID
	purpose string
}

func (p purposeful) Draw(sides int) int {
	return p.host.Draw(p.roller, p.purpose, sides)
}

// TryRoll rolls dice that were typed for this command. It fails only on faces
// that divide by zero, overflow or never settle, and on more dice than one step
// of play may draw.
// by is the sheet whose roll it is, or nil.
func (t *Table) TryRoll(by Record, purpose string, expr dice.Expr) (Roll, error) {
	source := purposeful{host: t.Host, purpose: purpose}
	if by != nil {
		source.roller = t.Root(by).Player
	}
	forcedBefore := t.forcedFaces()
	rolled, err := expr.Roll(source, min(dice.MaxDice, t.Budget.DiceLeft()))
	if err != nil {
		return Roll{}, fmt.Errorf("%s: %w", parser.Quote(expr.String()), err)
	}
	if t.mute {
		return Roll{Total: rolled.Total()}, nil
	}
	roll := Roll{Dice: expr.String(), Working: rolled.Show(workingWidth), Total: rolled.Total(), Forced: t.forcedFaces() > forcedBefore}
	if roll.Forced {
		roll.Working += forcedMark
	}
	t.Budget.Spend(budget.Notation(len(roll.Dice)))
	t.Budget.Store(len(roll.Dice))
	return roll, nil
}

func (t *Table) forcedFaces() int {
	if host, ok := t.Host.(fullHost); ok {
		return host.ForcedFaces()
	}
	return 0
}

// Roll rolls dice from a sheet or a rule. If they fail they count 0, with a
// notice, since a refusal would leave the fight stuck on them.
func (t *Table) Roll(by Record, purpose string, expr dice.Expr) Roll {
	roll, err := t.TryRoll(by, purpose, expr)
	if err != nil {
		t.Sayf("The %s dice count 0 (%s).", purpose, err)
		return Roll{Dice: expr.String(), Working: "0"}
	}
	return roll
}

// Pool returns count dice with the given sides.
func Pool(count, sides int) dice.Expr {
	return dice.Expr{Root: &dice.Pool{Count: count, Sides: sides}}
}

// Plus returns an expression with a bonus added, or a penalty taken off.
func Plus(expr dice.Expr, bonus int) dice.Expr {
	switch {
	case bonus > 0:
		return Combine(expr, '+', dice.Expr{Root: dice.Number{Value: int64(bonus)}})
	case bonus < 0:
		return Combine(expr, '-', dice.Expr{Root: dice.Number{Value: -int64(bonus)}})
	default:
		return expr
	}
}

// Combine returns left + right or left - right.
func Combine(left dice.Expr, op byte, right dice.Expr) dice.Expr {
	if _, ok := left.Root.(dice.Edge); ok {
		left.Root = dice.Group{Inner: left.Root}
	}
	switch right.Root.(type) {
	case dice.Edge, dice.Binary:
		right.Root = dice.Group{Inner: right.Root}
	}
	return dice.Expr{Root: dice.Binary{Op: op, Left: left.Root, Right: right.Root}}
}
