package rounds

import (
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"rollbot/dice"
	"rollbot/internal/lists"
	"rollbot/internal/phrasing"
	"rollbot/parser"
)

// Rule is a house rule, which a table or the config may set.
type Rule struct {
	Name    string
	Default string
	Summary string
	// Normalize checks a typed value, and returns the form to store and show.
	Normalize func(string) (string, error)
}

// Setting is a Rule whose value a game can read as a T.
type Setting[T any] struct {
	*Rule
	parse func(string) (T, error)
	// last spares each use from parsing the same text again.
	last *atomic.Pointer[parsedRule[T]]
}

type parsedRule[T any] struct {
	text  string
	value T
}

// NewSetting declares a house rule. parse must accept what format returns.
func NewSetting[T any](rule Rule, parse func(string) (T, error), format func(T) string) Setting[T] {
	rule.Normalize = func(text string) (string, error) {
		value, err := parse(text)
		if err != nil {
			return "", err
		}
		return format(value), nil
	}
	return Setting[T]{&rule, parse, new(atomic.Pointer[parsedRule[T]])}
}

// In returns the rule's value at a table. The value is shared, and must not be changed.
func (s Setting[T]) In(t *Table) T {
	text := t.RuleValue(s.Rule)
	if last := s.last.Load(); last != nil && last.text == text {
		return last.value
	}
	value, err := s.parse(text)
	if err != nil {
		// Only a time zone that this build lacks gets here. Refusing every
		// command would also refuse the one that mends it.
		value, _ = s.parse(s.Default)
	}
	s.last.Store(&parsedRule[T]{text, value})
	return value
}

// FlagSetting declares a rule that is on or off.
func FlagSetting(rule Rule) Setting[bool] {
	return NewSetting(rule, oneOf(parser.Flag, "on", "off"), func(on bool) string {
		if on {
			return "on"
		}
		return "off"
	})
}

// IntSetting declares a rule that is a whole number from least to most.
func IntSetting(rule Rule, least, most int) Setting[int] {
	return NewSetting(rule, func(text string) (int, error) { return parser.Int(text, least, most) }, strconv.Itoa)
}

// ChoiceSetting declares a rule that is one of a few words.
func ChoiceSetting[T ~string](rule Rule, choices ...T) Setting[T] {
	parse := func(text string) (T, error) { return parser.Choice(text, choices...) }
	format := func(choice T) string { return string(choice) }
	return NewSetting(rule, oneOf(parse, lists.Map(choices, format)...), format)
}

// oneOf has the refusals of parse name its options.
func oneOf[T any](parse func(string) (T, error), options ...string) func(string) (T, error) {
	return func(text string) (T, error) {
		value, err := parse(text)
		if err != nil {
			err = phrasing.NoOption{Cause: err, Options: options}
		}
		return value, err
	}
}

// DiceSetting declares a rule that is a number or dice.
func DiceSetting(rule Rule) Setting[dice.Expr] {
	return NewSetting(rule, func(text string) (dice.Expr, error) { return parser.ParseDice(text, nil) }, dice.Expr.String)
}

// DurationSetting declares a rule that is a length of time, or 0 for "off".
func DurationSetting(rule Rule) Setting[time.Duration] {
	parse := func(text string) (time.Duration, error) {
		if on, err := parser.Flag(text); err == nil && !on {
			return 0, nil
		}
		d, err := parser.Duration(text)
		if err == nil && d > 0 && d < time.Second {
			err = fmt.Errorf("%s is less than a second", parser.Quote(text))
		}
		return d, err
	}
	return NewSetting(rule, parse, func(d time.Duration) string {
		if d == 0 {
			return "off"
		}
		return parser.FormatDuration(d)
	})
}

// Rules that hold at every table, whatever its game.
var (
	UsualRoll = DiceSetting(Rule{
		Name: "roll", Default: "2d6",
		Summary: "The dice of a bare !roll, and the normal roll of a classic fight.",
	})
	timezone = NewSetting(Rule{
		Name: "timezone", Default: "UTC",
		Summary: "The zone in which deadlines are shown, such as Europe/Oslo.",
	}, parser.Zone, (*time.Location).String)

	// CommonRules lists them.
	CommonRules = []*Rule{UsualRoll.Rule, timezone.Rule}
)

// When gives a coming time as what remains of it, and in the table's zone.
func (t *Table) When(at time.Time) string {
	left := max(at.Sub(t.Now), 0)
	if left < time.Hour {
		return fmt.Sprintf("in %s (%s)", parser.FormatDuration(left), at.In(timezone.In(t)).Format("15:04 MST"))
	}
	return fmt.Sprintf("in %s (%s)", parser.FormatDuration(left.Round(time.Minute)), t.Clock(at))
}

// Clock gives a time in the table's zone.
func (t *Table) Clock(at time.Time) string {
	return at.In(timezone.In(t)).Format("Mon 2 Jan 15:04 MST")
}

// Day gives the date of a time in the table's zone.
func (t *Table) Day(at time.Time) string {
	return at.In(timezone.In(t)).Format("Mon 2 Jan")
}

// IsUsual reports whether a roll is of exactly the table's usual dice.
func (t *Table) IsUsual(roll parser.Roll) bool {
	typed := roll.Expr
	if pool, ok := typed.Root.(*dice.Pool); ok {
		unlabelled := *pool
		unlabelled.Label = ""
		typed.Root = &unlabelled
	}
	usual := UsualRoll.In(t).String()
	return roll.Bare || typed.String() == usual || roll.Expr.String() == usual
}
