package referee

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"rollbot/chat"
	"rollbot/internal/commands"
	"rollbot/internal/journal"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/classic"
	"rollbot/rounds/system"
	"rollbot/rounds/tiered"
	"rollbot/storage"
)

// A scenario is a table that has been made as costly as the limits allow, and
// lines to try at it. In a line, {word} is one of worstWords[word].
type scenario struct {
	name  string
	setUp func(say func(chat.User, string, ...any))
	lines []string
}

var worstWords = map[string][]string{
	"dice": {
		"10000d1000000", "10000d1", "9999d2!", "10000d1000000k5000", "1d1000000r<999999", "100x100d6k50", "c", "100x c", "100d100!k50", "1d1800", "40d40",
		"3000d6" + strings.Repeat("r1", 150), "100x" + strings.Repeat("d6+d8+", 49) + "1", strings.Repeat("ceil(d6/7)+", 80) + "1", "(100d100)d1000000",
		"{" + strings.Repeat("d99,", 200) + "1}k9", "c/0", "1/0+c", "8d20!!k3", "2d6!k1 adv", "1d6" + strings.Repeat("+1 a b c", 110), "d6 " + strings.Repeat("F1 ", 300),
	},
	"name":  {"F1", "F*", "F", "P*", "P", "F1.P1", "F*.P*", "F.P.F.P.F", "*", "all", strings.Repeat("F P ", 400), strings.Repeat("F1, ", 400), "nobody"},
	"field": {"hp=5", "cost=1", "damage=c", "damage={dice}", "team=" + strings.Repeat("é", 30), strings.Repeat("cost 1 ", 250), "name=Z"},
}

var anywhere = []string{
	"!roll {dice}", "!roll {dice}; {dice}", "!secret {dice}", "[[{dice}]] [[{dice}]]", strings.Repeat("[[c]]", 78), "!odds {dice}", "!macro z {dice}", "!macro", "!roll zzz",
	"!show {name}", "!get {name} hp", "!list", "!status", "!status", "!set {name} {field}", "!delete {name}", "!new power Q {field} for={name}", "!new item Q {field} for={name}",
	"!attack {name}", "!attack {name} with {name}", "!next", "!next", "!next", "!roll", "!join", "!begin", "!help", "!catchup", "!luck",
}

func crowdOf(kind, fields string, fighters, each int, held func(n int) string) func(func(chat.User, string, ...any)) {
	return func(say func(chat.User, string, ...any)) {
		say(cam, "!new %s F count=%d player=Ann hp=1000000 %s", kind, fighters, fields)
		for n := range each {
			say(cam, "!new %s for=F*", held(n))
		}
	}
}

func fighting(before func(func(chat.User, string, ...any))) func(func(chat.User, string, ...any)) {
	return func(say func(chat.User, string, ...any)) {
		before(say)
		for _, line := range []string{"!new npc Boss hp=1000000", "!set Boss team=boss", "!fight", "!add F*, Boss", "!begin"} {
			say(cam, "%s", line)
		}
	}
}

func inTiered(before func(func(chat.User, string, ...any))) func(func(chat.User, string, ...any)) {
	return func(say func(chat.User, string, ...any)) {
		say(cam, "!game tiered")
		before(say)
	}
}

