package referee

import (
	"time"

	"rollbot/internal/clock"
	"rollbot/internal/contract"
	"rollbot/internal/people"
	"rollbot/internal/table"
	"rollbot/storage"
)

// longestSleep is well over the time for which Serve sleeps. After a longer one, the clock may have been set.
const longestSleep = 5 * time.Minute

// followClock refits every deadline and expiry if the clock may have been set since
// the last look, as it may before the first. It must precede the firing of deadlines.
func (b *batch) followClock() {
	passed := b.now.Sub(b.referee.lastLook)
	b.referee.lastLook = b.now
	if passed >= -clock.Slack && passed <= longestSleep {
		return
	}
	if passed < 0 && b.Memory.Quotas != nil {
		*b.Memory.Quotas = people.Quotas{}
	}
	book := b.Book()
	people.PassesAt(&book, storage.Everywhere, b.now).Host().Refit()
	b.Save(&book)
	for _, t := range b.AllTables() {
		book := b.Book()
		people.PassesAt(&book, t.ID, b.now).Refit()
		b.Save(&book)
		b.touch(t.ID)
		for _, game := range b.GamesAt(t.ID) {
			// A damaged record is reported to whoever next needs it.
			_, _ = b.arrange(table.RoomOf(t), game, func(a *table.Action) { contract.Of(game).RefitClocks(a.Table) })
		}
	}
}
