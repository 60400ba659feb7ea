// Package tiered is the game of souls, avatars and tier dice: one initiative
// for a fight, and several actions in a turn. docs/tiered.md gives its rules.
package tiered

import (
	"embed"
	"slices"

	"rollbot/internal/contract"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
)

// Kinds of event that only this game emits.
const (
	turnEnded rounds.EventKind = "turn.ended"
	turnLost  rounds.EventKind = "turn.lost"
	moved     rounds.EventKind = "moved"
	acted     rounds.EventKind = "acted"
	readied   rounds.EventKind = "prepared"
	geared    rounds.EventKind = "gear"
	looted    rounds.EventKind = "loot"
	consumed  rounds.EventKind = "consumed"
	invaded   rounds.EventKind = "invaded"
)

// rules is what happens within a round.
type rules struct{ arena.Defaults }

//go:embed packs
var packs embed.FS

// fights runs the fights of every table by these rules.
var fights = arena.New(rules{}, contract.Traits{
	Fields: contract.FieldRoles{Order: []string{"initiative"}, Nowhere: "ground"},
	Events: contract.EventTraits{
		Roles:     map[rounds.EventKind]contract.Role{invaded: contract.Claims},
		Fallen:    []string{"dead"},
		Upgraders: []func() contract.Upgrader{upgradeFights},
	},
	Words: contract.Words{Shared: []string{"drink", "quaff", "wield", "unwield"}, Newer: []string{"ground", "place"}},
	Forms: forms,
}, arena.Hit, arena.AC, arena.Initiative)

// Game returns the game.
func Game() *rounds.Game {
	return &rounds.Game{
		Name:    "tiered",
		Summary: "Souls that fight through avatars, with tier dice, gear and loot.",
		Start:   "!fight NICK challenges someone, and gives each of you an avatar with a Sword; then follow the prompts.",
		Kinds:   []*rounds.Kind{fights.InLeague(soulKind()), avatarKind(), creatureKind(), itemKind()},
		Rules:   append([]*rounds.Rule{tierDice.Rule}, arena.HouseRules...),
		Facts: append(fights.Facts("none, joining or turns.", "The turns of a round, first to last."),
			rounds.Fact("ground", "What lies there, in the order it fell.", func(t *rounds.Table) string {
				return rounds.List(rounds.Names(inReach(t, t.Focus)))
			})),
		Commands: slices.Concat(
			[]*rounds.Command{attackCommand, useCommand}, turnCommands, reactionCommands, gearCommands(), lootCommands, groundCommands,
			[]*rounds.Command{invadeCommand, autoCommand, loadoutCommand, fights.DeclineCommand(nil)},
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
