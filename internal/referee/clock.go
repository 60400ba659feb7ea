package referee

import (
	"time"

	"rollbot/internal/clock"
	"rollbot/internal/people"
	"rollbot/rounds"
	"rollbot/storage"
)

// longestSleep is well over the time for which Serve sleeps. After a longer one, the clock may have been set.
const longestSleep = 5 * time.Minute

// clockRefitter is an Engine that stores times.
type clockRefitter interface {
	// RefitClocks leaves no deadline further off than its rule allows, and changes nothing else.
	RefitClocks(*rounds.Table)
}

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
	tables, err := b.Tables()
	b.Fail(err)
	book := b.Book()
	people.PassesAt(&book, storage.Everywhere, b.now).Host().Refit()
	b.Save(&book)
	for _, t := range tables {
		book := b.Book()
		people.PassesAt(&book, t.ID, b.now).Refit()
		b.Save(&book)
		for _, game := range b.Site.Games {
			b.refitGame(people.RoomID{Network: t.Network, Key: t.Room}, game)
		}
	}
}

// refitGame passes over a damaged record, which is reported to whoever next needs it.
func (b *batch) refitGame(room people.RoomID, game *rounds.Game) {
	refitter, ok := game.Engine.(clockRefitter)
	if !ok {
		return
	}
	a := b.beginArrangement(room, game)
	err := a.Play(func() error {
		refitter.RefitClocks(a.Table)
		return nil
	})
	if err == nil {
		b.Save(&a.Book)
	}
}
