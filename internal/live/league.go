package live

import (
	"cmp"
	"slices"

	"rollbot/internal/contract"
	"rollbot/parser"
	"rollbot/rounds"
)

// League is one game's at a table.
type League struct {
	// Table has no panels.
	Table
	contract.League
	Game string
	// Games are all that have a league.
	Games []string
}

// League returns that of a game, or with no name of the current one or else the first that has any.
func (s Snapshot) League(game string, query contract.LeagueQuery) (League, error) {
	v, err := s.viewer()
	if err != nil {
		return League{}, err
	}
	shown := League{Table: v.outline()}
	for _, other := range v.Settings.Games() {
		if contract.TraitsOf(other).HasTurns {
			shown.Games = append(shown.Games, other.Name)
		}
	}
	if shown.Game = cmp.Or(parser.Fold(game), v.Settings.Current().Name); game == "" && !shown.HasLeague {
		shown.Game = cmp.Or(shown.Games...)
	}
	if !slices.Contains(shown.Games, shown.Game) {
		return shown, rounds.Refusef("There is no league of %s. Choose %s.", parser.Quote(game), rounds.Series(shown.Games, "or"))
	}
	err = v.open(v.Settings.GameCalled(shown.Game), func() {
		shown.League = contract.Of(v.Table.Game).League(v.Table, query)
		for i, result := range shown.Results {
			shown.Results[i].Time = result.Time.In(shown.Zone)
			shown.Results[i].Elsewhere = v.Log.Fight(result.Fight).Number == 0 // Pruning takes a recap away too.
		}
	})
	return shown, err
}