// costliestSystem has all the numbers and moves that a file may, and steps that are as slow, as loud and as many as can be.
func costliestSystem() string {
	sum := strings.Repeat("their v1*0.5+", 70) + "1"
	file := "name = 'worst'\ninitiative = '100d1'\n[counters]\n"
	for i := range 40 {
		file += fmt.Sprintf("%s = { start = 500000000.25, min = -999999999.5, max = 999999999.5 }\n", map[bool]string{true: fmt.Sprint("v", i), false: fmt.Sprintf("a_very_long_name_of_a_count%d", i)}[i < 3])
	}
	file += "[[move]]\nname = 'Spin'\ndoes = '''\n" + strings.Repeat("their v1 -= 1d1000000; say \""+strings.Repeat("{me} {their v1} ", 20)+"\"\n", 29) + "again'''\n"
	file += "[[move]]\nname = 'Sweep'\ntarget = 'enemies'\ndoes = 'their v2 -= 100d1000000k50; again'\n"
	file += "[[move]]\nname = 'Sum'\ntarget = 'self'\ndoes = '''\n" + strings.Repeat("v1 += 0 * ("+sum+")\n", 26) + "again'''\n"
	for i := range 57 {
		file += fmt.Sprintf("[[move]]\nname = 'M%d'\ntarget = 'friends'\nneeds = '%s1'\ndoes = 'their v2 += 1; actions += 1'\n", i, strings.Repeat("their v1*0.5+", 20))
	}
	return file + fmt.Sprintf("[when]\nturn = 'v2 += %s'\nround = 'v2 += %[1]s; again'\nwon = 'v2 += %[1]s; again'\n[end]\nout = '%[1]s < 0'\nwin = '%[1]s < 0'\n", sum)
}

func inSystem(fighters int) func(func(chat.User, string, ...any)) {
	return func(say func(chat.User, string, ...any)) {
		say(cam, "!game worst")
		say(cam, "!new char F count=%d player=Ann team=a", fighters)
		say(cam, "!new npc Boss team=boss auto=off")
		for _, line := range []string{"!fight", "!add F*, Boss", "!begin"} {
			say(cam, "%s", line)
		}
	}
}

func manyPowers(n int) string {
	return fmt.Sprintf("power P%d speed=%d damage=%dd%d!k9", n, n, 20+n, 30+n)
}

func novas(int) string { return "power P1 accuracy=area damage=10000d1000000%2" }

func plagues(n int) string {
	return fmt.Sprintf("power P%d accuracy=area rounds=fight shield=9999d9 regen=9999d9 %s", n, []string{"poison=9999d9 delay=1 damage=1", "cure=yes heal=9999d9"}[n%2])
}

func barrages(n int) string {
	return fmt.Sprintf("power P%d accuracy=area %s", n,
		[]string{"hits=10 damage=9999d1%7 drain=50% recoil=9999d1%2 dispel=yes chance=99% save=99 upkeep=0 hit=-1", "reflect=50% taunt=yes upkeep=0 save=99"}[n%2])
}

func manyItems(n int) string {
	return fmt.Sprintf("item P%d damage=%dd%d!k9 attack=1d%d extra=%dd1000000%%2 attuned=yes", n, 20+n, 30+n, 900+n, 9000+n)
}

var scenarios = []scenario{
	{"sheets", crowdOf("char", "", 100, 48, manyPowers), nil},
	{"prompts", fighting(crowdOf("char", "", 99, 48, manyPowers)), []string{"!rest", "!as F* rest", "!first-strike {name}"}},
	{"automatic", fighting(crowdOf("char", "auto=attack,roll,dodge", 99, 48, manyPowers)), []string{"!as Boss rest", "!balance"}},
	{"area", fighting(crowdOf("char", "auto=roll,dodge", 99, 1, novas)), []string{"!as F* attack all with P1", "!as Boss rest", "!damage F* {dice}"}},
	{"effects", fighting(crowdOf("char", "auto=tactics,roll regen=9999d9", 99, 20, plagues)), []string{"!as Boss rest", "!effect F* Hex poison=9999d9", "!use P1 all"}},
	{"barrage", fighting(crowdOf("char", "auto=tactics,roll reflect=10%", 99, 20, barrages)), []string{"!as Boss rest", "!attack all with P0", "!use P1 all", "!drop P1"}},
	{"gear", inTiered(crowdOf("creature", "", 49, 100, manyItems)), []string{"!loadout", "!loadout {name}", "!drop {name}", "!give {name} to {name}", "!pickup all"}},
	{"blows", inTiered(fighting(crowdOf("creature", "tier=4", 49, 100, manyItems))), []string{"!loadout", "!attack Boss with P1", "!attack Boss", "!done", "!as F* auto attack", "!damage F1* 1000000"}},
	{"steps", inSystem(99), []string{"!spin", "!sweep", "!sum", "!pass", "!auto on", "!rules", "!leave", "!as F* auto on", "!set F* v1=9"}},
	{"duel", inSystem(1), []string{"!spin", "!sweep", "!sum", "!pass", "!auto on", "!auto off", "!fight", "!as Boss spin"}},
	{"bulk", func(say func(chat.User, string, ...any)) { say(cam, "!new npc F count=500") }, []string{"!new power P count=9 for=F*", "!new power P count=4 for=F*", "!undo", "!as F* roll {dice}", "!rule stamina_cap none"}},
}

