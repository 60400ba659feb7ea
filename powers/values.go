package powers

import (
	"fmt"
	"rollbot/parser"
	"rollbot/rounds"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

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

// isShare tells 50% from the dice 1d%.
func isShare(text string) bool {
	return strings.HasSuffix(text, "%") && !strings.ContainsAny(text, "dD")
}

func parseShare(name, text string) (int, error) {
	if parser.Fold(text) == rounds.None {
		return 0, nil
	}
	// A bare 10 could as well mean 10 hp.
	digits, marked := strings.CutSuffix(text, "%")
	n, err := parser.Int(strings.TrimSpace(digits), 1, 100)
	if err != nil || !marked {
		return 0, fmt.Errorf("give a share from 1%% to 100%%, as in %s=50%%, or none", name)
	}
	return n, nil
}

func formatShare(percent int) string {
	if percent == 0 {
		return ""
	}
	return strconv.Itoa(percent) + "%"
}

// upkeep is what keeps an effect up. It may be Needed and cost nothing.
type upkeep struct {
	Needed  bool `json:"needed"`
	Stamina int  `json:"stamina,omitempty"`
}

func parseUpkeep(text string) (upkeep, error) {
	if parser.Fold(text) == rounds.None {
		return upkeep{}, nil
	}
	n, err := parser.Int(text, 0, rounds.MaxAmount)
	return upkeep{true, n}, err
}

func (u upkeep) String() string {
	if !u.Needed {
		return ""
	}
	return strconv.Itoa(u.Stamina)
}
