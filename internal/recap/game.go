package recap

import (
	"slices"

	"rollbot/internal/contract"
	"rollbot/rounds"
	"rollbot/storage"
)

// game is all that a recap knows of one: what it declares, and how it words its events.
type game struct {
	*contract.Traits
	contract.Narrator
	name  string
	rules *rounds.Game
}

// game finds one of a table's games. One that the table no longer has is told as a plain game with turns.
func (l Library) game(table storage.TableID, name string) game {
	games := l.Games(table)
	if i := slices.IndexFunc(games, func(g *rounds.Game) bool { return g.Name == name }); i >= 0 {
		return game{contract.TraitsOf(games[i]), contract.Of(games[i]), name, games[i]}
	}
	return game{&contract.Traits{HasTurns: true}, contract.Defaults{}, name, &rounds.Game{}}
}

// hasRole reports whether an event has any of some roles.
func (g game) hasRole(e rounds.Event, roles contract.Role) bool {
	return (g.Events.Roles[e.Kind]|commonRoles[e.Kind])&roles != 0
}

// commonRoles are those of the kinds that mean the same in every game.
var commonRoles = map[rounds.EventKind]contract.Role{
	rounds.SheetMade:    contract.Alters | contract.Routine | contract.Introduces,
	rounds.SheetDeleted: contract.Routine,
	rounds.FightOpened:  contract.Introduces,
	rounds.FightJoined:  contract.Shared,
	rounds.Damaged:      contract.Alters,
	rounds.Healed:       contract.Alters,
	contract.Holds:      contract.Claims,
}

// isMetadata reports whether an event is only for readers to go by, and not to be told.
func isMetadata(e rounds.Event) bool {
	return e.Kind == contract.Standing || e.Kind == contract.Holds || e.Kind == contract.Side
}

// named returns an event's actor and its targets.
func named(e rounds.Event) []rounds.Ref {
	return append([]rounds.Ref{e.Actor}, e.Targets...)
}

// mapped returns what convert makes of each item.
func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
