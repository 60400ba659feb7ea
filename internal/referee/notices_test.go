package referee

import (
	"slices"
	"strings"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/internal/lists"
	"rollbot/internal/transport"
	"rollbot/rounds"
	"rollbot/rounds/classic"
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

func TestOneWhoIsOutOfTheRoomIsChallengedAndToldOnce(t *testing.T) {
	b := newBench(t, Options{Games: []*rounds.Game{classic.Game()}})
	b.post(said(bob, "!new char Brick"), chat.Absent{Room: arena, Nick: "Bob"})
	told := func(events ...chat.Event) (private string) {
		t.Helper()
		replies := b.post(events...)
		outcomes, err := b.FinishJobs(b.clock)
		if err != nil {
			t.Fatal(err)
		}
		for _, outcome := range outcomes {
			replies = append(replies, outcome.Replies...)
		}
		return text(lists.Filter(replies, func(r transport.Reply) bool { return r.Private && r.To == "Bob" }))
	}
	need := func(got string, wanted ...string) {
		t.Helper()
		if (got == "") != (wanted == nil) || slices.ContainsFunc(wanted, func(want string) bool { return !strings.Contains(got, want) }) {
			t.Errorf("Bob is told %q, want %q", got, wanted)
		}
	}
	lounge, leaves := chat.Room{Name: "#lounge", Key: "#lounge"}, chat.Absent{Room: arena, Nick: "Bob"}

	// Someone else has his nick, in another room.
	need(told(chat.Entered{Room: lounge}, chat.Present{Room: lounge, User: user("Bob", "m@elsewhere")}, said(ann, "!fight Bob")))
	need(told(chat.Present{Room: arena, User: bob}), "Ann challenges you", "!join or !decline")

	need(told(leaves, chat.Present{Room: lounge, User: bob}, said(ann, "!leave"), said(ann, "!fight Brick slow")), "challenges you (slow)")
	need(told(said(ann, "!leave"), said(ann, "!fight Bob")))
	need(told(chat.Present{Room: arena, User: bob}), "Ann challenges you")

	b.post(said(bob, "!notify off"), said(bob, "!join"), said(bob, "!rest"), leaves)
	need(told(said(ann, "!defend")))
	need(told(chat.Present{Room: arena, User: bob}), "Round 2", "!rest")
}
