package powers

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"rollbot/parser"
	"rollbot/rounds"
)

const (
	maxBonus  = 1000
	maxRounds = 1000
	maxHits   = 10
	maxCharge = 10
	// These are short because each effect holds a copy.
	maxDiceBytes   = 40
	maxWordLetters = 24
	maxTypes       = 20
)

// term declares one value of a T. It yields the value's field, and through that
// its help and its reference; and its wording.
type term[T any] struct {
	rounds.Field
	// complete adds Get and Set to the field.
	complete func(f rounds.Field, at func(rounds.Record) *T) *rounds.Field
	// shown gives the value. It is not called unless sign is other than 0.
	shown func(*T) string
	// sign is 0 if the value is not set, and otherwise says if it helps or harms.
	sign func(*T) int
}

// or gives the term other names.
func (t term[T]) or(aliases ...string) term[T] {
	t.Aliases = aliases
	return t
}

// harmful marks a term of which more is worse.
func (t term[T]) harmful() term[T] {
	sign := t.sign
	t.sign = func(of *T) int { return -sign(of) }
	return t
}

// loose lets the term be typed with no = or :.
func (t term[T]) loose() term[T] {
	t.Strict = false
	t.Optional = t.Name != "heal" // That one is older than a table's own fields.
	return t
}

// setBy has each assignment go through a function, which is given the usual way to make it.
func (t term[T]) setBy(set func(of *T, a parser.Assignment, usual func() error) error) term[T] {
	complete := t.complete
	t.complete = func(f rounds.Field, of func(rounds.Record) *T) *rounds.Field {
		field := complete(f, of)
		usual := field.Set
		field.Set = func(table *rounds.Table, r rounds.Record, a parser.Assignment) error {
			return set(of(r), a, func() error { return usual(table, r, a) })
		}
		return field
	}
	return t
}

func value[T any, V comparable](name, summary string, parse func(string) (V, error), format func(V) string, at func(*T) *V) term[T] {
	return term[T]{
		Field: rounds.Field{Name: name, Summary: summary, Quiet: true, Strict: true, Optional: true},
		complete: func(f rounds.Field, of func(rounds.Record) *T) *rounds.Field {
			return rounds.ValueField(f, parse, format, func(r rounds.Record) *V { return at(of(r)) })
		},
		shown: func(of *T) string { return format(*at(of)) },
		sign: func(of *T) int {
			if *at(of) == *new(V) {
				return 0
			}
			return 1
		},
	}
}

func number[T any](name, summary string, least, most int, at func(*T) *int) term[T] {
	parse := func(text string) (int, error) {
		if parser.Fold(text) == rounds.None {
			return 0, nil
		}
		return parser.Int(text, least, most)
	}
	t := value(name, summary, parse, strconv.Itoa, at)
	t.sign = func(of *T) int { return cmp.Compare(*at(of), 0) }
	if least < 0 {
		t.shown = func(of *T) string { return fmt.Sprintf("%+d", *at(of)) }
	}
	return t
}

// count is a number from 1, of which 0 is none.
func count[T any](name, summary string, most int, at func(*T) *int) term[T] {
	parse := func(text string) (int, error) {
		if parser.Fold(text) == rounds.None {
			return 0, nil
		}
		return parser.Int(text, 0, most)
	}
	return value(name, summary, parse, formatCount, at)
}

func share[T any](name, summary string, at func(*T) *int) term[T] {
	return value(name, summary, func(text string) (int, error) { return parseShare(name, text) }, formatShare, at)
}

func effectName[T any](name, summary string, at func(*T) *string) term[T] {
	parse := func(text string) (string, error) {
		if parser.Fold(text) == rounds.None {
			return "", nil
		}
		return text, rounds.CheckSpelling(strings.ReplaceAll(text, ",", ""))
	}
	return value(name, summary, parse, func(text string) string { return text }, at)
}

func flag[T any](name, summary string, at func(*T) *bool) term[T] {
	t := value(name, summary, parser.Flag, func(bool) string { return "" }, at)
	t.complete = func(f rounds.Field, of func(rounds.Record) *T) *rounds.Field {
		return rounds.FlagField(f, func(r rounds.Record) *bool { return at(of(r)) })
	}
	return t
}

