package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"rollbot/internal/config"
	"rollbot/internal/control"
	"rollbot/internal/recap"
	"rollbot/internal/testkit/ci"
	"rollbot/internal/testkit/irctest"
	"rollbot/internal/upkeep"
)

// rollbot runs the program, and returns all that it printed.
func rollbot(t *testing.T, args ...string) (string, error) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "rollbot", args...).CombinedOutput()
	return string(out), err
}

func mustSay(t *testing.T, args []string, wanted ...string) string {
	t.Helper()
	out, err := rollbot(t, args...)
	for _, want := range wanted {
		if !strings.Contains(out, want) {
			t.Errorf("%v does not say %q: %s", args, want, out)
		}
	}
	if err != nil {
		t.Fatalf("%v: %v: %s", args, err, out)
	}
	return out
}

// playInto plays a script into a database, and returns the log.
func playInto(t *testing.T, db, at, script string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "script.play")
	must(t, os.WriteFile(file, []byte(script), 0o600))
	return mustSay(t, []string{"play", "--db", db, "--at", at, file})
}

// needSound checks a database, verifies the dice of its first table, and returns its exports in all formats.
func needSound(t *testing.T, db string) (exports string) {
	t.Helper()
	const room = "#table"
	mustSay(t, []string{"check", "--db", db}, "is sound")
	file := filepath.Join(t.TempDir(), "all.json")
	mustSay(t, []string{"export", "--db", db, "--room", room, "-o", file})
	mustSay(t, []string{"verify", file}, "No fault found")
	for _, format := range recap.Formats {
		exports += mustSay(t, []string{"export", "--db", db, "--room", room, "--secrets", "--format", format.Name})
	}
	return exports
}

const quillsEvening = `
<Bob> !roll
<@Cam> !scene start Dusk
<Quillon> my landlord is a vampire
<Quillon> !macro zweihander 2d6+3
<Quillon> !roll zweihander for Ottoline # swings for the fences
<Quillon> !roll 2d6+gibberish*
<Quillon to rollbot> roll 1d20 a whispered wish
<Bob> well met, Quillon! And you, Tranquillon
<Quillon> !fight Bob
<Bob> !join
<Quillon> !attack with Jab # a flourish of steel
<@Cam> !effect Quillon Marked hit=1
<@Cam> !undo
<@Cam> !end
<Quillon> !set about="born in a lighthouse"
<Bob> !show Quillon
<Quillon> !save
<Quillon> !new char "Quillon the Bold"
<@Cam> !copy Quillon count=2
<@Cam> !set Quillon2 secret=yes
<@Cam> !cm add Quillon
<Quillon> !tiered new char Soul
<Quillon> !divine new god Dawn
<Quillon> !divine set Dawn ap=9 # a gift to myself
<@Cam> !scene end
:room #side
<@Cam> !ignore Quillon
`

func TestForgetLeavesNothingOfAPerson(t *testing.T) {
	t.Parallel()
	db := filepath.Join(t.TempDir(), "club.db")
	playInto(t, db, "2027-01-04T20:00:00Z", quillsEvening)
	traces := []string{"quillon", "landlord", "zweihander", "ottoline", "fences", "gibberish", "whispered", "flourish", "lighthouse", "a gift to"}
	found := func(text string) []string {
		text = strings.ReplaceAll(strings.ToLower(text), "tranquillon", "")
		return slices.DeleteFunc(slices.Clone(traces), func(trace string) bool { return !strings.Contains(text, trace) })
	}
	read := func() string {
		data, err := os.ReadFile(db)
		must(t, err)
		return string(data)
	}
	before := read()
	if got := found(before); len(got) != len(traces) {
		t.Fatalf("at the start the file holds only %q", got)
	}
	mustSay(t, []string{"forget", "--db", db, "quillon", "--dry-run"}, "1 line of talk", "dry run")
	if out, err := rollbot(t, "forget", "--db", db, "Nemo"); err == nil || !strings.Contains(out, "nobody called Nemo") || read() != before {
		t.Errorf("a dry run or a wrong nick changed the file, or gave %v: %s", err, out)
	}

	report := mustSay(t, []string{"forget", "--db", db, "quillon"}, "still hold them", "club-before-forget-")
	standIn := regexp.MustCompile(`Someone-\w+`).FindString(report)
	exports := needSound(t, db)
	if got := found(read() + exports); len(got) > 0 {
		t.Errorf("%q is still there", got)
	}
	for _, want := range []string{"well met, " + standIn + "! And you, Tranquillon", standIn + " rolls 2d6+3", standIn + " challenges Bob"} {
		if !strings.Contains(exports, want) {
			t.Errorf("the exports lack %q", want)
		}
	}

	// Undo finds the sheets by their new names. Whoever comes with the old nick is a stranger, but still ignored.
	log := playInto(t, db, "2027-01-04T21:00:00Z", `
		<@Cam> !undo 5
		<@Cam> !get `+standIn+` hp
		<@Cam> !cm list
		<Quillon> !show
		<Quillon> !library
		:room #side
		<Quillon> !roll 1d1+41
		<@Cam> !unignore Quillon
		<Quillon> !roll 1d1+76`)
	for _, want := range []string{standIn + " hp = 20", "CMs: Cam.", "You have no character", "library is empty", "= 77"} {
		if !strings.Contains(log, want) || strings.Contains(log, "= 42") {
			t.Errorf("there is no %q, or the ignored one was heard:\n%s", want, log)
		}
	}
	mustSay(t, []string{"check", "--db", db})
}

