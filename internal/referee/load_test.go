package referee

import (
	"testing"

	"rollbot/chat"
	"rollbot/internal/testkit/loadtest"
)

// crowd is a referee with a thousand busy rooms, and no socket or sync to wait for.
type crowd struct {
	*bench
	rooms  []*loadtest.Room
	byName map[string]*loadtest.Room
}

func newCrowd(b *testing.B) crowd {
	b.Helper()
	c := crowd{bench: newBench(b, Options{}), byName: map[string]*loadtest.Room{}}
	c.rooms, _ = loadtest.Rooms(1000)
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

func (c crowd) measure(b *testing.B, load loadtest.Load) {
	b.Helper()
	c.prime(load)
	c.round(load)
	for b.Loop() {
		c.round(load)
	}
}

func BenchmarkAThousandRolls(b *testing.B) {
	newCrowd(b).measure(b, loadtest.Repeat("!roll 2d6"))
}

func BenchmarkAThousandMoves(b *testing.B) {
	c := newCrowd(b)
	for _, load := range loadtest.DuelSetUp() {
		c.prime(load)
		c.round(load)
	}
	c.measure(b, loadtest.Duel)
}
