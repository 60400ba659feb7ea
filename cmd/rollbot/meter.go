package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"rollbot/chat/console"
	"rollbot/internal/recap"
)

// meterPause is how long work runs before its progress is shown, and between updates.
const meterPause = 250 * time.Millisecond

// meter shows progress on one line of a terminal, and passes the work's output on.
type meter struct {
	out io.Writer
	// screen is nil if nobody is watching.
	screen io.Writer
	// shared is set if the output goes to the screen as well.
	shared bool
	next   time.Time
	width  int
}

func newMeter(out io.Writer) *meter {
	m := &meter{out: out, next: time.Now().Add(meterPause), shared: out == os.Stdout && console.IsTerminal(os.Stdout)}
	if console.IsTerminal(os.Stderr) {
		m.screen = os.Stderr
	}
	return m
}

func (m *meter) Write(data []byte) (int, error) {
	if m.shared {
		m.clear()
		m.screen = nil
	}
	return m.out.Write(data)
}

func (m *meter) show(p recap.Progress) {
	if m.screen == nil || time.Now().Before(m.next) {
		return
	}
	text := fmt.Sprintf("%s: %d%% (%d of %d entries)", p.Stage, 100*p.Done/max(1, p.Total), p.Done, p.Total)
	m.width, m.next = max(m.width, len(text)), time.Now().Add(meterPause)
	_, _ = fmt.Fprintf(m.screen, "\r%-*s", m.width, text)
}

func (m *meter) clear() {
	if m.width > 0 {
		_, _ = fmt.Fprintf(m.screen, "\r%s\r", strings.Repeat(" ", m.width))
		m.width = 0
	}
}
