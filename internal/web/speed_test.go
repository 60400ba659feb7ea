package web

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"rollbot/internal/referee"
	"rollbot/internal/testkit/chattest"
	"rollbot/storage"
)

// benchTable is five people with their pages open, who fight by taking the first button.
type benchTable struct {
	seats []*visitor
	// shown receives each time that a page has had a move's last part.
	shown chan struct{}
	mu    sync.Mutex
	// moves holds each page's buttons.
	moves []string
}

func (bt *benchTable) watch(i int, response *http.Response) {
	defer response.Body.Close()
	var part strings.Builder
	lines := bufio.NewScanner(response.Body)
	for lines.Buffer(nil, 1<<20); lines.Scan(); {
		part.WriteString(lines.Text())
		if lines.Text() != "" {
			continue
		}
		switch event := part.String(); {
		case strings.HasPrefix(event, `event: partdata: <section id="move"`):
			bt.mu.Lock()
			bt.moves[i] = event
			bt.mu.Unlock()
		case strings.HasPrefix(event, "event: lines") || strings.HasPrefix(event, "event: story"):
			bt.shown <- struct{}{}
		}
		part.Reset()
	}
}

// move makes one, and returns how long it took to reach the last page.
func (bt *benchTable) move() time.Duration {
	bt.mu.Lock()
	asked := slices.IndexFunc(bt.moves, func(html string) bool { return strings.Contains(html, `class="asked"`) })
	button := buttonIn(bt.moves[asked], "!")
	bt.mu.Unlock()
	began := time.Now()
	bt.seats[asked].ask("say", button, http.StatusOK)
	for range bt.seats {
		<-bt.shown
	}
	return time.Since(began)
}

func newBenchTable(b testing.TB, host *visitor, lobby string, number int) *benchTable {
	b.Helper()
	const seats = 5
	host.submit(lobby, url.Values{"name": {fmt.Sprint("Table ", number)}, "game": {"classic"}}, http.StatusOK)
	response := host.open(http.MethodGet, host.page+"?live", "", nil)
	var invitation string
	for lines := bufio.NewScanner(response.Body); invitation == "" && lines.Scan(); {
		invitation = linkText.FindString(lines.Text())
	}
	response.Body.Close()
	host.say(http.StatusOK, "!fight")
	bt := &benchTable{shown: make(chan struct{}, seats), moves: make([]string, seats)}
	for i := range seats {
		v := sit(b, invitation, fmt.Sprint("Player", i))
		v.say(http.StatusOK, "!join")
		bt.seats = append(bt.seats, v)
	}
	host.say(http.StatusOK, "!set Player* maxhp=9000 hp=9000 maxstamina=9000 stamina=9000", "!begin")
	for i, v := range bt.seats {
		go bt.watch(i, v.open(http.MethodGet, v.page+"?live", "", nil))
		<-bt.shown
	}
	return bt
}

// hostTables starts a referee that serves on its own goroutine, as the daemon's does.
func hostTables(b testing.TB, count int) (tables []*benchTable) {
	b.Helper()
	listener, address := listen(b)
	hub := &Hub{}
	options := refereeOptions(address, hub)
	options.Throttle = true
	ref := referee.New(openDB(b, filepath.Join(b.TempDir(), "test.db"), storage.Durable), options)
	link, linkErr := ref.HostLink(time.Now())
	hosting, err := ref.Hosting()
	if err := errors.Join(linkErr, err); err != nil {
		b.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() { ref.Serve(b.Context(), hosting) })
	b.Cleanup(running.Wait)
	serve(b, listener, Options{Desk: Serving(ref), Hub: hub, URL: address, Log: chattest.Log(b)})
	host := sit(b, link, "Host")
	lobby := host.page
	for number := range count {
		tables = append(tables, newBenchTable(b, host, lobby, number))
	}
	return tables
}

// Most tests hold one lock around the referee and its clock, which would hide a race from the detector.
func TestTablesPlayAtOnce(t *testing.T) {
	var playing sync.WaitGroup
	tables := hostTables(t, 3)
	for _, bt := range tables {
		playing.Go(func() {
			for range len(bt.seats) {
				bt.move()
			}
		})
	}
	playing.Wait()
	for _, bt := range tables {
		needText(t, bt.seats[0].get(bt.seats[0].page, http.StatusOK), "<h2>Round 2")
		// Its answer comes from a job, on another goroutine.
		bt.seats[0].say(http.StatusOK, "!odds 1d4 > 3")
		bt.seats[0].follow().Expect(`1d4.*25(\.0+)?%`)
	}
}

// BenchmarkSeats has 200 people at 40 tables, with every move synced to disk. Each
// table makes a move a second, at a random moment, and b.N is the seconds.
func BenchmarkSeats(b *testing.B) {
	tables := hostTables(b, 40)
	var delays, alone []time.Duration
	for range 20 {
		time.Sleep(2 * updateGap)
		alone = append(alone, tables[len(alone)].move())
	}
	for b.Loop() {
		second, took := time.After(time.Second), make(chan time.Duration)
		for _, bt := range tables {
			time.AfterFunc(rand.N(time.Second), func() { took <- bt.move() })
		}
		for range tables {
			delays = append(delays, <-took)
		}
		<-second
	}
	slices.Sort(delays)
	slices.Sort(alone)
	worst := delays[len(delays)*99/100]
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(worst.Seconds()*1000, "p99-ms")
	b.ReportMetric(float64(worst)/float64(alone[len(alone)/2]), "p99/lone-move")
	b.ReportMetric(float64(firstVisit(tables[0].seats[0]))/1024, "first-visit-KiB")
}

// firstVisit counts the bytes of a door, a seat's page and its stream's first update.
func firstVisit(v *visitor) int {
	v.say(http.StatusOK, "!seat")
	page := v.get(v.page, http.StatusOK)
	_, update := v.followFrom(cursorText.FindStringSubmatch(page)[1]).Until("event: at")
	return len(newVisitor(v.t).get(linkText.FindString(page), http.StatusOK)) + len(page) + len(strings.Join(update, "\n"))
}

func TestAFirstVisitIsSmall(t *testing.T) {
	r := newRig(t)
	cam := r.seat("@Cam")
	r.say("@Cam", "!load foundry", "!fight", "!spawn Wharfrat 6", "!add all char", "!begin")
	r.say("Ann", slices.Repeat([]string{strings.Repeat("talk ", 60)}, storyLength)...)
	needText(t, cam.get(cam.page, http.StatusOK), "Round 1", "Wharfrat6")
	if size := firstVisit(cam); size > 150<<10 {
		t.Errorf("a CM's first visit to a big fight takes %d KiB", size>>10)
	}
}
