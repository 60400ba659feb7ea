package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"rollbot/internal/journal"
	"rollbot/internal/referee"
	"rollbot/internal/testkit/loadtest"
	"rollbot/rounds"
	"rollbot/storage"
)

var kills = flag.Int("kills", 25, "how many times the crash test kills the daemon")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// underLoad starts a daemon on a server that the test plays.
func underLoad(t *testing.T, db string, rooms []string, args ...string) (*loadtest.Server, *exec.Cmd) {
	t.Helper()
	server, err := loadtest.Listen(t.Context())
	must(t, err)
	bot := exec.CommandContext(t.Context(), "rollbot", append([]string{
		"serve", "--no-throttle", "--db", db, "--irc", "irc://" + server.Address(), "--join", strings.Join(rooms, ","),
	}, args...)...)
	must(t, bot.Start())
	return server, bot
}

// crashes is what the players know, and what the journal has been seen to hold.
type crashes struct {
	t     *testing.T
	db    string
	rooms []*loadtest.Room
	names []string

	sent, answers int
	// answered holds, by label, the replies that have not yet been found in the journal.
	answered  map[string]string
	journaled map[string]bool
	// read and draws are by table, and damage by fighter.
	read, draws map[storage.TableID]uint64
	damage      map[string]int
}

func TestSIGKILLLosesNothing(t *testing.T) {
	t.Parallel()
	c := crashes{
		t: t, db: filepath.Join(t.TempDir(), "crash.db"), answered: map[string]string{}, journaled: map[string]bool{},
		read: map[storage.TableID]uint64{}, draws: map[storage.TableID]uint64{}, damage: map[string]int{},
	}
	c.rooms, c.names = loadtest.Rooms(20)
	moments := rand.New(rand.NewPCG(7, 7))
	for kill := range *kills {
		moment := time.Duration(moments.Int64N(int64(60 * time.Millisecond)))
		if kill%5 == 0 {
			// Also while it starts, and the first time while it makes the file.
			server, bot := underLoad(t, c.db, c.names)
			time.Sleep(moment / 2)
			c.reap(server, bot)
		}
		c.playUntilKilled(kill == 0, moment)
		c.audit()
	}
	if c.answers < *kills {
		t.Errorf("only %d commands were answered", c.answers)
	}
	t.Logf("%d kills; %d commands were sent, %d saved and %d answered", *kills, c.sent, len(c.journaled), c.answers)
}

func (c *crashes) reap(server *loadtest.Server, bot *exec.Cmd) {
	_ = bot.Process.Kill() // It may be dead already.
	if err := bot.Wait(); bot.ProcessState.Exited() {
		c.t.Fatalf("the daemon stopped by itself: %v", err)
	}
	must(c.t, server.Close())
}

var label = regexp.MustCompile(`^(?:\S+ » )?(“(c\d+)” .*)`)

func (c *crashes) playUntilKilled(first bool, moment time.Duration) {
	server, bot := underLoad(c.t, c.db, c.names)
	defer c.reap(server, bot)
	must(c.t, server.Admit(len(c.rooms)))
	if first {
		must(c.t, server.StartDuels(c.rooms))
	}
	c.needHealthAsJournaled(server)

	killed := make(chan struct{})
	time.AfterFunc(moment, func() {
		close(killed)
		_ = bot.Process.Kill() // The reaping shows whether it worked.
	})
	err := server.Drive(c.rooms, func(r *loadtest.Room, line string) (bool, error) {
		if match := label.FindStringSubmatch(line); match != nil {
			c.answered[match[2]] = match[1]
			c.answers++
		}
		whole, err := loadtest.Duel(r, line)
		must(c.t, err)
		if whole {
			c.sent++
			r.Command += fmt.Sprint(" # c", c.sent)
		}
		return whole, nil
	}, func(*loadtest.Room, string) bool { return true })
	select {
	case <-killed:
	default:
		c.t.Fatalf("before the kill: %v", err)
	}
}

// needHealthAsJournaled would find a command that was applied twice, or by half.
func (c *crashes) needHealthAsJournaled(server *loadtest.Server) {
	want := map[string]bool{}
	for _, r := range c.rooms {
		for _, name := range r.Players {
			server.Say(r.Name, "Cam", "!get "+name+" hp")
			want[fmt.Sprintf("%s hp = %d", name, rounds.MaxAmount-c.damage[name])] = true
		}
	}
	for len(want) > 0 {
		_, line, err := server.Next()
		must(c.t, err)
		if strings.Contains(line, " hp = ") && !strings.HasPrefix(line, "(Earlier)") && !want[line] {
			c.t.Fatalf("got %q, want one of %v", line, want)
		}
		delete(want, line)
	}
}

func (c *crashes) audit() {
	db, err := storage.Open(c.db, storage.ReadOnly)
	must(c.t, err)
	defer db.Close()
	_, err = db.Check()
	must(c.t, err)
	must(c.t, referee.New(db, referee.Options{Games: games()}).Check(time.Now()))

	for table := storage.TableID(1); int(table) <= len(c.rooms); table++ {
		for entry, err := range journal.Entries(db, table, c.read[table]+1) {
			must(c.t, err)
			c.read[table]++
			c.auditEntry(entry)
		}
	}
	if len(c.answered) > 0 {
		c.t.Fatalf("answered, but not in the journal as such: %q", c.answered)
	}
}

func (c *crashes) auditEntry(entry *journal.Entry) {
	if entry.Label != "" {
		if c.journaled[entry.Label] {
			c.t.Fatalf("%s was run twice", entry.Line)
		}
		c.journaled[entry.Label] = true
		// The room may have had the prompt on a line of its own.
		if answer := c.answered[entry.Label]; answer != "" && strings.HasPrefix(entry.Replies[0].Text, answer) {
			delete(c.answered, entry.Label)
		}
	}
	for _, draw := range entry.Draws {
		if draw.Number != c.draws[entry.Table] {
			c.t.Fatalf("%s took draw %d, want %d", entry.Line, draw.Number, c.draws[entry.Table])
		}
		c.draws[entry.Table]++
	}
	for _, event := range entry.Events {
		if event.Kind == rounds.Damaged {
			c.damage[event.Targets[0].Name] += event.Amount
		}
	}
}