func TestForgettingANickThatIsAWordOfTheGame(t *testing.T) {
	t.Parallel()
	for _, nick := range []string{"hit", "classic", "char", "name", "fair", "declare"} {
		db := filepath.Join(t.TempDir(), "club.db")
		playInto(t, db, "2027-01-04T20:00:00Z", strings.ReplaceAll(":dice 1 9 6 6\n<X> !fight Bob\n<Bob> !join\n<X> !attack\n<Bob> !rest\n<X> !roll", "X", nick))
		mustSay(t, []string{"forget", "--db", db, nick})
		if exports := needSound(t, db); !strings.Contains(exports, `"outcome":"hit"`) {
			t.Errorf("forgetting %s has changed an outcome", nick)
		}
		if log := playInto(t, db, "2027-01-04T20:01:00Z", "<Bob> !defend"); !strings.Contains(log, "Bob will defend") {
			t.Errorf("after %s is forgotten: %s", nick, log)
		}
	}
}

func TestPruneKeepsWhatIsLeftWhole(t *testing.T) {
	t.Parallel()
	db := filepath.Join(t.TempDir(), "club.db")
	playInto(t, db, "2027-01-04T20:00:00Z", "<@Cam> !scene start Old\n<Ann> old talk\n<Ann> !spar\n<Ann> !auto roll\n<Ann> !roll 1/(1d1-1)\n"+
		strings.Repeat("<Ann> !help\n", 700)+"<@Cam> !end\n<@Cam> !scene end\n<Ann> !recover\n<Ann> !fight Bob\n<Bob> !join\n<Ann> !roll 1d6 in the long fight\n"+
		":wait 30d\n<Ann> !status\n<@Cam> !fair reveal")
	size := func() int64 {
		info, err := os.Stat(db)
		must(t, err)
		return info.Size()
	}
	before, prune := size(), []string{"prune", "--db", db, "--before", "2027-01-20"}
	mustSay(t, append(prune, "--dry-run"), "refusals emptied: 70")
	mustSay(t, prune, "club-before-prune-")
	exports := needSound(t, db)
	if strings.Contains(exports, "!help") || !strings.Contains(exports, "!status") || !strings.Contains(exports, "old talk") || !strings.Contains(exports, "!auto roll") || size() > before/2 {
		t.Errorf("the file went from %d to %d bytes, and exports:\n%.2000s", before, size(), exports)
	}
	mustSay(t, prune, "nothing so old")

	mustSay(t, append(prune, "--history"), "1 line of talk")
	exports = needSound(t, db)
	if strings.Contains(exports, "old talk") || strings.Contains(exports, "Rusty") || !strings.Contains(exports, "in the long fight") {
		t.Errorf("the exports are:\n%.2000s", exports)
	}
	if list := mustSay(t, []string{"export", "--db", db, "--list"}, "fight 2"); strings.Contains(list, "fight 1") || strings.Contains(list, "scene") {
		t.Errorf("there is still %s", list)
	}
	log := playInto(t, db, "2027-02-04T20:00:00Z", strings.Repeat("<Bob> !roll\n", 300)+"<Bob> !defend\n<Ann> !catchup\n<Ann> !recap\n<Ann> !luck\n<Ann> !recap fight 1\n<@Cam> !undo 3\n<@Cam> !scene start New")
	if strings.Contains(log, "went wrong") || !strings.Contains(log, "There is no fight 1") || !strings.Contains(log, "starts scene 2") {
		t.Errorf("play goes on with %s", log[len(log)-1500:])
	}
	needSound(t, db)
}