func expand(source *rand.Rand, line string) string {
	for _, word := range []string{"field", "name", "dice"} {
		for mark := "{" + word + "}"; strings.Contains(line, mark); {
			line = strings.Replace(line, mark, worstWords[word][source.IntN(len(worstWords[word]))], 1)
		}
	}
	return line
}

// cost is the most that any line took of something.
type cost struct {
	amount float64
	line   string
}

func (c *cost) note(amount float64, line string) {
	if amount > c.amount {
		*c = cost{amount, parser.Shorten(line, 60)}
	}
}

// BenchmarkWorstLines plays generated lines at tables that are as costly as the
// limits allow, with no quotas, and reports the worst that any one line did.
// An iteration is a line.
func BenchmarkWorstLines(b *testing.B) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(512 << 20))
	for _, s := range scenarios {
		b.Run(s.name, func(b *testing.B) {
			worst, err := system.Files(nil, commands.NewCatalog().General).Read("worst.toml", costliestSystem())
			if err != nil {
				b.Fatal(err)
			}
			table, source := newBench(b, Options{Games: []*rounds.Game{classic.Game(), tiered.Game(), worst}}), rand.New(rand.NewPCG(1, 2))
			say := func(from chat.User, format string, args ...any) {
				if outcomes, err := table.Handle(table.clock, Input{Network: "net", Event: said(from, fmt.Sprintf(format, args...))}); err != nil || outcomes[0].Refused {
					b.Fatalf("the set-up failed: %v %v", outcomes, err)
				}
			}
			say(ann, "!macro a 1")
			say(ann, "!macro b a%s", strings.Repeat("+a", 19))
			say(ann, "!macro c b%s", strings.Repeat("+b", 99))
			s.setUp(say)
			lines := slices.Concat(anywhere, s.lines, s.lines, s.lines)
			var playerTime, cmTime, stored, heap cost
			for b.Loop() {
				from, worst, line := ann, &playerTime, expand(source, lines[source.IntN(len(lines))])
				if source.IntN(4) == 0 {
					from, worst = cam, &cmTime
				}
				runtime.GC() // So that a line does not pay for the one before.
				began := time.Now()
				table.post(said(from, line))
				worst.note(float64(time.Since(began).Microseconds())/1000, line)
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				heap.note(float64(memory.HeapInuse>>20), line)
				if from == ann {
					stored.note(float64(table.stored)/1024, line)
				}
				table.takeJobs()
				clear(table.memory.Busy)
				// The table must stay as costly as it was made.
				if strings.HasPrefix(line, "!delete") || strings.HasPrefix(line, "!set") {
					table.undoLast(line)
				}
			}
			for unit, worst := range map[string]cost{"player-ms": playerTime, "cm-ms": cmTime, "player-KiB": stored, "heap-MiB": heap} {
				b.ReportMetric(worst.amount, unit)
				b.Logf("%s %.0f: %s", unit, worst.amount, worst.line)
			}
		})
	}
}

func (b *bench) undoLast(line string) {
	for entry, err := range journal.Backward(b.site.DB, 1, 1, b.lastEntry()) {
		if err == nil && entry.Line == line && !entry.Refused {
			b.post(said(cam, "!undo"))
		}
		return
	}
}

func (b *bench) lastEntry() (last uint64) {
	if err := b.site.DB.View(func(tx *storage.Tx) (err error) { last, err = tx.LastEntry(1); return err }); err != nil {
		b.t.Fatal(err)
	}
	return last
}
