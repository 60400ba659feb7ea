package recap

import (
	"slices"
	"strings"

	"rollbot/rounds"
)

// A game words its own events, but the shape of a story depends on a few of
// them. These are stored words, which never change, so old journals have them too.
const (
	declared    rounds.EventKind = "declared"
	actionLost  rounds.EventKind = "action.lost"
	rested      rounds.EventKind = "rested"
	rolledOff   rounds.EventKind = "rolloff"
	modified    rounds.EventKind = "modified"
	effectBegan rounds.EventKind = "effect.began"
	effectEnded rounds.EventKind = "effect.ended"
	recovered   rounds.EventKind = "recovered"
	fallenWon   rounds.EventKind = "fallen.won"
	invaded     rounds.EventKind = "invaded"

	combatModified rounds.EventKind = "combat.modified"
	artifactEvent  rounds.EventKind = "artifact"
	pointsSpent    rounds.EventKind = "ap"
	supported      rounds.EventKind = "supported"
	recruited      rounds.EventKind = "recruited"
	skirmished     rounds.EventKind = "skirmished"
)

const (
	// artifactKind is the kind of sheet, and crafted and given narrow an artifactEvent.
	artifactKind = "artifact"
	crafted      = "craft"
	given        = "give"
	// turnsPhase is that of a fight whose order lasts from round to round.
	turnsPhase  = "turns"
	firstStrike = "first-strike"
	// moving is the outcome of a declaration that moves too.
	moving rounds.Outcome = "moving"
	// entersNextRound is why a member who has only just joined is out.
	entersNextRound = "enters next round"
)

// fallenWords say why a member who has fallen is out.
var fallenWords = []string{"down", "dead"}

// rolledActions are the declarations that come to nothing unless they are rolled.
var rolledActions = []string{"attack", firstStrike, "use"}

// described returns a field's value from the description of a new sheet, such as "rank 5, player Ann".
func described(description, field string) string {
	for part := range strings.SplitSeq(description, ", ") {
		if value, ok := strings.CutPrefix(part, field+" "); ok {
			return value
		}
	}
	return ""
}

// gameNamed returns an empty game for one that this program lacks.
func gameNamed(games []*rounds.Game, name string) *rounds.Game {
	if i := slices.IndexFunc(games, func(g *rounds.Game) bool { return g.Name == name }); i >= 0 {
		return games[i]
	}
	return &rounds.Game{}
}

// isSlow reports whether a game is played over weeks, and not in rounds at one sitting.
func isSlow(game *rounds.Game) bool {
	_, keeps := game.Engine.(rounds.FightKeeper)
	return game.Engine != nil && !keeps
}

// countsWeeks reports whether a game has weeks of its own.
func countsWeeks(game *rounds.Game) bool {
	return slices.ContainsFunc(game.Facts, func(fact *rounds.Field) bool { return fact.Name == "week" })
}
