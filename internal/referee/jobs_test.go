package referee

import (
	"context"
	"strings"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/internal/transport"
	"rollbot/rounds"
	"rollbot/rounds/classic"
)

// wire is a transport whose two ends a test holds.
type wire struct {
	events  chan chat.Event
	replies chan chat.Reply
}

func (wire) Network() string         { return "net" }
func (wire) Status() chat.Status     { return chat.Status{} }
func (w wire) Send(reply chat.Reply) { w.replies <- reply }

func (w wire) Run(ctx context.Context, post func(chat.Event)) {
	for {
		select {
		case event := <-w.events:
			post(event)
		case <-ctx.Done():
			return
		}
	}
}

func (w wire) await(t *testing.T, want string) {
	t.Helper()
	select {
	case reply := <-w.replies:
		if !strings.Contains(reply.Speech.Plain(), want) {
			t.Fatalf("got %q, want %q", reply.Speech.Plain(), want)
		}
	case <-time.After(time.Minute):
		t.Fatalf("no reply, want %q", want)
	}
}

func TestSlowWorkHoldsUpNobody(t *testing.T) {
	game, release := classic.Game(), make(chan string)
	game.Commands = append(game.Commands, &rounds.Command{Name: "ponder", Lookup: true, Run: func(c *rounds.Call) error {
		return c.Later(rounds.ToRoom, func() (string, error) { return <-release, nil })
	}})
	b, w := newBench(t, Options{Games: []*rounds.Game{game}}), wire{make(chan chat.Event), make(chan chat.Reply, 10)}
	stopped := make(chan struct{})
	go func() {
		b.Serve(t.Context(), transport.Adapter{Transport: w})
		close(stopped)
	}()
	t.Cleanup(func() {
		close(release)
		<-stopped
	})

	w.events <- said(ann, "!ponder")
	w.events <- said(bob, "!roll 7")
	w.await(t, "Bob rolls 7")
	w.events <- said(ann, "!luck")
	w.await(t, "still working on your last question")
	w.events <- said(bob, "!odds 30d100k20 > 600")
	w.await(t, "30d100kh20 > 600")
	release <- "Forty-two."
	w.await(t, "Forty-two.")
	w.events <- said(ann, "!luck")
	w.await(t, "This table")
}
