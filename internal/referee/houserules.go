package referee

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/parser"
	"rollbot/rounds"
)

func tableRules() []*rounds.Rule {
	return append(slices.Clone(rounds.CommonRules), inlineRolls.Rule, scoreRule.Rule, sheetsLocked.Rule)
}

// Rules returns every house rule that a table with these games can have.
func Rules(games []*rounds.Game) []*rounds.Rule {
	rules := tableRules()
	for _, game := range games {
		for _, rule := range game.Rules {
			if !slices.Contains(rules, rule) {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

// RuleValue implements rounds.Host.
func (a *action) RuleValue(rule *rounds.Rule) string {
	return cmp.Or(a.settings.Rules[rule.Name], a.options.Rules[rule.Name], rule.Default)
}

func (a *action) rule(c *rounds.Call) error {
	a.effect = looksUp
	if !c.Has(ruleArg) {
		var values []string
		for _, rule := range append(tableRules(), a.game.Rules...) {
			values = append(values, rule.Name+" "+a.RuleValue(rule))
		}
		c.Sayf("House rules: %s. !rule NAME explains one.", strings.Join(values, "; "))
		return nil
	}

	text := c.Text(ruleArg)
	end := strings.IndexAny(text+" ", " =")
	rule, err := a.findRule(text[:end])
	if err != nil {
		return err
	}
	value := parser.Unquote(strings.TrimPrefix(strings.TrimLeft(text[end:], " ="), "to "))
	if value == "" {
		c.Sayf("%s = %s. %s", rule.Name, a.RuleValue(rule), rule.Summary)
		return nil
	}
	if err := override(c, "change a house rule"); err != nil {
		return err
	}
	return a.setRule(c, rule, value)
}

func (a *action) findRule(typed string) (*rounds.Rule, error) {
	names := make([]string, len(a.rules))
	for i, rule := range a.rules {
		if names[i] = rule.Name; rule.Name == strings.ReplaceAll(parser.Fold(typed), "-", "_") {
			return rule, nil
		}
	}
	if nearest, typos := parser.Nearest(typed, names); typos <= 2 {
		return nil, rounds.Refusef("There is no house rule %s. Did you mean %s?", parser.Quote(typed), nearest)
	}
	return nil, rounds.Refusef("There is no house rule %s. !rule lists them.", parser.Quote(typed))
}

func (a *action) setRule(c *rounds.Call, rule *rounds.Rule, value string) error {
	old := a.RuleValue(rule)
	if parser.Fold(value) == "default" {
		delete(a.settings.Rules, rule.Name)
	} else {
		normal, err := rule.Normalize(value)
		if err != nil {
			return fmt.Errorf("bad %s: %w", rule.Name, err)
		}
		if a.settings.Rules == nil {
			a.settings.Rules = map[string]string{}
		}
		a.settings.Rules[rule.Name] = normal
	}
	a.effect = arranges
	a.budget.Finalize() // A full table must still be able to change its rules.
	a.saveSettings()
	c.Emit(rounds.Event{Kind: ruleSet, What: rule.Name, Old: old, New: a.RuleValue(rule)})
	c.Sayf("%s sets the house rule %s: %s → %s.", c.Who(), rule.Name, old, a.RuleValue(rule))

	// The rule may bear on any game's sheets and deadlines.
	if err := a.settleSheets(); err != nil {
		return err
	}
	for _, game := range a.options.Games {
		if game == a.game {
			continue
		}
		other := *a
		other.open(game)
		if err := other.settleSheets(); err != nil {
			return err
		}
		other.schedule()
	}
	return nil
}

func (a *action) settleSheets() error {
	for _, kind := range a.game.Kinds {
		if kind.Settle == nil {
			continue
		}
		for _, record := range a.table.All(kind.Name) {
			if err := kind.Settle(a.table, record, rounds.Edit{}); err != nil {
				return err
			}
		}
	}
	return a.table.Save()
}
