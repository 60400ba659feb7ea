package tiered

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rollbot/rounds"
)

// sum is a total that shows where each part came from, as in
// "d20 6 + tier 3+4 + Fang 2 = 15".
type sum struct {
	terms []term
	total int
}

type term struct {
	source string
	roll   rounds.Roll
}

func (s *sum) add(source string, roll rounds.Roll) {
	s.terms = append(s.terms, term{source, roll})
	s.total += roll.Value()
}

func (s *sum) addNumber(source string, n int) {
	if n != 0 {
		s.add(source, rounds.Roll{Dice: strconv.Itoa(n), Working: strconv.Itoa(n), Total: int64(n)})
	}
}

// addAmount rolls a number or dice from an item's sheet.
func (s *sum) addAmount(t *rounds.Table, by character, purpose string, it *item, amount rounds.Dice) {
	if amount != "" && amount != "0" {
		s.add(it.Name, t.Roll(by, purpose, amount.Expr()))
	}
}

// joined gives the terms with their signs, each as part returns it.
func (s *sum) joined(space string, part func(term) (source, amount string)) string {
	var text strings.Builder
	for i, term := range s.terms {
		source, amount := part(term)
		if n, err := strconv.Atoi(amount); i > 0 && err == nil && n < 0 {
			text.WriteString(space + "-" + space)
			amount = amount[1:]
		} else if i > 0 {
			text.WriteString(space + "+" + space)
		}
		text.WriteString(source + amount)
	}
	return text.String()
}

func (s *sum) roll() rounds.Roll {
	return s.share(1, s.total)
}

// share returns the sum divided by n, for which the rules give result.
func (s *sum) share(n, result int) rounds.Roll {
	dice := s.joined("", func(t term) (string, string) { return "", t.roll.Dice })
	working := s.joined(" ", func(t term) (string, string) {
		faces, _, _ := strings.Cut(strings.TrimSuffix(t.roll.Working, " (forced)"), " = ")
		return t.source + " ", faces
	})
	if n > 1 {
		dice, working = fmt.Sprintf("(%s)/%d", dice, n), fmt.Sprintf("(%s) / %d", working, n)
	}
	if result != s.total/n {
		working += ", but at least " + strconv.Itoa(result)
	} else {
		working += " = " + strconv.Itoa(result)
	}
	forced := slices.ContainsFunc(s.terms, func(t term) bool { return t.roll.Forced })
	if forced {
		working += " (forced)"
	}
	return rounds.Roll{Dice: dice, Working: working, Total: int64(result), Forced: forced}
}

// rollCheck rolls what attacks and other actions share, and returns the tier
// dice as well, which an attack uses twice.
func rollCheck(t *rounds.Table, ch character, purpose string) (check *sum, tier rounds.Roll) {
	check = &sum{}
	check.add("d20", t.Roll(ch, purpose, rounds.Pool(1, d20)))
	tier = t.Roll(ch, "tier", diceOf(t, ch))
	check.add("tier", tier)
	check.addNumber("exhaustion", -ch.traits().Exhaustion)
	return check, tier
}