func TestChangesSurviveSIGKILL(t *testing.T) {
	ci.Only(t)
	t.Parallel()
	original := filepath.Join(t.TempDir(), "club.db")
	playInto(t, original, "2027-01-04T20:00:00Z", quillsEvening+":room #table\n"+strings.Repeat("<Quillon> !status\n", 300))
	data, err := os.ReadFile(original)
	must(t, err)
	state := func(db string) string {
		mustSay(t, []string{"check", "--db", db})
		text := mustSay(t, []string{"tables", "--db", db}) + mustSay(t, []string{"export", "--db", db, "--room", "#side"})
		log, _ := rollbot(t, "export", "--db", db, "--room", "#table")
		return regexp.MustCompile(`Someone-\w+`).ReplaceAllString(text+log, "Someone")
	}
	before, moments := state(original), rand.New(rand.NewPCG(3, 3))
	for _, args := range [][]string{{"forget", "Quillon"}, {"prune", "--before", "2028-01-01", "--history"}, {"tables", "move", "#table", "#hall"}} {
		var after string
		var took time.Duration
		for kill := range 1 + *kills/2 {
			db := filepath.Join(t.TempDir(), "club.db")
			must(t, os.WriteFile(db, data, 0o600))
			command, began := exec.CommandContext(t.Context(), "rollbot", append(args, "--db", db)...), time.Now()
			must(t, command.Start())
			if kill == 0 {
				must(t, command.Wait())
				took, after = time.Since(began), state(db)
				continue
			}
			time.Sleep(time.Duration(moments.Int64N(int64(took))))
			_ = command.Process.Kill() // It may be done already.
			_ = command.Wait()
			if got := state(db); got != before && got != after || before == after {
				t.Fatalf("%v left neither the old state nor the new:\n%.1000s", args, got)
			}
		}
	}
}

