package referee

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/dice"
	"rollbot/internal/journal"
	"rollbot/internal/people"
	"rollbot/storage"
)

// Script is asked once for each die that is worked out, so if none is worked
// out twice, the journal has as many from the stream as there were calls.
func TestNoDrawIsWorkedOutTwice(t *testing.T) {
	const breaksTheCommit = 7
	lines := []string{
		"!roll 1/(2d6/10)", "!roll 1/(2d6/10)", "!roll", "!roll", "!roll 30d6", "I swing [[1d20]] [[1/(1d2-1)]]", "!status", "!roll d7",
		"!attack", "!attack with Jab", "!dodge", "!take", "!rematch", "!join", "!nonsense", "!rest",
	}
	for seed := range uint64(10) {
		worked, source := 0, rand.New(rand.NewPCG(seed, 0))
		b := newBench(t, Options{Throttle: true, Script: func(sides int) (int, error) {
			worked++
			if sides == breaksTheCommit {
				return 0, errors.New("the disk is full")
			}
			return 0, nil
		}})
		b.duel()
		failed, dropped := 0, 0
		for range 300 {
			var inputs []Input
			for range 1 + source.IntN(4) {
				inputs = append(inputs, Input{Network: "net", Event: said([]chat.User{ann, bob}[source.IntN(2)], lines[source.IntN(len(lines))])})
			}
			b.clock = b.clock.Add(time.Duration(source.IntN(4)) * time.Second)
			outcomes, err := b.Handle(b.clock, inputs...)
			if err != nil {
				failed++
			}
			dropped += max(0, len(inputs)-len(outcomes))
		}
		b.expect(said(cam, "!roll d4"), "Cam rolls")
		var next uint64
		for _, entry := range b.journal() {
			for _, draw := range entry.Draws {
				if draw.Number != next {
					t.Fatalf("seed %d: draw %d stands where %d should", seed, draw.Number, next)
				}
				next++
			}
		}
		if int(next) != worked || failed == 0 || dropped == 0 {
			t.Errorf("seed %d: %d dice were worked out and %d spent, with %d failed commits and %d dropped commands", seed, worked, next, failed, dropped)
		}
	}
}

func TestAThrottledRollDrawsNothing(t *testing.T) {
	worked := 0
	b := newBench(t, Options{Throttle: true, Script: func(int) (int, error) { worked++; return 0, nil }})
	b.duel()
	b.post(said(ann, "!attack"), said(bob, "!rest"))
	for range people.Lookups {
		b.post(said(ann, "!status"))
	}
	worked = 0
	b.expect(said(ann, "!roll 1/(2d6/10)"), "Easy")
	b.expect(said(ann, "[[1/(2d6/10)]]"), "")
	if worked != 0 {
		t.Errorf("%d dice were worked out", worked)
	}
	b.expect(said(ann, "!roll"), "Ann's fists at Bob")
}

func TestAPersonsQuotas(t *testing.T) {
	b := newBench(t, Options{Throttle: true})
	for range people.FreeDice / dice.MaxDice {
		b.expect(said(ann, "!roll 10000d6"), "Ann rolls")
	}
	b.expect(chat.Message{From: ann, Text: "roll 10000d6"}, "free dice for this hour")
	b.clock = b.clock.Add(time.Second)
	b.expect(said(ann, "!roll 2d6"), "Ann rolls")

	for i := range people.Changes {
		b.expect(said(bob, fmt.Sprint("!new npc Imp", i)), "makes")
	}
	b.expect(said(bob, "!new npc Late"), "Easy")
	b.clock = b.clock.Add(people.ChangeWindow)
	b.expect(said(bob, "!new power Jab for=Imp*"), "makes")
	b.expect(said(bob, "!new power Kick for=Imp*"), "may make 400 sheets")
	b.expect(said(ann, "!spar"), "Round 1")
	b.expect(said(bob, "!delete Imp1*"), "deletes")
	b.expect(said(bob, "!new power Kick for=Imp*"), "makes")
}

func TestNextIsThrottledAndWaitsBehindOthers(t *testing.T) {
	b := newBench(t, Options{Throttle: true})
	for _, line := range []string{"!new char X hp=9999 auto=attack,roll,dodge", "!new char Y hp=9999 auto=attack,roll,dodge", "!fight", "!join", "!be X", "!join", "!begin"} {
		b.post(said(ann, line))
	}
	for range people.Lookups {
		if replies := b.expect(said(ann, "!next"), "Round"); !replies[0].Aside {
			t.Error("the round is said ahead of what others ask")
		}
	}
	b.expect(said(ann, "!next"), "Easy")
	b.expect(said(cam, "!next"), "Round")
}

