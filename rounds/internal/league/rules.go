package league

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	leagueRule = rounds.FlagSetting(rounds.Rule{
		Name: "league", Default: "off",
		Summary: "Whether a fight's end tells the new records, challenges are locked, and only a CM deletes a character that has a record.",
	})
	rankedPerDay = rounds.IntSetting(rounds.Rule{
		Name: "ranked_per_day", Default: "3",
		Summary: "How many fights between the same two people are ranked in 24 hours.",
	}, 0, 1000)
	matchWithin = rounds.DurationSetting(rounds.Rule{
		Name: "match_within", Default: "off",
		Summary: "How long a tournament's match has to begin. It then goes to whoever challenged first, or else to the higher seed.",
	})
	rewards = map[rounds.Outcome]rounds.Setting[[]parser.Assignment]{
		rounds.Won: rewardRule("win"), contract.Lost: rewardRule("loss"), rounds.Draw: rewardRule("draw"),
	}

	// HouseRules are the league's.
	HouseRules = []*rounds.Rule{
		leagueRule.Rule, rankedPerDay.Rule, rewards[rounds.Won].Rule, rewards[contract.Lost].Rule, rewards[rounds.Draw].Rule,
		matchWithin.Rule,
	}
)

// IsOn reports whether the table lives by its standings.
func IsOn(t *rounds.Table) bool {
	return leagueRule.In(t)
}

func rewardRule(outcome string) rounds.Setting[[]parser.Assignment] {
	summary := "What a ranked " + outcome + " does to this table's own number fields, such as xp+=10."
	return rounds.NewSetting(rounds.Rule{Name: "on_" + outcome, Default: "off", Summary: summary}, parseRewards, formatRewards)
}

func parseRewards(text string) ([]parser.Assignment, error) {
	const most = 10
	if on, err := parser.Flag(text); err == nil && !on || parser.Fold(text) == rounds.None {
		return nil, nil
	}
	changes, err := parser.Assignments(text)
	if err != nil || len(changes) > most {
		return nil, fmt.Errorf("give up to %d changes, such as xp+=10 gold-=5", most)
	}
	for i, change := range changes {
		amount, err := parser.Int(strings.TrimRight(change.Value, ",; "), -rounds.MaxAmount, rounds.MaxAmount)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", change.Key, err)
		}
		if change.Sign == 0 && strings.ContainsAny(change.Value, "+-−") {
			return nil, fmt.Errorf("to add to %s or take from it, write %[1]s+=10 or %[1]s-=10", change.Key)
		}
		changes[i].Value = strconv.Itoa(amount)
	}
	return changes, nil
}

func formatRewards(changes []parser.Assignment) string {
	signs := map[int]string{1: "+=", 0: "=", -1: "-="}
	words := lists.Map(changes, func(change parser.Assignment) string { return change.Key + signs[change.Sign] + change.Value })
	return cmp.Or(strings.Join(words, " "), "off")
}

// ownNumber returns one of the table's own number fields of a character, or nil.
func ownNumber(t *rounds.Table, name string) *rounds.Field {
	kind := t.Game.Kind(character)
	isIt := func(own rounds.OwnField) bool { return own.Kind == character && own.Name == name && own.Number }
	// A table's own system declares its numbers in its file.
	isDeclared := kind.MoreFields != nil && slices.ContainsFunc(kind.MoreFields(t), func(f *rounds.Field) bool { return f.Name == name })
	if !slices.ContainsFunc(t.Schema().Fields, isIt) && !isDeclared {
		return nil
	}
	field, _ := t.Field(kind, name) // It has just been found.
	return field
}

// CheckRule refuses a reward that no character could be given.
func CheckRule(t *rounds.Table, rule *rounds.Rule) error {
	for _, setting := range rewards {
		for _, change := range setting.In(t) {
			if setting.Rule == rule && ownNumber(t, change.Key) == nil {
				return rounds.Refusef("%s changes only this table's own number fields, and %s is none. One is made with !field add char NAME number cm",
					rule.Name, parser.Quote(change.Key))
			}
		}
	}
	return nil
}

// reward is how much a result changed a field.
type reward struct {
	Field  string `json:"field"`
	Amount int    `json:"amount"`
}

// pay makes a change, and returns what that came to. It goes past approval, and leaves a field that has gone.
func pay(t *rounds.Table, id rounds.ID, change parser.Assignment) reward {
	field, sheet := ownNumber(t, change.Key), t.Sheet(id)
	if field == nil {
		return reward{}
	}
	value := func() float64 {
		number, _ := strconv.ParseFloat(field.Get(t, sheet), 64) // One that holds dice does not change.
		return number
	}
	before := value()
	_ = field.Set(t, sheet, change) // At its limit it stays as it is.
	return reward{change.Key, int(math.Round(value() - before))}
}
