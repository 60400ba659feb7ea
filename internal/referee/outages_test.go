package referee

import (
	"testing"
	"time"

	"rollbot/chat"
)

// attackedAndGone opens a combat, and has the bot out of the room for a while.
func attackedAndGone(t *testing.T, outage time.Duration) *bench {
	t.Helper()
	b := benchOfGods(t)
	b.post(said(ann, "!attack Loki"), said(ann, "!roll combat"), chat.Exited{Room: arena})
	b.clock = b.clock.Add(outage)
	b.post()
	return b
}

// endsIn checks that the combat is rolled after exactly so long.
func (b *bench) endsIn(left time.Duration) {
	b.t.Helper()
	b.clock = b.clock.Add(left - time.Second)
	b.expect(said(ann, "!get fight phase"), "= combat")
	b.clock = b.clock.Add(time.Second)
	b.expect(said(ann, "!get fight phase"), "Loki's time is up")
}

func TestADeadlineInAnOutageComesAnHourAfterIt(t *testing.T) {
	b := attackedAndGone(t, 23*time.Hour)
	b.expect(chat.Entered{Room: arena}, "in 1h")
	b.endsIn(time.Hour)
	b.expect(said(cam, "!undo"), "nothing to undo")
}

func TestADeadlineAfterAnOutageStands(t *testing.T) {
	b := attackedAndGone(t, 23*time.Hour-time.Minute)
	b.post(chat.Entered{Room: arena})
	b.endsIn(time.Minute)
}

func TestTheRolloverComesInAnOutageThatHoldsACombat(t *testing.T) {
	b := attackedAndGone(t, 6*24*time.Hour)
	b.crash()
	b.expect(chat.Entered{Room: arena}, "Week 2")
	b.endsIn(time.Hour)
	b.expect(said(ann, "!get Odin ap"), "= 19")
}

func TestAReprieveOutlastsUndoAndPause(t *testing.T) {
	b := attackedAndGone(t, 30*time.Hour)
	b.post(chat.Entered{Room: arena})
	b.clock = b.clock.Add(20 * time.Minute)
	b.expect(said(cam, "!undo"), "in 40m")
	b.post(said(cam, "!pause"), chat.Exited{Room: arena})
	b.clock = b.clock.Add(5 * time.Hour)
	b.post(chat.Entered{Room: arena}, said(cam, "!resume"))
	b.endsIn(40 * time.Minute)
}

func TestAReprieveIsPutOffOnlyIfItFallsInAnOutage(t *testing.T) {
	for outage, left := range map[time.Duration]time.Duration{59 * time.Minute: time.Minute, time.Hour: time.Hour} {
		b := attackedAndGone(t, 30*time.Hour)
		b.post(chat.Entered{Room: arena}, chat.Exited{Room: arena})
		b.clock = b.clock.Add(outage)
		b.post(chat.Entered{Room: arena})
		b.endsIn(left)
	}
}
