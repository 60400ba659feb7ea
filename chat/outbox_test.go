package chat

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func drain(o *Outbox, width int, join bool) (lines []Reply) {
	for {
		line, ok := o.Take(func(string) int { return width }, join)
		if !ok {
			return lines
		}
		lines = append(lines, line)
	}
}

func TestRoomsTakeTurns(t *testing.T) {
	for join, want := range map[bool][]string{
		false: {"#a 1 1", "#b 4 4", "#a 2 2", "#a 3 3"},
		true:  {"#a 1 | 2 | 3 3", "#b 4 4"},
	} {
		o := NewOutbox()
		for i, to := range []string{"#a", "#a", "#a", "#b"} {
			o.Put(Reply{To: to, Text: fmt.Sprint(i + 1), Receipt: Delivered{Entry: uint64(i + 1)}})
		}
		var got []string
		for _, line := range drain(o, 100, join) {
			got = append(got, fmt.Sprint(line.To, " ", line.Text, " ", line.Receipt.Entry))
		}
		if !slices.Equal(got, want) {
			t.Errorf("joining %v: got %q, want %q", join, got, want)
		}
	}
}

func TestSplittingLosesNothing(t *testing.T) {
	for _, text := range []string{strings.Repeat("Þóra -1 ", 90), strings.Repeat("龍", 300), strings.Repeat("!op", 99)} {
		o := NewOutbox()
		o.Put(Reply{To: "#a", Text: text, Receipt: Delivered{Entry: 7}})
		lines := drain(o, 101, true)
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

func TestAFullQueueSaysSo(t *testing.T) {
	o := NewOutbox()
	for i := range maxWaiting + 50 {
		o.Put(Reply{To: "#a", Text: fmt.Sprint(i)})
	}
	lines := drain(o, 100, false)
	if len(lines) != maxWaiting+1 || lines[0].Text != overflowNotice || lines[1].Text != "50" {
		t.Errorf("got %d lines, starting with %v", len(lines), lines[:2])
	}
}
