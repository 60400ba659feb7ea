package powers

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"rollbot/parser"
	"rollbot/rounds"
)

const (
	maxBonus  = 1000
	maxRounds = 1000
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

// lastingDice is an amount that an effect can hold.
func lastingDice(name, summary string, at func(*Terms) *rounds.Dice) term[Terms] {
	t := amount(name, summary, at)
	unchecked := t.complete
	t.complete = func(f rounds.Field, of func(rounds.Record) *Terms) *rounds.Field {
		field := unchecked(f, of)
		set := field.Set
		field.Set = func(table *rounds.Table, r rounds.Record, a parser.Assignment) error {
			err := set(table, r, a)
			switch dice := at(of(r)); {
			case err != nil:
			case len(*dice) > maxDiceBytes:
				err = fmt.Errorf("its dice may take %d letters at most", maxDiceBytes)
			case signOf(*dice) < 0:
				err = fmt.Errorf("%s is below 0", *dice)
			case *dice == "0":
				*dice = ""
			}
			return err
		}
		return field
	}
	return t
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

// Types are types of damage, as a field shows them.
type Types string

const typeSeparator = ", "

// everyType stands for all damage, with a type or without.
const everyType = "all"

// Has reports whether a type is among them. Damage with no type is only among "all".
func (list Types) Has(kind string) bool {
	return list != "" && slices.ContainsFunc(strings.Split(string(list), typeSeparator), func(listed string) bool {
		return listed == kind || listed == everyType
	})
}

// isCommonType holds for words that are types by themselves, so that "fire ice" needs no comma.
func isCommonType(word string) bool {
	return slices.Contains(strings.Fields(`acid air arcane blunt bludgeoning chaos cold crushing dark darkness death earth electric
		electricity energy fire force frost heat holy ice light lightning magic mental metal nature necrotic physical piercing poison
		psychic radiant shadow shock silver slashing sonic sound stone thunder unholy void water wind`), parser.Fold(word))
}

// parseTypes refuses a phrase, since "nonmagical slashing" as two types would stop all slashing.
func parseTypes(text string) (Types, error) {
	var list []string
	var previous string
	for _, typed := range parser.Words(strings.NewReplacer("/", ",", "+", ",", ";", ",").Replace(text)) {
		if typed.AfterComma || strings.EqualFold(typed.Text, "and") || isCommonType(previous) && isCommonType(typed.Text) {
			previous = ""
		}
		if typed.IsFiller() && previous == "" {
			continue
		}
		word, err := ParseWord(typed.Text)
		switch {
		case previous != "":
			return "", fmt.Errorf("%s is a phrase; write one type as one word, with hyphens, and put commas between several",
				parser.Quote(previous+" "+typed.Text))
		case err != nil:
			return "", err
		case word != "" && !slices.Contains(list, word):
			list = append(list, word)
		}
		if len(list) > maxTypes {
			return "", fmt.Errorf("it takes %d types at most", maxTypes)
		}
		previous = typed.Text
	}
	return Types(strings.Join(list, typeSeparator)), nil
}

// ParseWord reads one word, such as a type, and folds it. "none" gives the empty one.
func ParseWord(text string) (string, error) {
	word := parser.Fold(text)
	stray := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune("-_'", r)
	}
	switch {
	case word == rounds.None:
		return "", nil
	case strings.ContainsFunc(word, stray) || !strings.ContainsFunc(word, unicode.IsLetter):
		return "", fmt.Errorf("%s is not one word", parser.Quote(text))
	case len([]rune(word)) > maxWordLetters:
		return "", fmt.Errorf("%s has more than %d letters", parser.Quote(text), maxWordLetters)
	}
	return word, nil
}

// Length is a number of rounds. Zero stands for the usual one round.
type Length int

// WholeFight is the Length of an effect that does not run down.
const WholeFight Length = -1

func parseLength(text string) (Length, error) {
	if parser.Fold(text) == "fight" {
		return WholeFight, nil
	}
	n, err := parser.Int(text, 1, maxRounds)
	if err != nil {
		return 0, fmt.Errorf("%s is not fight or a number from 1 to %d", parser.Quote(text), maxRounds)
	}
	return Length(n), nil
}

func (l Length) String() string {
	if l == WholeFight {
		return "fight"
	}
	return strconv.Itoa(max(1, int(l)))
}

func parseUses(text string) (int, error) {
	if parser.Fold(text) == rounds.None {
		return 0, nil
	}
	n, err := parser.Int(text, 1, maxRounds)
	if err != nil {
		return 0, fmt.Errorf("%w; none lifts the limit", err)
	}
	return n, nil
}

func formatCount(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func parseShare(text string) (int, error) {
	if parser.Fold(text) == rounds.None {
		return 0, nil
	}
	// A bare 10 could as well mean 10 hp.
	digits, marked := strings.CutSuffix(text, "%")
	n, err := parser.Int(strings.TrimSpace(digits), 1, 100)
	if err != nil || !marked {
		return 0, errors.New("give a share of full health from 1% to 100%, as in below=50%")
	}
	return n, nil
}

func formatShare(percent int) string {
	if percent == 0 {
		return ""
	}
	return strconv.Itoa(percent) + "%"
}
