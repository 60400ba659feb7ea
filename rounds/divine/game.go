// Package divine is the slow game of gods at war: action points, combats that
// stay open for a day, and a weekly rollover. docs/divine.md gives its rules.
package divine

import (
	"embed"
	"slices"
	"strconv"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/league"
	"rollbot/rounds/internal/slow"
)

// Kinds of event that only this game emits.
const (
	transacted rounds.EventKind = "ap"
	pledged    rounds.EventKind = "pledged"
	threw      rounds.EventKind = "combat.rolled"
	restored   rounds.EventKind = "restored"
	wielded    rounds.EventKind = "artifact"
	modified   rounds.EventKind = "combat.modified"
	caughtUp   rounds.EventKind = "rollover.late"
)

//go:embed packs
var packs embed.FS

// Game returns the game.
func Game() *rounds.Game {
	return &rounds.Game{
		Name:     "divine",
		Summary:  "Gods at war, over weeks, with action points and a weekly rollover.",
		Start:    "!new god NAME makes you one; then !attack NAME, or !aid NAME.",
		Glossary: glossary,
		Kinds:    []*rounds.Kind{godKind(), exarchKind(), artifactKind()},
		Rules: []*rounds.Rule{
			startAP.Rule, weeklyAP.Rule, apCap.Rule, rolloverTime.Rule, defendWithin.Rule, aidCost.Rule,
			artifactAP.Rule, artifactMax.Rule, craftsPerWeek.Rule,
		},
		Facts: []*rounds.Field{
			rounds.Fact("phase", "none, or combat while any is open.", phase),
			rounds.Fact("waiting", "The defenders of the open combats.", func(t *rounds.Table) string {
				return rounds.List(lists.Map(worldOf(t).Open, func(f *combat) string { return f.defender(t).Head().Name }))
			}),
			rounds.Fact("week", "The week, from 1.", func(t *rounds.Table) string { return strconv.Itoa(worldOf(t).Rollovers + 1) }),
		},
		Commands: slices.Concat(
			combatCommands, aidCommands, actionPoints.Commands(needActorWho(needPresent), "Thor", "a mountain range", "ap"),
			artifactCommands, recoveryCommands, overrideCommands, []*rounds.Command{godsCommand}, league.Ladder{Kind: "god", Field: "rank"}.Commands("standings")),
		Packs: rounds.Packs(packs),
		Engine: engine{slow.NewEngine(actionPoints, contract.Traits{
			CountsWeeks: true, Events: eventTraits, Words: contract.Words{
				Shared:     []string{"ladder", "top", "leaderboard", "standings"},
				Newer:      append([]string{"gods", "roster", "pantheon", "reclaim"}, slow.LoanWords...),
				ForPlayers: map[string]string{"kick": "A player has !attack."},
			},
			Forms: contract.Forms{Titles: []contract.Option{
				{Value: "skip", Label: "Settle a combat now"}, {Value: "end", Label: "Call a combat off"},
				{Value: "pause", Label: "Pause a combat"}, {Value: "resume", Label: "Resume a combat"},
				{Value: "kick", Label: "Put out of a combat"}, {Value: "mod", Label: "Modify a side"},
				{Value: "balance", Label: "Who would win?"}, {Value: "rollover", Label: "Have an extra rollover"},
			}},
		})},
	}
}

// world is the state that lies on no sheet.
type world struct {
	// Rollovers and Combats count all there have been.
	Rollovers int `json:"rollovers,omitempty"`
	Combats   int `json:"combats,omitempty"`

	// Open and Pledges are oldest first.
	Open    []*combat `json:"open,omitempty"`
	Pledges []pledge  `json:"pledges,omitempty"`
	// Owed lists the gods whom a combat keeps from a rollover.
	Owed []rounds.ID `json:"owed,omitempty"`
}

func worldOf(t *rounds.Table) *world {
	return rounds.State[world](t, "world")
}

type engine struct {
	slow.Engine
}

// Settle implements rounds.Engine.
func (engine) Settle(t *rounds.Table) {
	payOwed(t)
	syncCalendar(t)
	for _, fight := range worldOf(t).Open {
		if slices.ContainsFunc(t.SpokenEvents(), func(e rounds.Event) bool { return e.Fight == fight.Number }) {
			fight.sayPrompt(t)
		}
	}
	slow.RecordStandings(t, householdStandings,
		rounds.SheetMade, rounds.SheetEdited, rounds.SheetDeleted, rounds.WeekEnded, wielded)
}

// Deadlines implements rounds.Engine.
func (engine) Deadlines(t *rounds.Table) []rounds.Deadline {
	deadlines := lists.FlatMap(worldOf(t).Open, func(f *combat) []rounds.Deadline { return f.deadlines(t) })
	if next := calendarOf(t).Next; !next.IsZero() {
		deadlines = append(deadlines, rounds.Deadline{At: next, Fire: rollOverOnTime})
	}
	return deadlines
}

// Fights implements rounds.Engine.
func (engine) Fights(t *rounds.Table) (open []int, live bool) {
	open = lists.Map(worldOf(t).Open, func(f *combat) int { return f.Number })
	return open, open != nil
}

// TakesPart holds for a god who is in a combat, or has an exarch in one.
func (engine) TakesPart(t *rounds.Table, r rounds.Record) bool {
	g, ok := r.(*god)
	return ok && g.engaged(t) != nil
}

// RestartClocks restarts none, but an undo may have taken the last god, or
// brought back the first.
func (e engine) RestartClocks(t *rounds.Table) {
	syncCalendar(t)
	e.RefitClocks(t)
}

// MayEdit implements rounds.Engine.
func (engine) MayEdit(t *rounds.Table, player rounds.PersonID) error {
	for _, g := range rounds.Only[*god](t.Owned(player)) {
		if b := g.engaged(t); b != nil {
			return rounds.Refusef("While %s is in a combat, only a CM may change your sheets. Ask one, or wait.", b.Head().Name)
		}
	}
	return nil
}
