package arena

import (
	"cmp"
	"rollbot/internal/budget"
	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
	"slices"
	"strings"
)

const maxConditions = 100

const conditionKept rounds.EventKind = "condition"

// Condition is an effect that a table keeps by name, for a CM's //effect and for powers to apply.
type Condition struct {
	Name string       `json:"name"`
	Does powers.Power `json:"does,omitzero"`
}

type keptConditions struct {
	All []Condition `json:"all,omitempty"`
}

func conditionsOf(t *rounds.Table) *keptConditions {
	return rounds.State[keptConditions](t, "conditions")
}

func (k *keptConditions) index(name string) int {
	name = parser.Fold(name)
	return slices.IndexFunc(k.All, func(c Condition) bool { return parser.Fold(c.Name) == name })
}

// ConditionCalled returns one of the table's, in any letter case.
func ConditionCalled(t *rounds.Table, name string) (found Condition, ok bool) {
	kept := conditionsOf(t)
	t.Budget.Spend(budget.Look * budget.Work(len(kept.All)))
	if at := kept.index(name); at >= 0 {
		return kept.All[at], true
	}
	return found, false
}

// Words give the condition with its terms.
func (c Condition) Words(t *rounds.Table) string {
	return c.Name + Bracketed(c.Does.Describe(t))
}

var conditionsCommand = &rounds.Command{
	Name: "conditions", Lookup: true,
	Summary:  "Lists the conditions that this table keeps.",
	Examples: []string{"conditions"},
	Run: func(c *rounds.Call) error {
		const mostInFull = 8
		all := conditionsOf(c.Table).All
		switch {
		case len(all) == 0:
			c.Sayf("This table keeps no condition. A CM adds one, as in !condition Burning burn=1d4 rounds=3")
		case len(all) > mostInFull:
			c.Sayf("Conditions: %s.", rounds.List(lists.Map(all, func(kept Condition) string { return kept.Name })))
		default:
			c.Sayf("Conditions: %s.", strings.Join(lists.Map(all, func(kept Condition) string { return kept.Words(c.Table) }), "; "))
		}
		return nil
	},
}

func (a *Arena) conditionCommand() *rounds.Command {
	fields := a.effectFields()
	return &rounds.Command{
		Name: "condition", Args: []*rounds.Arg{effectArg, termsArg}, CMOnly: true,
		Summary:  "Keeps an effect by name, in place of any of that name, for !effect and a power's applies. off forgets it.",
		Examples: []string{"condition Burning burn=1d4 rounds=3", "condition Burning off"},
		Run: func(c *rounds.Call) error {
			name, values := spellEffect(c, fields)
			if kept, ok := ConditionCalled(c.Table, name); ok && values == nil {
				c.Sayf("%s. Give terms to change it, or off to forget it.", kept.Words(c.Table))
				return nil
			}
			return a.KeepCondition(c.Table, contract.Condition{Name: name, Values: values})
		},
	}
}

// KeepCondition implements contract.Engine.
func (a *Arena) KeepCondition(t *rounds.Table, given contract.Condition) error {
	typed := &typedEffect{}
	if err := cmp.Or(rounds.CheckSpelling(given.Name), typed.read(t, a.effectFields(), given.Values)); err != nil {
		return err
	}
	kept, made := conditionsOf(t), Condition{given.Name, typed.power}
	event, at := rounds.Event{Kind: conditionKept, What: given.Name}, kept.index(given.Name)
	switch {
	case typed.lifted && at < 0:
		return rounds.Refusef("This table keeps no condition %s. !conditions lists them.", parser.Quote(given.Name))
	case typed.lifted:
		t.Narrate(event, "The condition %s is forgotten.", kept.All[at].Name)
		kept.All = slices.Delete(kept.All, at, at+1)
		return nil
	case at >= 0 && kept.All[at] == made:
		t.Sayf("The condition %s stays as it is.", made.Name)
		return nil
	case at >= 0:
		kept.All[at] = made
	case len(kept.All) >= maxConditions:
		return rounds.Refusef("A table keeps at most %d conditions. !condition NAME off forgets one.", maxConditions)
	default:
		kept.All = append(kept.All, made)
	}
	t.Narrate(event, "This table now has the condition %s.", made.Words(t))
	if !made.Does.Lasts() {
		t.Sayf("It is only a tag. For a rule, add a term such as hit=-2.")
	}
	return nil
}

// Conditions implements contract.Engine.
func (a *Arena) Conditions(t *rounds.Table) []contract.Condition {
	fields := Without(a.effectFields(), liftKey)
	return lists.Map(conditionsOf(t).All, func(kept Condition) contract.Condition {
		row, sheet := contract.Condition{Name: kept.Name}, &typedEffect{power: kept.Does}
		for _, field := range fields {
			if !field.Unset(sheet) {
				row.Values = append(row.Values, parser.Assignment{Key: field.Name, Value: field.Get(t, sheet)})
			}
		}
		return row
	})
}
