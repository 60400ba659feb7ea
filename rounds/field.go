package rounds

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rollbot/dice"
	"rollbot/internal/budget"
	"rollbot/internal/cache"
	"rollbot/parser"
)

// None is how a field shows that it holds nothing.
const None = "none"

// Field is one value on a sheet. It is declared once, and yields the parsing,
// the display and the documentation.
type Field struct {
	Name    string
	Aliases []string
	Summary string
	// Default is assigned when a sheet is made.
	Default string
	// Earned fields are set only by a CM.
	Earned bool
	// Quiet fields are left out of a sheet's description while they hold
	// their Default, or only the sheet's own name.
	Quiet bool
	// Prose fields hold free text, and not a list.
	Prose bool
	// Strict fields need their = or :, since their names are common in those of sheets.
	Strict bool
	// Optional fields give way to one of a table's own that has their name.
	Optional bool
	// Max names the field that this one is shown out of, as in "hp 7/20".
	Max string
	// Options, if set, are all the values that the field takes.
	Options []string

	Get func(*Table, Record) string
	// Set is nil for a read-only field.
	Set func(*Table, Record, parser.Assignment) error
	// Unset, if set, reports whether a sheet has no value of its own, whatever
	// Get shows. A Quiet field is then left out too.
	Unset func(Record) bool
	// Export, if set, returns what gives a copy the same value, or nothing if a new sheet has it.
	Export func(*Table, Record) string
	// Veil, if set, returns what players see in place of Get on a hidden sheet.
	Veil func(Record) string
}

// isCalled reports whether a folded key names the field.
func (f *Field) isCalled(key string) bool {
	return f.Name == key || slices.Contains(f.Aliases, key)
}

// Withheld is the Veil of a field that players get no hint of.
func Withheld(Record) string {
	return "hidden"
}

// Veiled reports whether players may not see the field on a sheet.
func (f *Field) Veiled(r Record) bool {
	return f.Veil != nil && r.Head().Hidden
}

// Public returns the field's value as the room may see it.
func (f *Field) Public(t *Table, r Record) string {
	if f.Veiled(r) {
		return f.Veil(r)
	}
	if t.unrevealed(r) {
		return Withheld(r)
	}
	return f.Get(t, r)
}

// ReadOnly completes a field that the game works out. An empty value is None.
func ReadOnly[R Record](f Field, get func(*Table, R) string) *Field {
	f.Get = func(t *Table, r Record) string { return cmp.Or(get(t, r.(R)), None) }
	return &f
}

// Fact declares one of a game's Facts. An empty value is None.
func Fact(name, summary string, get func(*Table) string) *Field {
	return &Field{Name: name, Summary: summary, Get: func(t *Table, _ Record) string { return cmp.Or(get(t), None) }}
}

// ValueField completes a field of any type. While it shows a number, it can be
// adjusted with += and -=.
func ValueField[R Record, V any](f Field, parse func(string) (V, error), format func(V) string, at func(R) *V) *Field {
	f.Get = func(_ *Table, r Record) string { return cmp.Or(format(*at(r.(R))), None) }
	f.Set = func(t *Table, r Record, a parser.Assignment) error {
		if a.Sign != 0 {
			current, err := strconv.Atoi(f.Get(t, r))
			if err != nil {
				return fmt.Errorf("it is not a number now; use %s=", f.Name)
			}
			change, err := parser.Int(a.Value, -MaxAmount, MaxAmount)
			if err != nil {
				return err
			}
			a.Value = strconv.Itoa(current + a.Sign*change)
		}
		value, err := parse(a.Value)
		if err == nil {
			*at(r.(R)) = value
		}
		return err
	}
	return &f
}

// IntField completes a field that is a whole number from least to most. An
// adjustment stops at least, so that hp-=99 fells anyone.
func IntField[R Record](f Field, least, most int, at func(R) *int) *Field {
	f.Get = func(_ *Table, r Record) string { return strconv.Itoa(*at(r.(R))) }
	f.Set = func(_ *Table, r Record, a parser.Assignment) error {
		value := at(r.(R))
		if a.Sign != 0 {
			change, err := parser.Int(a.Value, -MaxAmount, MaxAmount)
			if err != nil {
				return err
			}
			a.Value = strconv.Itoa(max(least, *value+a.Sign*change))
		}
		n, err := parser.Int(a.Value, least, most)
		if err == nil {
			*value = n
		}
		return err
	}
	return &f
}

// FlagField completes a field that is yes or no.
func FlagField[R Record](f Field, at func(R) *bool) *Field {
	f.Options = []string{"no", "yes"}
	return ValueField(f, parser.Flag, yesNo, at)
}

// yesNo is how a field shows a flag.
func yesNo(flag bool) string {
	if flag {
		return "yes"
	}
	return "no"
}

// List is how a field shows several values.
func List(items []string) string {
	return strings.Join(items, ", ")
}

// Dice is a number or dice on a sheet, in the form that dice.Expr prints. It
// is empty for none.
type Dice string

// Expr returns the dice, with none as 0.
func (d Dice) Expr() dice.Expr {
	return parsedDice.Of(d, func() dice.Expr {
		expr, err := parser.ParseDice(string(d), nil)
		if err != nil {
			return dice.Expr{Root: dice.Number{}}
		}
		return expr
	})
}

var parsedDice cache.Memo[Dice, dice.Expr]

// DiceField completes a field that is a number or dice. current returns the
// value in force, which differs from the stored one if that has a fallback.
func DiceField[R Record](f Field, at func(R) *Dice, current func(R) Dice) *Field {
	f.Get = func(_ *Table, r Record) string { return cmp.Or(string(current(r.(R))), None) }
	f.Set = func(t *Table, r Record, a parser.Assignment) error {
		if a.Sign == 0 && parser.Fold(a.Value) == None {
			*at(r.(R)) = ""
			return nil
		}
		t.Budget.Spend(budget.Notation(len(a.Value) + len(current(r.(R)))))
		expr, err := parser.ParseDice(a.Value, t.Macro)
		if err != nil && noAmount.MatchString(a.Value) {
			return fmt.Errorf("it takes a number or dice, such as 5 or 2d6, and not %s", parser.Quote(a.Value))
		}
		if err == nil && a.Sign != 0 {
			expr, err = parser.ParseDice(adjusted(current(r.(R)).Expr(), a.Sign, expr).String(), nil)
		}
		if err == nil {
			*at(r.(R)) = Dice(expr.String())
		}
		return err
	}
	return &f
}

// adjusted adds or subtracts change, so that 1d6+1 and 2 make 1d6+3.
func adjusted(expr dice.Expr, sign int, change dice.Expr) dice.Expr {
	amount, err := parser.Int(change.String(), -MaxAmount, MaxAmount)
	if err != nil {
		if sign < 0 {
			return Combine(expr, '-', change)
		}
		return Combine(expr, '+', change)
	}
	amount *= sign
	if n, err := parser.Int(expr.String(), -MaxAmount, MaxAmount); err == nil {
		return dice.Expr{Root: dice.Number{Value: int64(n + amount)}}
	}
	if sum, ok := expr.Root.(dice.Binary); ok {
		last := string(sum.Op) + dice.Expr{Root: sum.Right}.String()
		if bonus, err := parser.Int(last, -MaxAmount, MaxAmount); err == nil {
			return Plus(dice.Expr{Root: sum.Left}, bonus+amount)
		}
	}
	return Plus(expr, amount)
}

// noAmount matches what is plainly no attempt at dice.
var noAmount = regexp.MustCompile(`^(?i:\d+%|yes|half|full|all)$`)
