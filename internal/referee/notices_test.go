package referee

import (
	"strings"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/rounds"
	"rollbot/rounds/divine"
)

func benchOfGods(t *testing.T) *bench {
	t.Helper()
	b := newBench(t, Options{Games: []*rounds.Game{divine.Game()}})
	b.post(said(ann, "!new god Odin"), said(bob, "!new god Loki"), said(cam, "!set Odin rank=20"))
	return b
}

func TestTheAbsentAreToldOnceWhenNextSeen(t *testing.T) {
	b := benchOfGods(t)
	b.post(chat.Absent{Room: arena, Nick: "Bob"}, said(ann, "!attack Loki"))
	b.crash()
	b.clock = b.clock.Add(30 * time.Hour)
	b.post(chat.Entered{Room: arena})
	b.clock = b.clock.Add(8 * time.Hour)
	b.post()

	b.expect(chat.Present{Room: arena, User: user("Bob", "m@elsewhere")}, "")
	b.post(chat.Absent{Room: arena, Nick: "Bob"})
	replies := b.expect(chat.Present{Room: arena, User: bob}, "Bob In #Arena, 1d 14h ago: Odin attacked Loki.")
	if want := "7h ago: The combat of Odin against Loki was lost"; !replies[0].Private || !strings.Contains(text(replies), want) {
		t.Errorf("got %+v, want in private %q", replies, want)
	}
	b.post(chat.Absent{Room: arena, Nick: "Bob"})
	b.expect(chat.Present{Room: arena, User: bob}, "")
}

func TestNoNoticeIsKeptOfWhatWasSeenOrUndone(t *testing.T) {
	b := benchOfGods(t)
	b.post(said(ann, "!attack Loki"), said(cam, "!end"), chat.Absent{Room: arena, Nick: "Bob"})
	b.post(said(ann, "!attack Loki"), said(cam, "!undo"))
	b.expect(chat.Present{Room: arena, User: bob}, "")
}

func TestWeeksOfOutageAreEachAppliedOnce(t *testing.T) {
	b := benchOfGods(t)
	b.crash()
	b.clock = b.clock.AddDate(0, 0, 21)
	b.post(chat.Entered{Room: arena})
	b.expect(said(ann, "!ledger"), "Odin has 27 AP. Sat 23 Jan: +4 income for week 4; Sat 16 Jan: +4 income for week 3; Sat 9 Jan: +4")
}