func TestPlayHaltsWhenALineHasSetOffEnough(t *testing.T) {
	b := newBench(t, Options{})
	for i := range 12 {
		b.post(said(ann, fmt.Sprintf("!new char F%d hp=1000000 auto=attack,roll,counter", i)), said(ann, "!new power Nova accuracy=auto damage=10000d1"))
	}
	b.post(said(ann, "!fight"))
	for i := range 12 {
		b.post(said(ann, fmt.Sprint("!be F", i)), said(ann, "!join"))
	}
	b.expect(said(ann, "!begin"), "all that one line may set off")
	b.expect(said(ann, "!rest"), "halted")
	for halts := 1; !strings.Contains(text(b.post(said(ann, "!next"))), "Nobody was asked"); halts++ {
		b.crash()
		if halts > 12 {
			t.Fatal("the round does not end")
		}
	}
	for _, entry := range b.journal() {
		if len(entry.Draws) > 4*dice.MaxDice || slices.ContainsFunc(entry.Draws, func(d journal.Draw) bool { return d.Source == journal.Void }) {
			t.Errorf("entry %d has %d dice, or threw some away", entry.Number, len(entry.Draws))
		}
	}
	if err := b.Check(b.clock); err != nil {
		t.Error(err)
	}
}

func TestTicksCountTowardALine(t *testing.T) {
	b := newBench(t, Options{})
	b.post(said(cam, "!new npc Rat count=12 hp=1000000"), said(ann, "!fight"), said(ann, "!join"), said(cam, "!add Rat*"), said(ann, "!begin"))
	b.post(said(cam, "!effect Rat* Plague poison=10000d1"), said(cam, "!as Rat* rest"))
	b.expect(said(ann, "!rest"), "all that one line may set off")
	for range 12 {
		b.post(said(ann, "!next"))
	}
	b.expect(said(ann, "!get Rat1 hp"), "= 990000")
	b.expect(said(ann, "!get Rat12 hp"), "= 990000")
}

func TestALineThatAsksTooMuchIsRefusedWhole(t *testing.T) {
	b := newBench(t, Options{})
	b.post(said(ann, "!macro a 1"), said(ann, "!macro b a"+strings.Repeat("+a", 19)), said(ann, "!macro c b"+strings.Repeat("+b", 99)))
	b.expect(said(ann, "[[c]]"), "2000")
	b.expect(said(ann, strings.Repeat("[[c]]", 78)), "macros expand")
	for i := range 200 {
		b.post(said(ann, fmt.Sprint("!new npc Imp", i)), said(ann, "!new power Jab"))
	}
	b.expect(said(ann, "!set Jab* damage=1d6["+strings.Repeat("x", 900)+"]"), "too much for one line")
	b.expect(said(ann, "!get Imp0.Jab damage"), "= 1d6")
}

func TestBigRollsAreStoredCompactly(t *testing.T) {
	b := newBench(t, Options{})
	b.post(said(cam, "!roll 10000d6"), said(cam, "!roll 9999d2!"), said(cam, "!roll 100x50d1000000+d4+d6"))
	if size := b.size(); size > 150<<10 {
		t.Errorf("they took %d bytes", size)
	}
	for i, draw := range b.journal()[2].Draws {
		if want := []int{4, 6, 1000000}[min(2, (i+2)%52)]; draw.Sides != want || draw.Face < 1 || draw.Number != uint64(20000+i) || draw.Source != journal.Fair {
			t.Fatalf("draw %d is %+v", i, draw)
		}
	}
}

func (b *bench) size() (size int64) {
	if err := b.site.DB.View(func(tx *storage.Tx) error { size = tx.Size(); return nil }); err != nil {
		b.t.Fatal(err)
	}
	return size
}

func TestTwoBotsFallSilent(t *testing.T) {
	for _, opener := range []string{"alpha: roll 1d6 [[1d0]]", "!roll d6 # [[1d0]]", "!roll d6 # [[1d6]]"} {
		bots := map[string]*bench{"alpha": newBench(t, Options{Throttle: true}), "beta": newBench(t, Options{Throttle: true})}
		waiting, lines := []chat.Message{said(ann, opener)}, 0
		for ; len(waiting) > 0 && lines < 100; waiting, lines = waiting[1:], lines+1 {
			for nick, b := range bots {
				message := waiting[0]
				message.BotNick = nick
				if message.From.Nick == nick {
					continue
				}
				b.clock = b.clock.Add(time.Hour)
				for _, reply := range b.post(message) {
					waiting = append(waiting, said(user(nick, "bot@host"), reply.Speech.Plain()))
				}
			}
		}
		if lines > 20 {
			t.Errorf("%s: they traded %d lines", opener, lines)
		}
	}
}

func TestOneSlowJobOverAllTables(t *testing.T) {
	b := newBench(t, Options{Throttle: true})
	b.expect(said(ann, "!odds 100d100!k50"), "")
	b.expect(chat.Message{From: ann, Text: "odds 100d100!k50"}, "still working")
	ctx, stop := context.WithDeadline(t.Context(), time.Time{})
	defer stop()
	job := b.takeJobs()[0]
	job.Run(ctx)
	if outcomes, err := b.Handle(b.clock, Input{done: job}); err != nil || !strings.Contains(text(outcomes[0].Replies), "I stopped working") {
		t.Errorf("got %v and %v", outcomes, err)
	}
}
