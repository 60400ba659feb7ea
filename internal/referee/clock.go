package referee

import (
	"time"

	"rollbot/internal/clock"
	"rollbot/internal/contract"
	"rollbot/internal/people"
	"rollbot/rounds"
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
	tables, err := b.Tables()
	b.Fail(err)
	book := b.Book()
	people.PassesAt(&book, storage.Everywhere, b.now).Host().Refit()
	b.Save(&book)
	for _, t := range tables {
		book := b.Book()
		people.PassesAt(&book, t.ID, b.now).Refit()
		b.Save(&book)
		b.touch(t.ID)
		for _, game := range b.Site.GamesAt(t.ID) {
			b.refitGame(people.RoomID{Network: t.Network, Key: t.Room}, game)
		}
	}
}

// refitGame passes over a damaged record, which is reported to whoever next needs it.
func (b *batch) refitGame(room people.RoomID, game *rounds.Game) {
	a := b.beginArrangement(room, game)
	err := a.Play(func() error {
		contract.Of(game).RefitClocks(a.Table)
		return nil
	})
	if err == nil {
		b.Save(&a.Book)
	}
}
