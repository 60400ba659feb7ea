package recap

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
)

// LastMove tells the latest entry in which a game rolled dice, with every face, in
// about width bytes. If fight is not 0, it is the latest of that fight.
func (l Library) LastMove(ctx context.Context, table storage.TableID, last uint64, fight, width int) (string, error) {
	rolls := func(e rounds.Event) bool {
		return e.Roll != nil && e.Kind != rounds.Rolled && (fight == 0 || e.Fight == fight)
	}
	for entry, err := range recentEntries(l.DB, table, last) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return "", err
		}
		if !slices.ContainsFunc(entry.Events, rolls) {
			continue
		}
		var told []string
		for _, line := range l.game(table, entry.Game).lines(entry.Events, Palette{}) {
			told = append(told, line.String())
		}
		return parser.Shorten("In full: "+strings.Join(told, "\n"), width), nil
	}
	return "No move has rolled dice lately.", nil
}
