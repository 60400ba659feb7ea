package web

import (
	"bufio"
	"bytes"
	"fmt"
	"net/http"
	"sync"
	"syscall"
	"testing"
	"time"

	"rollbot/internal/people"
)

func cpuTime(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// crowdedTable has every seat taken and its page open, on a fight of 15.
type crowdedTable struct {
	*rig
	fighters []string
	// got receives each time that a page has had the awaited text.
	got     chan struct{}
	mu      sync.Mutex
	awaited []byte
}

func newCrowdedTable(b *testing.B) *crowdedTable {
	b.Helper()
	c := &crowdedTable{rig: newRig(b), got: make(chan struct{}, people.MaxSeated)}
	seats := []*visitor{c.seat("@Cam")}
	c.say("@Cam", "!fight")
	for i := 1; i < people.MaxSeated; i++ {
		nick := fmt.Sprint("Player", i)
		seats = append(seats, c.seat(nick))
		if i <= 15 {
			c.fighters = append(c.fighters, nick)
			c.say(nick, "!join")
		}
	}
	c.say("@Cam", "!set Player* maxhp=9000 hp=9000", "!begin")
	c.reach("event: story", func() {
		for _, seat := range seats {
			go c.watch(seat.open(http.MethodGet, seat.page+"?live", "", nil))
		}
	})
	return c
}

func (c *crowdedTable) watch(response *http.Response) {
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	for lines.Buffer(nil, 1<<20); lines.Scan(); {
		c.mu.Lock()
		awaited := c.awaited
		c.mu.Unlock()
		if bytes.Contains(lines.Bytes(), awaited) {
			c.got <- struct{}{}
		}
	}
}

// reach does something, and fails unless every page then gets a text.
func (c *crowdedTable) reach(text string, do func()) {
	c.mu.Lock()
	c.awaited = []byte(text)
	c.mu.Unlock()
	do()
	late := time.After(time.Minute)
	for had := range people.MaxSeated {
		select {
		case <-c.got:
		case <-late:
			c.t.Fatalf("only %d pages got %q", had, text)
		}
	}
	time.Sleep(2 * updateGap) // So that no two lines share an update.
}

// BenchmarkCrowd reports the CPU time of the whole process, the pages' clients too, for
// one line in the chat room of a table with 60 pages open.
func BenchmarkCrowd(b *testing.B) {
	measure := func(name string, line func(c *crowdedTable, n int) (nick, text, shown string)) {
		b.Run(name, func(b *testing.B) {
			c := newCrowdedTable(b)
			n, before := 0, cpuTime(b)
			for ; b.Loop(); n++ {
				nick, text, shown := line(c, n)
				c.reach(shown, func() { c.say(nick, text) })
			}
			b.ReportMetric((cpuTime(b)-before).Seconds()*1000/float64(n), "cpu-ms/op")
			b.ReportMetric(0, "ns/op")
		})
	}
	measure("talk", func(_ *crowdedTable, n int) (string, string, string) {
		text := fmt.Sprintf("This is line %d.", n)
		return "Player20", text, text
	})
	// A move's label is shown once, at the head of its reply.
	measure("move", func(c *crowdedTable, n int) (string, string, string) {
		label := fmt.Sprintf("move-%d-", n)
		return c.fighters[n%len(c.fighters)], "!defend # " + label, label
	})
}
