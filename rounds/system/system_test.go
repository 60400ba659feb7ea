package system_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/play"
	"rollbot/internal/recap"
	"rollbot/internal/testkit/transcript"
	"rollbot/rounds"
	"rollbot/rounds/classic"
)

func read(t testing.TB, text string) *rounds.Game {
	t.Helper()
	game, err := transcript.Systems.Read("test.toml", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return game
}

func builtIn(t testing.TB, name string) string {
	t.Helper()
	text, err := fs.ReadFile(transcript.Systems.BuiltIn, name+".toml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func say(t testing.TB, table *play.Table, lines ...string) string {
	t.Helper()
	var log strings.Builder
	if err := table.Run(strings.NewReader(strings.Join(lines, "\n")), &log); err != nil {
		t.Fatal(err)
	}
	return log.String()
}

var builtIns = []string{"tracker", "rolloff", "chart", "armor", "bands", "fencing", "joust"}

func TestTranscripts(t *testing.T) {
	transcript.Run(t, "testdata/*.play", classic.Game())
}

func TestEachBuiltInSystemIsFairAndEnds(t *testing.T) {
	for _, name := range builtIns {
		report := strings.Join(contract.TraitsOf(read(t, builtIn(t, name))).System.Check(t.Context()), "\n")
		share, _ := strconv.Atoi(regexp.MustCompile(`won (\d+)%`).FindStringSubmatch(report)[1])
		if share < 45 || share > 58 || !strings.Contains(report, "1000 duels") || !strings.Contains(report, "round 200: 0.") {
			t.Error(report)
		}
	}
}

func TestEveryFaultIsNamedAtOnce(t *testing.T) {
	paths, _ := filepath.Glob("testdata/faulty/*.toml")
	var all strings.Builder
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		_, err := transcript.Systems.Read(filepath.Base(path), string(text))
		fmt.Fprintln(&all, err)
	}
	transcript.Golden(t, "testdata/faulty/faults.txt", all.String())
}

func TestTheManualsFilesAreSound(t *testing.T) {
	page, err := os.ReadFile("../../docs/systems.md")
	files := regexp.MustCompile("(?s)```toml\n(name = .*?)```").FindAllStringSubmatch(string(page), -1)
	if err != nil || len(files) < 3 {
		t.Fatalf("the page has %d files (%v)", len(files), err)
	}
	for _, file := range files {
		if report := contract.TraitsOf(read(t, file[1])).System.Check(t.Context()); !slices.Contains(report, "Not ended by round 200: 0.") {
			t.Error(report)
		}
	}
}

func TestFormulas(t *testing.T) {
	for _, c := range []struct{ formula, faces, want string }{
		{"7/2", "", "3"}, {"7 * 0.5", "", "3.5"}, {"-7/2", "", "-4"}, {"1 * 0.337", "", "0.33"}, {"-1 * 0.331", "", "-0.34"},
		{"round(7/2) + round", "", "5"}, {"max (half, 2) % 2", "", "0.5"}, {"999999999 * 999999999 * 0.5", "", "1000000000"},
		{"not 1 = 2 and 0 or 3 >= 3", "", "1"}, {"not half", "", "0"}, {"2 * (3 > 2) + (half != 2.5)", "", "2"},
		{"0 and 1d6 or 1d4 = 4", "6 4", "1"}, {"1d6 != 3", "3", "0"}, {"1d6 !=3", "2", "1"}, {"1d6!", "6 2", "8"},
		{"(half)d(2 * 2)!", "4 1 2", "7"}, {"(1d2)d6 + 1d4", "2 5 6 1", "12"}, {"(0)d6 + 1", "", "1"}, {"1d20 + 2 adv", "3 15", "17"},
		{"points(each 3d30kh2)", "15 20 30", "5"}, {"points(each weapon)", "19 20", "3"}, {"points(19.9)", "", "1"},
		{"points(17)", "", "0.5"}, {"points(-2) + points(3)", "", "9"}, {"{1d6, half}kh1", "1", "2"}, {"their weapon - dex", "1 2", "3"},
		{"1d6 / 0 + 5", "3", "0"}, {"1d(0) + 5", "", "0"}, {"(-1)d6 + 5", "", "0"}, {"(101)d6 + 5", "", "0"},
	} {
		game := read(t, `name = "sums"
			[sheet]
			half = 2.5
			dex = 0
			weapon = "2d20"
			[counters]
			x = { start = 0, min = -1000000000 }
			[charts]
			points = "15-19=1, 20=2 21+=3 17 = 0.5 -5--1=9"
			[[move]]
			name = "Go"
			does = "x = `+c.formula+`"
			[end]
			win = "0"`)
		table, queue := transcript.Open(t, game), "# no dice"
		if c.faces != "" {
			queue = ":dice " + c.faces
		}
		log := say(t, table, "<Ann> !fight Bob", "<Bob> !join", queue, "<Ann> !go", "<Ann> !get Ann x")
		if !strings.HasSuffix(log, "x = "+c.want+"\n") || table.Queued() > 0 || strings.Contains(log, "counts as 0") != strings.HasSuffix(c.formula, "+ 5") {
			t.Errorf("%s should be %s, with all its dice drawn:\n%s", c.formula, c.want, log)
		}
	}
}

func TestASecretMoveShowsNowhereBeforeItsTime(t *testing.T) {
	seen := func(move string) string {
		table := transcript.OpenSeeded(t, 1, read(t, builtIn(t, "fencing")))
		say(t, table, "<@Cam> !scene start", "<Ann> !new char Ann", "<@Cam> !set Ann wins=3", "<Ann> !fight Bob", "<Bob> !join")
		log := say(t, table, "<Ann to rollbot> "+move+" # "+move, "<Ann to rollbot> "+move+" Cy")
		log = strings.Join(lists.Filter(strings.Split(log, "\n"), func(line string) bool { return strings.HasPrefix(line, "<rollbot>") }), "\n")
		log += say(t, table, "<@Cam> !status", "<@Cam> !show Ann", "<@Cam to rollbot> show Ann", "<@Cam> !balance", "<@Cam> !last",
			"<Bob> !catchup", "<@Cam> !undo", "<@Cam> !redo", "<@Cam> !set Ann flourishes=0", "<@Cam> !get fight waiting")
		for _, format := range []string{"text", "markdown", "html", "json", "csv"} {
			var export strings.Builder
			if _, err := table.Referee().Library().Export(t.Context(), &export, recap.Request{Format: format}, nil); err != nil {
				t.Fatal(err)
			}
			log += regexp.MustCompile(`[0-9a-f]{16,}`).ReplaceAllString(export.String(), "")
		}
		return log
	}
	one, other := strings.Split(seen("evade"), "\n"), strings.Split(seen("grand lunge"), "\n")
	for i := range min(len(one), len(other)) {
		if one[i] != other[i] {
			t.Fatalf("the move shows:\n%s\n%s", one[i], other[i])
		}
	}
}

func FuzzRead(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.toml")
	faulty, _ := filepath.Glob("testdata/faulty/*.toml")
	for _, path := range append(paths, faulty...) {
		text, _ := os.ReadFile(path)
		f.Add(string(text))
	}
	for _, name := range builtIns {
		f.Add(builtIn(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		game, err := transcript.Systems.Read("f", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f:") {
				t.Errorf("the fault does not name its file: %v", err)
			}
		} else if len(contract.TraitsOf(game).System.Try(1)) == 0 {
			t.Error("a sound file plays no duel")
		}
	})
}

// BenchmarkAMove reports how a move in rolloff compares with one in classic.
func BenchmarkAMove(b *testing.B) {
	own, other := transcript.OpenSeeded(b, 1, read(b, strings.Replace(builtIn(b, "rolloff"), "hits >= goal", "0", 1))), transcript.OpenSeeded(b, 1, classic.Game())
	say(b, own, "<Ann> !fight Bob", "<Bob> !join")
	say(b, other, "<Ann> !new char Ann hp=1000000", "<Bob> !new char Bob hp=1000000", "<Ann> !fight Bob", "<Bob> !join")
	asked, spent := map[*play.Table]*play.Result{}, map[*play.Table]time.Duration{}
	for _, table := range []*play.Table{own, other} {
		asked[table], _ = table.Do("<Ann> !status")
	}
	for b.Loop() {
		for _, table := range []*play.Table{own, other} {
			q, began := asked[table].Spoken[0].Questions[0], time.Now()
			result, err := table.Do("<" + q.For.Name + "> " + q.Choices[0].Command)
			if err != nil || result.Status != play.OK {
				b.Fatal(result, err)
			}
			asked[table], spent[table] = result, spent[table]+time.Since(began)
		}
	}
	b.ReportMetric(float64(spent[own])/float64(spent[other]), "rolloff/classic")
}