func types[T any](name, summary string, at func(*T) *Types) term[T] {
	return value(name, summary, parseTypes, func(list Types) string { return string(list) }, at)
}

func amount[T any](name, summary string, at func(*T) *rounds.Dice) term[T] {
	t := value(name, summary, nil, func(d rounds.Dice) string { return string(d) }, at)
	t.complete = func(f rounds.Field, of func(rounds.Record) *T) *rounds.Field {
		return rounds.DiceField(f, func(r rounds.Record) *rounds.Dice { return at(of(r)) }, func(r rounds.Record) rounds.Dice { return *at(of(r)) })
	}
	return t
}

// health is an amount that may also be a share of full health.
func health[T any](name, summary string, at func(*T) *rounds.Dice) term[T] {
	return amount(name, summary, at).setBy(func(of *T, a parser.Assignment, asDice func() error) error {
		switch {
		case a.Sign != 0 && (isShare(a.Value) || isShare(string(*at(of)))):
			return errors.New("a share can only be set")
		case !isShare(a.Value):
			return asDice()
		}
		percent, err := parseShare(name, a.Value)
		if err == nil {
			*at(of) = rounds.Dice(formatShare(percent))
		}
		return err
	})
}

// lastingDice is an amount that an effect can hold: short, and not below 0.
func lastingDice[T any](name, summary string, at func(*T) *rounds.Dice) term[T] {
	return amount(name, summary, at).setBy(func(of *T, _ parser.Assignment, unchecked func() error) error {
		err := unchecked()
		switch dice := at(of); {
		case err != nil:
		case len(*dice) > maxDiceBytes:
			err = fmt.Errorf("its dice may take %d letters at most", maxDiceBytes)
		case signOf(*dice) < 0:
			err = fmt.Errorf("%s is below 0", *dice)
		case *dice == "0":
			*dice = ""
		}
		return err
	})
}

// npc is a value that names a sheet.
func npc[T any](name, summary string, at func(*T) *rounds.ID) term[T] {
	t := value(name, summary, nil, func(rounds.ID) string { return "" }, at)
	t.complete = func(f rounds.Field, of func(rounds.Record) *T) *rounds.Field {
		f.Get = func(table *rounds.Table, r rounds.Record) string {
			if id := *at(of(r)); id != 0 && !table.Sheet(id).Head().Deleted {
				if table.Sheet(id).Head().Secret && !table.Secrets {
					return rounds.Withheld(r)
				}
				return table.Sheet(id).Head().Name
			}
			return rounds.None
		}
		f.Set = func(table *rounds.Table, r rounds.Record, a parser.Assignment) error {
			if parser.Fold(a.Value) == rounds.None {
				*at(of(r)) = 0
				return nil
			}
			found, err := rounds.FindOne[rounds.Record](table, a.Value, "npc")
			if err == nil {
				*at(of(r)) = found.Head().ID
			} else if !table.Any("npc") {
				err = rounds.Refusef("There is no npc to summon. Make one first, as in !new npc %s hp=10", rounds.Typed(a.Value))
			}
			return err
		}
		return &f
	}
	return t
}

func fieldsOf[T any](terms []term[T], at func(rounds.Record) *T) []*rounds.Field {
	fields := make([]*rounds.Field, len(terms))
	for i, t := range terms {
		t.Unset = func(r rounds.Record) bool { return t.sign(at(r)) == 0 }
		fields[i] = t.complete(t.Field, at)
	}
	return fields
}

func wordsOf[T any](terms []term[T], of *T) []string {
	var words []string
	for i := range terms {
		if t := &terms[i]; t.sign(of) != 0 {
			words = append(words, strings.TrimSpace(t.Name+" "+t.shown(of)))
		}
	}
	return words
}

// signOf returns the sign of the mean of some dice. Dice that are hard to work out count as positive.
func signOf(d rounds.Dice) int {
	if strings.Contains(string(d), "d") && !strings.Contains(string(d), "-") {
		return 1
	}
	if n, err := strconv.Atoi(cmp.Or(string(d), "0")); err == nil {
		return cmp.Compare(n, 0)
	}
	if strings.Contains(string(d), "-") {
		if mean, plain := d.Expr().PlainMean(); plain && d[0] == '-' || mean < 0 {
			return cmp.Compare(mean, 0)
		}
	}
	return 1
}
