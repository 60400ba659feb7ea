// Package classic is the game of chat-room super-power fights: rounds with
// initiative, speed slots and stamina. docs/classic.md gives its rules.
package classic

import (
	"embed"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Kinds of event that only this game emits.
const (
	declared rounds.EventKind = "declared"
	lost     rounds.EventKind = "action.lost"
	paid     rounds.EventKind = "stamina.paid"
	rested   rounds.EventKind = "rested"
	sapped   rounds.EventKind = "stamina.sapped"
	delayed  rounds.EventKind = "delayed"
	charged  rounds.EventKind = "charged"
	usedIdly rounds.EventKind = "used.between"
	usedUp   rounds.EventKind = "used.up"
	gave     rounds.EventKind = "gave"
)

// rules is what happens within a round.
type rules struct{ arena.Defaults }

//go:embed packs
var packs embed.FS

// fights runs the fights of every table by these rules.
var fights = arena.New(rules{}, contract.Traits{
	Fields: contract.FieldRoles{Order: []string{"initiative", "slot"}, References: []string{"summon"}},
	Events: contract.EventTraits{
		Roles: map[rounds.EventKind]contract.Role{declared: contract.Declares, lost: contract.Fulfils, rested: contract.Fulfils, charged: contract.Fulfils},
	},
	Words: contract.Words{
		FieldOf: fieldOfWord, Newer: []string{"drop", "give"},
		Kinds:         map[string]string{"spell": "power", "ability": "power", "skill": "power", "move": "power", "attack": "power"},
		BetweenFights: map[string]string{"rest": "recover"},
		Commonest:     strings.Fields("fight join spar attack use dodge counter rest ladder"),
	},
	Forms: forms,
}, arena.Hit, arena.Dodge, arena.Counter, arena.Initiative)

// Game returns the game.
func Game() *rounds.Game {
	return &rounds.Game{
		Name:    "classic",
		Summary: "Super-power fights with initiative, speed slots and stamina.",
		Start:   "!fight NICK challenges someone, and !spar is a practice bout; then follow the prompts. !help character says how to make your own.",
		Kinds:   []*rounds.Kind{fights.InLeague(charKind()), npcKind(), powerKind()},
		Rules:   append([]*rounds.Rule{fistsDamage.Rule, staminaCap.Rule, defendDodges.Rule}, arena.HouseRules...),
		Facts:   fights.Facts("none, joining, declare or resolve.", "This round's attacks, first to last."),
		Commands: slices.Concat(
			declareCommands, []*rounds.Command{firstStrikeCommand, useCommand, dropCommand, giveCommand}, instantCommands, reactionCommands,
			[]*rounds.Command{autoCommand, sparCommand, fights.RematchCommand()},
			fights.Commands(),
			fights.ModifierCommands(),
			fights.HealthCommands(healthOwner),
		),
		Glossary: glossary,
		Packs:    rounds.Packs(packs),
		Engine:   engine{fights},
	}
}

type engine struct {
	*arena.Arena
}

// AwaitsRoll implements rounds.RollAwaiter.
func (engine) AwaitsRoll(c *rounds.Call, roll parser.Roll) bool {
	return awaitsRoll(c, fights.For(c), roll)
}

func awaitsRoll(c *rounds.Call, fight *arena.Fight, roll parser.Roll) bool {
	return fight.Answering(c) != nil && c.IsUsual(roll) &&
		slices.Contains([]question{askRoll, askDodge, askCounter}, roundOf(fight).asking())
}

// ClaimRoll takes the normal roll of a fighter who is asked to attack or react.
func (engine) ClaimRoll(c *rounds.Call, roll parser.Roll) (bool, error) {
	fight := fights.For(c)
	if !awaitsRoll(c, fight, roll) {
		return false, nil
	}
	switch r := roundOf(fight); r.asking() {
	case askRoll:
		r.rollAction(fight)
	case askDodge:
		r.dodge(fight)
	default:
		r.counter(fight, fists(c.Table))
	}
	return true, nil
}
