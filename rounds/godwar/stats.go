package godwar

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"rollbot/parser"
	"rollbot/rounds"
)

const maxStats = 20

var (
	statNames = rounds.NewSetting(rounds.Rule{
		Name: "stats", Default: "combat, moxie, mysticism, scholasticism, charisma, wit, tinkering",
		Summary: "The statistics of gods and Einherjar, in the order that a die counts them.",
	}, func(text string) ([]string, error) {
		names, err := parseStatNames(text)
		if err == nil && names == nil {
			err = errors.New("there must be at least one")
		}
		return names, err
	}, formatStatNames)

	ignoredStats = rounds.NewSetting(rounds.Rule{
		Name: "ignored_stats", Default: "tinkering",
		Summary: "The statistics that play no part in wars or skirmishes, or none.",
	}, parseStatNames, formatStatNames)
)

var (
	statName = regexp.MustCompile(`^\pL[\pL\d_]*$`)
	// otherKeys mean something else in //new and //set.
	otherKeys = []string{"name", "for", "count", "player", "hidden", "disgraced", "valkyrie", rounds.None}
)

func parseStatNames(text string) ([]string, error) {
	text = parser.Fold(text)
	if text == rounds.None || text == "off" {
		return nil, nil
	}
	var names []string
	for name := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		switch {
		case name == "and":
			continue
		case !statName.MatchString(name) || utf8.RuneCountInString(name) > 24 || slices.Contains(otherKeys, name):
			return nil, fmt.Errorf("%s cannot be the name of a statistic", parser.Quote(name))
		case slices.Contains(names, name):
			return nil, fmt.Errorf("%s is listed twice", parser.Quote(name))
		case len(names) == maxStats:
			return nil, fmt.Errorf("there are at most %d", maxStats)
		}
		names = append(names, name)
	}
	return names, nil
}

func formatStatNames(names []string) string {
	return cmp.Or(rounds.List(names), rounds.None)
}

// stats holds the values that are not 0, by name. One that leaves the house
// rule keeps its value, in case it comes back.
type stats map[string]int

func (s *stats) set(name string, value int) {
	if *s == nil {
		*s = stats{}
	}
	(*s)[name] = value
	if value == 0 {
		delete(*s, name)
	}
}

// statFields returns the MoreFields of a kind whose sheets have stats.
func statFields[R rounds.Record](of func(R) *stats) func(*rounds.Table) []*rounds.Field {
	return func(t *rounds.Table) []*rounds.Field {
		var fields []*rounds.Field
		for _, name := range statNames.In(t) {
			fields = append(fields, &rounds.Field{
				Name: name, Summary: "A statistic, on which a skirmish or a war may turn. A god's is a modifier.", Default: "0", Earned: true, Quiet: true,
				Get: func(_ *rounds.Table, r rounds.Record) string { return strconv.Itoa((*of(r.(R)))[name]) },
				Set: func(t *rounds.Table, r rounds.Record, a parser.Assignment) error {
					// A map's value has no address, so the field edits a copy.
					value := (*of(r.(R)))[name]
					err := rounds.IntField(rounds.Field{}, -rounds.MaxAmount, rounds.MaxAmount, func(R) *int { return &value }).Set(t, r, a)
					of(r.(R)).set(name, value)
					return err
				},
			})
		}
		return fields
	}
}

// challengeable returns the statistics that a die chooses among, or refuses.
func challengeable(t *rounds.Table) ([]string, error) {
	names := slices.DeleteFunc(slices.Clone(statNames.In(t)), func(name string) bool { return slices.Contains(ignoredStats.In(t), name) })
	if len(names) == 0 {
		return nil, rounds.Refusef("Every statistic is ignored. A CM can change that with !rule ignored_stats none")
	}
	return names, nil
}

// challenge rolls for the statistic that decides a war or a skirmish.
func challenge(t *rounds.Table, by rounds.Record, purpose string) (string, rounds.Roll, error) {
	names, err := challengeable(t)
	if err != nil {
		return "", rounds.Roll{}, err
	}
	roll := t.Roll(by, purpose, rounds.Pool(1, len(names)))
	return names[roll.Value()-1], roll, nil
}
