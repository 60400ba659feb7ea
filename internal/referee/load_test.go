package referee

import (
	"runtime/debug"
	"slices"
	"testing"

	"rollbot/chat"
	"rollbot/internal/testkit/loadtest"
)

// crowd is a referee with many busy rooms, and no socket or sync to wait for.
type crowd struct {
	*bench
	rooms  []*loadtest.Room
	byName map[string]*loadtest.Room
}

func newCrowd(t testing.TB, rooms int) crowd {
	t.Helper()
	c := crowd{bench: newBench(t, Options{}), byName: map[string]*loadtest.Room{}}
	c.rooms, _ = loadtest.Rooms(rooms)
	for _, r := range c.rooms {
		c.byName[r.Name] = r
		c.post(chat.Present{Room: chat.Room{Name: r.Name, Key: r.Name}, User: user(r.Players[1], "u@h")})
	}
	return c
}

// prime chooses each room's first command.
func (c crowd) prime(load loadtest.Load) {
	for _, r := range c.rooms {
		c.follow(load, r, "")
	}
}

func (c crowd) follow(load loadtest.Load, r *loadtest.Room, line string) (whole bool) {
	whole, err := load(r, line)
	if err != nil {
		c.t.Fatal(err)
	}
	return whole
}

// round has one command answered in each room, in one transaction.
func (c crowd) round(load loadtest.Load) {
	events := make([]chat.Event, len(c.rooms))
	for i, r := range c.rooms {
		events[i] = chat.Message{Room: chat.Room{Name: r.Name, Key: r.Name}, From: user(r.Speaker, "u@h"), Text: r.Command}
	}
	answered := 0
	for _, reply := range c.post(events...) {
		for line := range reply.Lines(false) {
			if c.follow(load, c.byName[reply.To], line.Text) {
				answered++
			}
		}
	}
	// A room whose reply was not understood would repeat its command, and measure something else.
	if answered != len(c.rooms) {
		c.t.Fatalf("%d replies were understood, of %d", answered, len(c.rooms))
	}
}

// dueling begins a fight in each room.
func (c crowd) dueling() crowd {
	for _, load := range loadtest.DuelSetUp() {
		c.prime(load)
		c.round(load)
	}
	return c
}

func (c crowd) measure(b *testing.B, load loadtest.Load) {
	b.Helper()
	c.prime(load)
	c.round(load)
	for b.Loop() {
		c.round(load)
	}
}

func BenchmarkAThousandRolls(b *testing.B) {
	newCrowd(b, 1000).measure(b, loadtest.Repeat("!roll 2d6"))
}

func BenchmarkAThousandMoves(b *testing.B) {
	newCrowd(b, 1000).dueling().measure(b, loadtest.Duel)
}

// A command's speed is lost a few allocations at a time. The counts take in the crowd's own.
func TestARollAndAMoveKeepToTheirAllocations(t *testing.T) {
	race := debug.BuildSetting{Key: "-race", Value: "true"}
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, race) {
		t.Skip("the race detector makes pools drop what they hold")
	}
	const rooms, rounds = 100, 60
	for _, test := range []struct {
		name    string
		crowd   crowd
		load    loadtest.Load
		ceiling float64
	}{
		{"roll", newCrowd(t, rooms), loadtest.Repeat("!roll 2d6"), 88},
		{"move", newCrowd(t, rooms).dueling(), loadtest.Duel, 290},
	} {
		test.crowd.prime(test.load)
		each := testing.AllocsPerRun(rounds, func() { test.crowd.round(test.load) }) / rooms
		t.Logf("a %s makes %.1f allocations", test.name, each)
		if each > test.ceiling {
			t.Errorf("that is over the ceiling of %.0f", test.ceiling)
		}
	}
}

func TestUnderLoadReceiptsWaitForTheirTurn(t *testing.T) {
	b := newBench(t, Options{})
	busy := func(delivered uint64) (waiting int) {
		events := slices.Repeat([]chat.Event{said(ann, "!roll")}, busyBatch)
		b.post(append(events, chat.Delivered{Room: arena, Entry: delivered})...)
		return len(b.receipts)
	}
	if busy(busyBatch) != 0 || busy(2*busyBatch) != 1 {
		t.Error("only the first of two busy commits should take the receipts")
	}
	b.clock = b.clock.Add(housekeeping)
	if busy(3*busyBatch) != 0 {
		t.Error("a load that goes on keeps the receipts from being saved")
	}
	b.crash()
	if got := text(b.post(chat.Entered{Room: arena})); got != "" {
		t.Errorf("all was delivered, but after a crash the bot says %q", got)
	}
}
