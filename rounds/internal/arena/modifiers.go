package arena

import (
	"fmt"
	"maps"
	"slices"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
)

// RollKind is a kind of roll that a CM can modify.
type RollKind string

// The kinds. Each game has some of them.
const (
	Hit        RollKind = "hit"
	Dodge      RollKind = "dodge"
	Counter    RollKind = "counter"
	AC         RollKind = "ac"
	Initiative RollKind = "initiative"
)

// of returns what some terms add to the roll.
func (kind RollKind) of(t *powers.Terms) int {
	switch kind {
	case Hit:
		return t.Hit
	case Dodge:
		return t.Dodge
	case Counter:
		return t.Counter
	case AC:
		return t.AC
	case Initiative:
		return t.Initiative
	}
	return 0
}

// Bonuses are what is added to each kind of roll.
type Bonuses map[RollKind]int

func (b Bonuses) String() string {
	word := func(kind RollKind) string { return fmt.Sprintf("%s %+d", kind, b[kind]) }
	return rounds.List(lists.Map(slices.Sorted(maps.Keys(b)), word))
}

const maxBonus = 1000

const modified rounds.EventKind = "modified"

// Bonus returns what would be added to a fighter's next roll of a kind: its modifier,
// and the terms on the bodies that make the roll.
func (f *Fight) Bonus(c Combatant, kind RollKind, bodies ...Body) int {
	bonus := c.Core().Mods[kind] + lists.Sum(bodies, func(b Body) int { return b.OwnTerms(f.Table).Sum(kind.of) })
	if e := f.Entrant(c.Head().ID); e != nil {
		for i := range e.Effects {
			if on := e.Effects[i].On; on == 0 || slices.ContainsFunc(bodies, func(b Body) bool { return b.Head().ID == on }) {
				bonus += kind.of(&e.Effects[i].Terms)
			}
		}
	}
	return bonus
}

// SpendBonus returns the Bonus for a roll that is being made.
func (f *Fight) SpendBonus(c Combatant, kind RollKind, bodies ...Body) int {
	bonus := f.Bonus(c, kind, bodies...)
	delete(c.Core().Mods, kind)
	return bonus
}

var (
	modifiedArg = &rounds.Arg{Name: "NAME", Wild: true, Noun: "character"}
	bonusesArg  = &rounds.Arg{Name: "ROLL=N…", Form: rounds.Assignments}
)

// ModifierCommands returns //mod, //effect, and those for the table's conditions.
func (a *Arena) ModifierCommands() []*rounds.Command {
	names := lists.Map(a.rolls, func(kind RollKind) string { return string(kind) })
	return []*rounds.Command{{
		Name: "mod", Args: []*rounds.Arg{modifiedArg, bonusesArg}, CMOnly: true,
		Summary:  "Adds to a fighter's next roll of each kind: " + rounds.Series(names, "or") + ".",
		Examples: []string{"mod Ann hit=+2 initiative=-1"},
		Run:      func(c *rounds.Call) error { return a.mod(c, a.rolls) },
	}, a.effectCommand(), a.conditionCommand(), conditionsCommand}
}

func parseBonuses(assignments []parser.Assignment, kinds []RollKind) (Bonuses, error) {
	bonuses := Bonuses{}
	for _, assignment := range assignments {
		kind, err := parser.Choice(assignment.Key, kinds...)
		if err != nil {
			return nil, err
		}
		n, err := parser.Int(assignment.Value, -maxBonus, maxBonus)
		if err != nil {
			return nil, fmt.Errorf("bad %s: %w", kind, err)
		}
		if assignment.Sign < 0 {
			n = -n
		}
		bonuses[kind] += n
	}
	return bonuses, nil
}

func (a *Arena) mod(c *rounds.Call, kinds []RollKind) error {
	fighters, err := a.combatants(c.Table, c.Sheets(modifiedArg))
	if err != nil {
		return err
	}
	bonuses, err := parseBonuses(c.Assignments(bonusesArg), kinds)
	if err != nil {
		return err
	}
	for _, fighter := range fighters {
		core := fighter.Core()
		if core.Mods == nil {
			core.Mods = Bonuses{}
		}
		for kind, n := range bonuses {
			core.Mods[kind] += n
			if core.Mods[kind] == 0 {
				delete(core.Mods, kind)
			}
		}
		c.Emit(rounds.Event{Kind: modified, Actor: core.Ref(), New: bonuses.String()})
	}
	c.Sayf("%s gives %s %s on the next such roll.", speech.Name(c.Who()), rounds.Named(fighters, "and"), bonuses)
	return nil
}
