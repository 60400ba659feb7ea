package main

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"rollbot/internal/recap"
)

func TestProgressShowsOnlyForLongWorkAndMakesWayForOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		m := newMeter(&screen)
		m.screen, m.shared = &screen, true
		for done := range uint64(4) {
			m.show(recap.Progress{Stage: "reading", Done: done, Total: 4})
			time.Sleep(meterPause / 2)
		}
		if _, err := io.WriteString(m, "log"); err != nil {
			t.Fatal(err)
		}
		m.show(recap.Progress{Stage: "writing", Done: 1, Total: 4})
		const shown = "reading: 50% (2 of 4 entries)"
		if want := "\r" + shown + "\r" + strings.Repeat(" ", len(shown)) + "\rlog"; screen.String() != want {
			t.Errorf("the screen got %q, want %q", &screen, want)
		}
	})
}