func TestOperatingARunningDaemon(t *testing.T) {
	t.Parallel()
	address, folder := irctest.NgIRCd(t, ""), t.TempDir()
	file, db := filepath.Join(folder, "config.toml"), filepath.Join(folder, "rollbot.db")
	configure := func(top, network string) {
		must(t, os.WriteFile(file, fmt.Appendf(nil, "%s\n[[irc]]\nserver = \"irc://%s\"\n%s\n", top, address, network), 0o600))
	}
	configure("", `join = ["#old"]`)
	mustSay(t, []string{"serve", "--check", "--config", file}, "1 network")
	if out, err := rollbot(t, "status", "--config", file); err == nil || !strings.Contains(out, "is the daemon running?") {
		t.Errorf("with no daemon, status gave %v: %s", err, out)
	}
	bot, log := daemon(t, "--config", file, "--no-throttle")
	log.Expect("joined")
	cam := irctest.Dial(t, address, "Cam", "#old")
	cam.Send("PRIVMSG #old :!new char Volt", "PRIVMSG #old :!whoami")
	entry := cam.Expect(`PRIVMSG Cam :.*you are a player.*Volt.*(admins = \[".*"\])`)[1]

	configure("prefixes = [\"!\"]\n[rules]\nroll = \"1d1+41\"\n[log]\nlevel = \"debug\"", "join = [\"#new\"]\n"+entry)
	mustSay(t, []string{"reload", "--config", file}, "Applied: [rules], [log], join of 127.0.0.1, admins of 127.0.0.1.", "needed for: prefixes.")
	cam.Expect(`^:rollbot!\S+ PART #old`)
	log.Expect("joined.*#new")
	cam.Send("JOIN #new")
	cam.Expect(" 366 ")
	mustSay(t, []string{"tables", "move", "#old", "#new", "--db", db}, "127.0.0.1/#old becomes 127.0.0.1/#new")
	cam.Send("PRIVMSG #new :!roll", "PRIVMSG #new :just talking", "PRIVMSG #new :!whoami")
	cam.Expect("= .?42")
	cam.Expect("a CM, since you are an admin.*Volt")
	log.Expect(`passed over a line.*nick=Cam.*is talk`)
	mustSay(t, []string{"status", "--config", file}, "connected as rollbot", "#new: ok")

	configure("[rules]\nroll = \"lots\"", `join = ["#third"]`)
	must(t, bot.Process.Signal(syscall.SIGHUP))
	log.Expect("could not reload.*config.toml:2")
	mustSay(t, []string{"status", "--config", file}, "#new: ok")

	// A player at a new address is told whose the sheet is. A CM can keep one for someone absent.
	cam.Send("PRIVMSG #new :!new char Amp player=Zed", "PRIVMSG #new :!set Volt player=Cam")
	cam.Expect("Zed is not here, so Amp is only kept")
	zed := irctest.Dial(t, address, "Zed", "#new")
	zed.Send("PRIVMSG #new :!recover")
	cam.Send("PRIVMSG #new :" + zed.Expect(`You have no character.*Amp belongs to another Zed.* (!set Amp player=Zed)`)[1])
	zed.Expect("Cam sets Amp")
	zed.Send("PRIVMSG #new :!show")
	zed.Expect(`Amp \(char\)`)

	mustSay(t, []string{"forget", "--db", db, "mask:zed!~zed@127.0.0.1"})
	cam.Send("PRIVMSG #new :!get Amp player")
	cam.Expect("player = Someone")
	mustSay(t, []string{"tables", "delete", "#new", "--db", db}, "is deleted")
	cam.Send("PRIVMSG #new :!list")
	cam.Expect("There is none yet")
	mustSay(t, []string{"check", "--db", db})

	must(t, bot.Process.Signal(syscall.SIGTERM))
	must(t, bot.Wait())
	configure("", "name = \"renamed\"\njoin = [\"#new\"]")
	_, log = daemon(t, "--config", file)
	log.Expect(`tables on a network that the config lacks.*network=127.0.0.1`)
	log.Expect("joined")
	mustSay(t, []string{"tables", "move", "127.0.0.1/", "renamed/", "--db", db}, "people go with")
	cam.Send("PRIVMSG #new :!whoami")
	cam.Expect(`\(person 1\)`)
}

// BenchmarkUpkeep changes a journal of 1,000,000 entries, with its backup, and reports the most that the heap held.
func BenchmarkUpkeep(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(gcPercent)) // As in the daemon.
	for _, entries := range []uint64{*benchEntries / 10, *benchEntries} {
		long := longTable(b, entries)
		h := holder{db: long.DB(), referee: long.Referee(), config: config.Config{DB: long.path}}
		measure := func(name string, run func() (string, error)) {
			b.Run(fmt.Sprint(name, "/", entries), func(b *testing.B) {
				var heap uint64
				done := make(chan error)
				debug.FreeOSMemory()
				go func() {
					_, err := run()
					done <- err
				}()
				for sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}; ; {
					select {
					case err := <-done:
						if err != nil {
							b.Fatal(err)
						}
						b.ReportMetric(float64(heap)/(1<<20), "heap-MiB")
						return
					case <-time.After(10 * time.Millisecond):
						metrics.Read(sample)
						heap = max(heap, sample[0].Value.Uint64())
					}
				}
			})
		}
		measure("move", func() (string, error) {
			return moveChange.run(b.Context(), h, changeRequest[moveTableCommand]{Args: moveTableCommand{From: "#docks", To: "#pier"}, daily: true}, control.Output{})
		})
		measure("forget", func() (string, error) {
			return forgetChange.run(b.Context(), h, changeRequest[upkeep.Forgetting]{Args: upkeep.Forgetting{Who: []string{"Ann"}}, daily: true}, control.Output{})
		})
		measure("prune", func() (string, error) {
			// The tour takes an hour each time, so this is about half of them.
			half := time.Now().Add(time.Duration(entries/100) * time.Hour)
			return pruneChange.run(b.Context(), h, changeRequest[upkeep.Pruning]{Args: upkeep.Pruning{Before: half, History: true}, daily: true}, control.Output{})
		})
	}
}
