package chat

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"
)

var slow = Pace{Burst: 1, Interval: time.Second}

func newOutbox(pace Pace, width int) *Outbox {
	return NewOutbox(NewPacer(pace), func(r Reply) bool { return len(r.Text) <= width })
}

// drain takes every line, as fast as the pace allows.
func drain(o *Outbox) (lines []Reply) {
	for {
		switch line, wait, ok := o.Take(); {
		case ok:
			o.pacer.Spend()
			lines = append(lines, line)
		case wait == 0:
			return lines
		default:
			time.Sleep(wait)
		}
	}
}

func summaries(lines []Reply) (texts []string) {
	for _, line := range lines {
		texts = append(texts, fmt.Sprintf("%s %.20s %d", line.To, line.Text, line.Receipt.Entry))
	}
	return texts
}

func TestRoomsTakeTurnsAndWaitingLinesAreJoined(t *testing.T) {
	for pace, want := range map[Pace][]string{
		{}:   {"#a 1 1", "#b 4 4", "#a 2 2", "#a 3 3"},
		slow: {"#a 1 | 2 | 3 3", "#b 4 4"},
	} {
		synctest.Test(t, func(t *testing.T) {
			o := newOutbox(pace, 100)
			for i, to := range []string{"#a", "#a", "#a", "#b"} {
				o.Put(Reply{To: to, Text: fmt.Sprint(i + 1), Receipt: Delivered{Entry: uint64(i + 1)}})
			}
			if got := summaries(drain(o)); !slices.Equal(got, want) {
				t.Errorf("at %v: got %q, want %q", pace, got, want)
			}
		})
	}
}

func TestASpammerWaitsForEveryoneElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := newOutbox(slow, 400)
		for i := range 3 {
			o.Put(Reply{To: "#a", Text: strings.Repeat(fmt.Sprint(i), 400), For: "eve", Aside: true, Receipt: Delivered{Entry: uint64(i + 1)}})
		}
		o.Put(Reply{To: "#a", Text: "Ann hits", For: "ann", Receipt: Delivered{Entry: 4}})
		o.Put(Reply{To: "#b", Text: "Bob rolls", For: "bob", Aside: true, Receipt: Delivered{Entry: 5}})
		// The hit carries no receipt, which would cover the lines that it passed.
		want := []string{"#a Ann hits 0", "#b Bob rolls 5", "#a 00000000000000000000 1", "#a 11111111111111111111 2", "#a 22222222222222222222 4"}
		if got := summaries(drain(o)); !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	})
}

func TestPrivateLinesGetNoMoreThanEveryOtherTurn(t *testing.T) {
	o := newOutbox(Pace{}, 100)
	for _, to := range []string{"Ann", "Bob", "Cam", "#a", "#a"} {
		o.Put(Reply{To: to, Private: to != "#a", Text: "x"})
	}
	if got, want := summaries(drain(o)), []string{"Ann x 0", "#a x 0", "Bob x 0", "#a x 0", "Cam x 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSplittingLosesNothing(t *testing.T) {
	for _, text := range []string{strings.Repeat("Þóra -1 ", 90), strings.Repeat("龍", 300), strings.Repeat("!op", 99)} {
		o := newOutbox(Pace{}, 101)
		o.Put(Reply{To: "#a", Text: text, Receipt: Delivered{Entry: 7}})
		lines := drain(o)
		var whole string
		for i, line := range lines {
			last := i == len(lines)-1
			if len(line.Text) > 101 || !utf8.ValidString(line.Text) || line.Receipt.Entry == 7 != last || i > 0 && !strings.HasPrefix(line.Text, "…") {
				t.Errorf("line %d is %+v", i, line)
			}
			whole += line.Text
		}
		bare := strings.NewReplacer(" ", "", "…", "")
		if bare.Replace(whole) != bare.Replace(text) {
			t.Errorf("%q became %q", text, whole)
		}
	}
}

func TestAFullQueueKeepsTheFightAndSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := newOutbox(slow, len(overflowNotice))
		o.Put(Reply{To: "#a", Text: "Ann hits"})
		for i := range maxWaiting + 50 {
			o.Put(Reply{To: "#a", Text: fmt.Sprintf("%-50d", i), For: "eve", Aside: true})
		}
		lines := drain(o)
		if len(lines) != maxWaiting+1 || lines[0].Text != "Ann hits" || lines[1].Text != overflowNotice || !strings.HasPrefix(lines[2].Text, "51 ") {
			t.Errorf("got %d lines, starting with %v", len(lines), lines[:3])
		}
	})
}
