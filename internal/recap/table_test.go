package recap_test

import (
	"strings"
	"testing"

	"rollbot/internal/play"
	"rollbot/internal/recap"
	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/classic"
	"rollbot/rounds/divine"
	"rollbot/rounds/godwar"
	"rollbot/rounds/tiered"
)

// table is a local table with the means to export it.
type table struct {
	*play.Table
	t *testing.T
}

func played(t *testing.T, script string) table {
	t.Helper()
	opened := table{transcript.Open(t, classic.Game(), tiered.Game(), divine.Game(), godwar.Game()), t}
	opened.play(script)
	return opened
}

// play returns the replies to a script, none of whose lines may be refused.
func (tb table) play(script string) string {
	tb.t.Helper()
	var replies []string
	for line := range strings.Lines(script) {
		result, err := tb.Do(line)
		if err != nil || result != nil && result.Status == play.Refused && !strings.Contains(line, "# refused") {
			tb.t.Fatalf("%s: %v, %v", line, result, err)
		}
		if result != nil {
			replies = append(replies, tb.Log(*result)...)
		}
	}
	return strings.Join(replies, "\n")
}

func (tb table) library() recap.Library {
	return tb.Referee().Library()
}

func (tb table) export(request recap.Request) string {
	tb.t.Helper()
	var out strings.Builder
	if _, err := tb.library().Export(tb.t.Context(), &out, request, nil); err != nil {
		tb.t.Fatal(err)
	}
	return out.String()
}

func need(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func forbid(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, word := range unwanted {
		if at := strings.Index(text, word); at >= 0 {
			t.Errorf("%q is in: …%s…", word, text[max(0, at-80):min(len(text), at+120)])
		}
	}
}

func eachFormat(t *testing.T, check func(t *testing.T, format string)) {
	t.Helper()
	for _, format := range recap.Formats {
		t.Run(format.Name, func(t *testing.T) { check(t, format.Name) })
	}
}
