package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/internal/journal"
	"rollbot/internal/lists"
	"rollbot/internal/people"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var ruleArg = &rounds.Arg{Name: "NAME [VALUE]", Form: rounds.Text, Optional: true}

var settingCommands = []*Command{{
	Name: "rule", Aliases: []string{"rules"}, Args: []*rounds.Arg{ruleArg},
	Summary:     "Says how the game is played and lists the house rules, or explains one. A CM sets one with a value, or with default.",
	Examples:    []string{"rule remind_after 5m", "rule roll", "rule"},
	RefusedInAs: true, Controls: ruleControls,
	Uses: []Use{
		{When: givesRuleAValue, Right: onlyCMMay("change a house rule"), Reach: table.Arrangement, Run: setRule},
		{Reach: table.Lookup, Run: showRules},
	},
}, gameCommand}

// TableRules returns the house rules that hold whatever the game.
func TableRules() []*rounds.Rule {
	return append(slices.Clone(rounds.CommonRules), inlineRolls.Rule, scoreRule.Rule, rounds.SheetsRule.Rule, people.SeatsRule.Rule)
}

// Rules returns every house rule that a table with these games can have.
func Rules(games []*rounds.Game) []*rounds.Rule {
	rules := TableRules()
	for _, game := range games {
		for _, rule := range game.Rules {
			rules = lists.AppendNew(rules, rule)
		}
	}
	return rules
}

// cutRule splits "NAME VALUE", "NAME = VALUE" or "NAME to VALUE".
func cutRule(text string) (name, value string) {
	end := strings.IndexAny(text+" ", " =")
	return text[:end], parser.Unquote(strings.TrimPrefix(strings.TrimLeft(text[end:], " ="), "to "))
}

func givesRuleAValue(_ *Context, args string) bool {
	_, value := cutRule(args)
	return value != ""
}

func showRules(c *Context) error {
	if c.Has(ruleArg) {
		name, _ := cutRule(c.Text(ruleArg))
		rule, err := findRule(c, name)
		if err == nil {
			c.Sayf("%s = %s. %s", rule.Name, c.RuleValue(rule), speech.Own(rule.Summary))
		}
		return err
	}
	howToPlay := cmp.Or(definitionOf(c.Game, contract.PlayTopic).Meaning, c.Game.Start)
	c.Sayf("%s: %s %s", rounds.Bold(c.Game.Name), c.Game.Summary, speech.Own(howToPlay))
	var values []string
	for _, rule := range append(TableRules(), c.Game.Rules...) {
		values = append(values, rule.Name+" "+c.RuleValue(rule))
	}
	c.Sayf("House rules: %s. !rule NAME explains one.", strings.Join(values, "; "))
	if defines(c.Game, "combat") {
		c.Sayf("!help combat says how a fight goes.")
	}
	return nil
}

func findRule(c *Context, typed string) (*rounds.Rule, error) {
	rules := Rules(c.Settings.Games())
	names := lists.Map(rules, func(rule *rounds.Rule) string { return rule.Name })
	if i := slices.Index(names, strings.ReplaceAll(parser.Fold(typed), "-", "_")); i >= 0 {
		return rules[i], nil
	}
	if nearest, typos := parser.Nearest(typed, names); typos <= 2 {
		return nil, rounds.Refusef("There is no house rule %s. Did you mean %s?", parser.Quote(typed), nearest)
	}
	return nil, rounds.Refusef("There is no house rule %s. !rule lists them.", parser.Quote(typed))
}

func setRule(c *Context) error {
	name, value := cutRule(c.Text(ruleArg))
	rule, err := findRule(c, name)
	if err != nil {
		return err
	}
	var normal string
	if parser.Fold(value) != "default" {
		if normal, err = rule.Normalize(value); err != nil {
			return fmt.Errorf("bad %s: %w", rule.Name, err)
		}
	}
	old := c.RuleValue(rule)
	c.Settings.Change(func(s *table.Stored) {
		if s.Rules == nil {
			s.Rules = map[string]string{}
		}
		s.Rules[rule.Name] = normal
		if normal == "" {
			delete(s.Rules, rule.Name)
		}
	})
	if err := c.engine().CheckRule(c.Table, rule); err != nil {
		return err
	}
	c.Emit(rounds.Event{Kind: journal.RuleSet, What: rule.Name, Old: old, New: c.RuleValue(rule)})
	c.Sayf("%s sets the house rule %s: %s → %s.", c.Who(), rule.Name, old, c.RuleValue(rule))
	if !c.Settings.IsOn(people.SeatsRule) {
		endAllPasses(c)
	}
	c.Budget.Finalize() // A full table must still be able to change its rules.
	// The rule may bear on any game's sheets and deadlines.
	return c.Action.EachGame(SettleSheets)
}

// SettleSheets brings a game's sheets within house rules that have changed.
func SettleSheets(t *rounds.Table) error {
	for _, kind := range t.Game.Kinds {
		if kind.Settle == nil {
			continue
		}
		for _, record := range t.All(kind.Name) {
			if err := kind.Settle(t, record, rounds.Edit{}); err != nil {
				return err
			}
		}
	}
	return nil
}
