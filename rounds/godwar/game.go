// Package godwar is the slow game of God Wars, in which Valkyries stake their
// warriors on the gods they support. docs/godwar.md gives its rules.
package godwar

import (
	"embed"
	"errors"
	"fmt"
	"slices"

	"rollbot/internal/contract"
	"rollbot/rounds"
	"rollbot/rounds/internal/league"
	"rollbot/rounds/internal/slow"
)

// Kinds of event that only this game emits.
const (
	supported  rounds.EventKind = "supported"
	recruited  rounds.EventKind = "recruited"
	skirmished rounds.EventKind = "skirmished"
	transacted rounds.EventKind = "acorns"
	chronicled rounds.EventKind = "war"
)

//go:embed packs
var packs embed.FS

// Game returns the game.
func Game() *rounds.Game {
	return &rounds.Game{
		Name:     "godwar",
		Summary:  "Wars between gods, fought by the warriors of the Valkyries who support them.",
		Start:    "The Allfather brings the gods with !load aesir. Players: !new valkyrie NAME, !support GOD and !recruit NAME.",
		Glossary: glossary,
		Kinds:    []*rounds.Kind{valkyrieKind(), godKind(), einherjarKind()},
		Rules:    []*rounds.Rule{statNames.Rule, ignoredStats.Rule, recruitDice.Rule, maxEinherjar.Rule, skirmishXP.Rule, warAcorns.Rule, warXP.Rule, warDays.Rule},
		Facts: []*rounds.Field{
			rounds.Fact("phase", "none or declared.", phase),
			rounds.Fact("gods", "The two at war.", func(t *rounds.Table) string { return rounds.List(rounds.Names(warOf(t).gods(t))) }),
			rounds.Fact("stat", "The Challenged statistic of the last war.", func(t *rounds.Table) string { return annalsOf(t).Stat }),
			rounds.Fact("winner", "The god who won the last war.", func(t *rounds.Table) string { return nameOf(t, annalsOf(t).Winner) }),
		},
		Commands: slices.Concat(
			valkyrieCommands, acorns.Commands(acorns.NeedActor, "Sigrun", "a cask of mead"), lookupCommands, warCommands,
			league.Ladder{Kind: "valkyrie", Field: "xp"}.Commands()),
		Packs: rounds.Packs(packs),
		Engine: engine{slow.NewEngine(acorns, contract.Traits{
			Fields: contract.FieldRoles{References: []string{"supports"}},
			Events: eventTraits,
			Forms: contract.Forms{Inputs: []contract.Input{{Field: "supports", Kind: "god"}}, Titles: []contract.Option{
				{Value: "war declare", Label: "Declare a war"}, {Value: "war check", Label: "Fight the battle"},
				{Value: "pause", Label: "Pause the clock"}, {Value: "resume", Label: "Start the clock"},
				{Value: "end", Label: "End the war"},
			}},
			Words: contract.Words{Shared: []string{"acorns", "ladder", "top", "leaderboard"}, Newer: slow.LoanWords},
		})},
	}
}

type engine struct {
	slow.Engine
}

// RestartClocks restarts none, since a war runs by the calendar. An undo may have brought back a wrong time, though.
func (e engine) RestartClocks(t *rounds.Table) {
	e.RefitClocks(t)
}

// RefitClocks implements contract.Engine.
func (engine) RefitClocks(t *rounds.Table) {
	warOf(t).Clock.Refit(t, warLength)
}

// Fights implements rounds.Engine.
func (engine) Fights(t *rounds.Table) (open []int, live bool) {
	if w := warOf(t); w.open() {
		return []int{w.Number}, false
	}
	return nil, false
}

// TakesPart holds for a god at war, and for a Valkyrie of one.
func (engine) TakesPart(t *rounds.Table, r rounds.Record) bool {
	id := r.Head().ID
	if v, ok := r.(*valkyrie); ok {
		id = v.Supports
	}
	return slices.Contains(warOf(t).Gods, id)
}

// Deadlines implements rounds.Engine.
func (engine) Deadlines(t *rounds.Table) []rounds.Deadline {
	w := warOf(t)
	return w.Clock.Deadlines(t, w.Number, w.settlePeacefully, w.remind, windowLength, lastCall)
}

// Check implements rounds.Engine.
func (engine) Check(t *rounds.Table) error {
	var faults []error
	if w := warOf(t); w.open() {
		if gods := w.gods(t); gods[0] == gods[1] || gods[0].Deleted || gods[1].Deleted {
			faults = append(faults, fmt.Errorf("war %d lacks two gods", w.Number))
		}
	}
	for _, v := range allValkyries(t) {
		faults = append(faults, v.Purse().Check(t))
		if g := v.god(t); v.XP < 0 || g != nil && g.Deleted {
			faults = append(faults, fmt.Errorf("%s has less than nothing, or supports a deleted god", v.Name))
		}
	}
	for _, e := range allEinherjar(t) {
		if e.Disgraced != (e.Holder == 0) {
			faults = append(faults, fmt.Errorf("%s is both disgraced and owned, or neither", e.Name))
		}
	}
	return errors.Join(faults...)
}
