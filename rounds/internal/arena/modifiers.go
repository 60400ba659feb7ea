package arena

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

// RollKind is a kind of roll that a CM can modify.
type RollKind string

// Bonuses are what is added to each kind of roll.
type Bonuses map[RollKind]int

func (b Bonuses) String() string {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(b)) {
		parts = append(parts, fmt.Sprintf("%s %+d", kind, b[kind]))
	}
	return strings.Join(parts, ", ")
}

// effect is a named set of bonuses that lasts.
type effect struct {
	Name    string  `json:"name"`
	Bonuses Bonuses `json:"bonuses,omitempty"`
	// Through is the last round in which it applies, or 0 for the whole fight.
	Through int `json:"through,omitempty"`
}

func (e effect) String() string {
	var terms []string
	if len(e.Bonuses) > 0 {
		terms = append(terms, e.Bonuses.String())
	}
	if e.Through > 0 {
		terms = append(terms, fmt.Sprintf("through round %d", e.Through))
	}
	if terms == nil {
		return e.Name
	}
	return e.Name + " (" + strings.Join(terms, ", ") + ")"
}

const (
	maxBonus   = 1000
	maxEffects = 20
)

const (
	modified    rounds.EventKind = "modified"
	effectBegan rounds.EventKind = "effect.began"
	effectEnded rounds.EventKind = "effect.ended"
)

// Bonus returns what would be added to a fighter's next roll of a kind.
func (f *Fight) Bonus(c Combatant, kind RollKind) int {
	bonus := c.Core().Mods[kind]
	if e := f.Entrant(c.Head().ID); e != nil {
		for _, effect := range e.Effects {
			bonus += effect.Bonuses[kind]
		}
	}
	return bonus
}

// SpendBonus returns the Bonus for a roll that is being made.
func (f *Fight) SpendBonus(c Combatant, kind RollKind) int {
	bonus := f.Bonus(c, kind)
	delete(c.Core().Mods, kind)
	return bonus
}

func modifierNotes(c Combatant, e *Entrant) []string {
	var notes []string
	for _, effect := range e.Effects {
		notes = append(notes, effect.String())
	}
	if mods := c.Core().Mods; len(mods) > 0 {
		notes = append(notes, "next "+mods.String())
	}
	return notes
}

var (
	modifiedArg = &rounds.Arg{Name: "NAME", Wild: true, Noun: "character"}
	bonusesArg  = &rounds.Arg{Name: "ROLL=N…", Form: rounds.Assignments}
	effectArg   = &rounds.Arg{Name: "EFFECT", Form: rounds.Phrase}
	termsArg    = &rounds.Arg{Name: "KEY=N…", Form: rounds.Assignments, Optional: true}
)

// ModifierCommands returns //mod and //effect for a game's kinds of roll.
func (a *Arena) ModifierCommands(kinds ...RollKind) []*rounds.Command {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(kind)
	}
	return []*rounds.Command{{
		Name: "mod", Args: []*rounds.Arg{modifiedArg, bonusesArg}, CMOnly: true,
		Summary:  "Adds to a fighter's next roll of each kind: " + rounds.Series(names, "or") + ".",
		Examples: []string{"mod Ann hit=+2 initiative=-1"},
		Run:      func(c *rounds.Call) error { return a.mod(c, kinds) },
	}, {
		Name: "effect", Args: []*rounds.Arg{modifiedArg, effectArg, termsArg}, CMOnly: true,
		Summary:  "Like !mod, for every roll in so many rounds, or in the whole fight. rounds=0 ends it.",
		Examples: []string{"effect Bob Stunned rounds=2 hit=-2", "effect Bob Stunned rounds=0"},
		Ready:    a.NeedOpen,
		Run:      func(c *rounds.Call) error { return a.effect(c, kinds) },
	}}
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

func (a *Arena) modifiedFighters(c *rounds.Call) ([]Combatant, error) {
	var fighters []Combatant
	for _, r := range c.Sheets(modifiedArg) {
		fighter := a.rules.Combatant(c.Table, r)
		if fighter == nil {
			return nil, cannotFight(r)
		}
		if !slices.Contains(fighters, fighter) {
			fighters = append(fighters, fighter)
		}
	}
	return fighters, nil
}

func (a *Arena) mod(c *rounds.Call, kinds []RollKind) error {
	fighters, err := a.modifiedFighters(c)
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

func (a *Arena) effect(c *rounds.Call, kinds []RollKind) error {
	fight := a.For(c)
	fighters, err := a.modifiedFighters(c)
	if err != nil {
		return err
	}
	added, lifted, err := fight.parseEffect(c, kinds)
	if err != nil {
		return err
	}
	same := func(e effect) bool { return parser.Fold(e.Name) == parser.Fold(added.Name) }
	for _, fighter := range fighters {
		e := fight.Entrant(fighter.Head().ID)
		if e == nil || e.Left {
			return fight.NeedPresent(fighter)
		}
		had := slices.ContainsFunc(e.Effects, same)
		e.Effects = slices.DeleteFunc(e.Effects, same)
		switch {
		case lifted && !had:
			return rounds.Refusef("%s is not under %s. !status shows the effects.", fighter.Head().Name, added.Name)
		case lifted:
			c.Emit(rounds.Event{Kind: effectEnded, Actor: fighter.Head().Ref(), What: added.Name})
		case len(e.Effects) >= maxEffects:
			return rounds.Refusef("%s has %d effects, which is the most. End one with rounds=0.", fighter.Head().Name, maxEffects)
		default:
			e.Effects = append(e.Effects, added)
			c.Emit(rounds.Event{Kind: effectBegan, Actor: fighter.Head().Ref(), What: added.Name, New: added.Bonuses.String(), Amount: added.Through})
		}
	}
	if who := rounds.Some(rounds.Names(fighters), "and"); lifted {
		c.Sayf("%s lifts %s from %s.", speech.Name(c.Who()), added.Name, who)
	} else {
		c.Sayf("%s puts %s on %s.", speech.Name(c.Who()), added, who)
	}
	return nil
}

func (f *Fight) parseEffect(c *rounds.Call, kinds []RollKind) (e effect, lifted bool, err error) {
	const length RollKind = "rounds"
	e.Name = c.Text(effectArg)
	if err := rounds.CheckSpelling(e.Name); err != nil {
		return e, false, err
	}
	e.Bonuses, err = parseBonuses(c.Assignments(termsArg), append([]RollKind{length}, kinds...))
	if err != nil {
		return e, false, err
	}
	count, limited := e.Bonuses[length]
	delete(e.Bonuses, length)
	if count < 0 {
		return e, false, rounds.Refusef("An effect cannot last %d rounds. Give 1 or more, or 0 to end it.", count)
	}
	if limited {
		// Between rounds, "this round" is the coming one.
		e.Through = f.Round + count - 1
		if !f.Begun() || f.Stalled {
			e.Through++
		}
	}
	return e, limited && count == 0, nil
}

func (f *Fight) endEffects() {
	for _, e := range f.Entrants {
		e.Effects = slices.DeleteFunc(e.Effects, func(effect effect) bool {
			if effect.Through != f.Round {
				return false
			}
			sheet := f.Sheet(e.ID).Head()
			f.Announce(rounds.Event{Kind: effectEnded, Actor: sheet.Ref(), What: effect.Name}, ".")
			return true
		})
	}
}
