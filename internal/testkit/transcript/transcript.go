// Package transcript tests games through the real referee on a real database.
//
// A transcript is a play script with the bot's replies written in, which
// -update rewrites. Lines that start with "#?" are checks that it leaves alone:
//
//	#? refused                     the line above was refused; otherwise it must be accepted
//	#? silent                      it got no reply
//	#? Ann hp = 18; fight round = 2   what //get answers
//
// Every die must be queued with :dice, and used by the line that follows.
package transcript

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"rollbot/internal/commands"
	"rollbot/internal/journal"
	"rollbot/internal/play"
	"rollbot/internal/referee"
	"rollbot/internal/speech"
	"rollbot/internal/transport"
	"rollbot/rounds"
	"rollbot/rounds/system"
)

var update = flag.Bool("update", false, "rewrite the replies in transcripts, and generated files")

// Start is when every test table's clock starts: a Monday noon.
var Start = time.Date(2027, time.January, 4, 12, 0, 0, 0, time.UTC)

// Systems is what every test table reads files with.
var Systems = system.Files([]string{"classic", "tiered", "divine", "godwar"}, commands.NewCatalog().General)

// Open opens a throw-away table. Anything that the referee logs fails the test.
func Open(t testing.TB, games ...*rounds.Game) *play.Table {
	t.Helper()
	return open(t, play.Options{}, games...)
}

// OpenSeeded is Open with dice that a seed fixes.
func OpenSeeded(t testing.TB, seed uint64, games ...*rounds.Game) *play.Table {
	t.Helper()
	return open(t, seeded(seed), games...)
}

// fatalDie is a number of sides that no seeded table can draw: its commit fails.
const fatalDie = 999_983

var errFatalDie = errors.New("the fatal die was drawn")

func seeded(seed uint64) play.Options {
	faces := rand.New(rand.NewPCG(seed, 1))
	return play.Options{Questions: true, Referee: referee.Options{Script: func(sides int) (int, error) {
		if sides == fatalDie {
			return 0, errFatalDie
		}
		return faces.IntN(sides) + 1, nil
	}}}
}

// OpenCopy is Open on a copy of a database.
func OpenCopy(t testing.TB, path string, games ...*rounds.Game) *play.Table {
	t.Helper()
	content, err := os.ReadFile(path)
	path = filepath.Join(t.TempDir(), "copy.db")
	if err == nil {
		err = os.WriteFile(path, content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return open(t, play.Options{DB: path}, games...)
}

func open(t testing.TB, options play.Options, games ...*rounds.Game) *play.Table {
	t.Helper()
	options.At, options.User = Start, "Cam"
	options.Referee.Games, options.Referee.Prefixes = games, []string{"!", "//", "/"}
	options.Referee.Systems = Systems
	options.Referee.Log = slog.New(slog.NewTextHandler(failingLog{t}, nil))
	table, _, err := play.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := table.Close(); err != nil {
			t.Error(err)
		}
	})
	return table
}

type failingLog struct {
	t testing.TB
}

func (f failingLog) Write(line []byte) (int, error) {
	f.t.Errorf("the referee logged: %s", line)
	return len(line), nil
}

// Run plays each file that a pattern matches, once straight and once with a
// restart after every line.
//
// Of a Markdown file it plays the code blocks marked "chat", in order on one
// table, and the lines between "<!-- play" and "-->", which set them up.
func Run(t *testing.T, pattern string, games ...*rounds.Game) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || paths == nil {
		t.Fatalf("no transcript matches %s (%v)", pattern, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			for _, restart := range []bool{false, true} {
				text, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				p := player{t: t, table: Open(t, games...), path: path, restart: restart, markdown: filepath.Ext(path) == ".md"}
				compare(t, path, p.replay(strings.Split(string(text), "\n")), *update && !restart)
			}
		})
	}
}

// Golden compares a generated file with what it should hold, or with -update
// rewrites it.
func Golden(t *testing.T, path, text string) {
	t.Helper()
	compare(t, path, text, *update)
}

func compare(t *testing.T, path, text string, rewrite bool) {
	t.Helper()
	if rewrite {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	got, want := append(strings.Split(text, "\n"), "(the end)"), append(strings.Split(string(stored), "\n"), "(the end)")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("%s:%d (-update rewrites it):\n got: %s\nwant: %s", path, i+1, got[i], want[i])
		}
	}
}

// section is what a line of a file is.
type section int

const (
	script section = iota
	prose
	setUp
)

type player struct {
	t        *testing.T
	table    *play.Table
	path     string
	restart  bool
	markdown bool
	number   int
}

// replay returns the file with the replies that the bot gives now.
func (p *player) replay(lines []string) string {
	var out []string
	within := script
	if p.markdown {
		within = prose
	}
	for i, line := range lines {
		p.number = i + 1
		if within == script && strings.HasPrefix(line, "<"+play.BotNick) {
			continue
		}
		out = append(out, line)
		switch {
		case p.markdown && line == "```chat":
			within = script
		case p.markdown && line == "<!-- play":
			within = setUp
		case within == prose:
		case p.markdown && line == "```":
			within = prose
			p.needNoDice()
		case p.markdown && line == "-->":
			within = prose
		case strings.HasPrefix(line, "#?"):
			p.check(line[2:])
		default:
			if replies := p.say(line, wantedStatus(lines[i+1:])); within == script {
				out = append(out, replies...)
			}
		}
	}
	p.needNoDice()
	return strings.Join(out, "\n")
}

func wantedStatus(following []string) play.Status {
	for _, line := range following {
		switch {
		case strings.HasPrefix(line, "#? refused"):
			return play.Refused
		case strings.HasPrefix(line, "#? silent"):
			return play.Chat
		case !strings.HasPrefix(line, "<"+play.BotNick):
			return play.OK
		}
	}
	return play.OK
}

func (p *player) errorf(format string, args ...any) {
	p.t.Errorf("%s:%d: %s", p.path, p.number, fmt.Sprintf(format, args...))
}

func (p *player) do(line string) *play.Result {
	result, err := p.table.Do(line)
	if err != nil {
		p.t.Fatalf("%s:%d: %v", p.path, p.number, err)
	}
	return result
}

func (p *player) say(line string, want play.Status) []string {
	result := p.do(line)
	if result == nil {
		return nil
	}
	replies := p.table.Log(*result)
	if result.Status != want && !p.markdown {
		p.errorf("%s: is %s, want %s: %q", line, result.Status, want, replies)
	}
	if slices.ContainsFunc(result.Draws, func(d journal.Draw) bool { return d.Source != journal.Scripted && d.Source != journal.Forced }) {
		p.errorf("%s: drew dice that were not queued: %q", line, replies)
	}
	if !p.markdown {
		p.needNoDice()
	}
	if command := unmarkedCommand(result.Spoken); command != "" {
		p.errorf("%s: %q is not marked as a command, so it would keep its prefix: %q", line, command, replies)
	}
	if err := p.table.Check(); err != nil {
		p.errorf("%s: %v", line, err)
	}
	if p.restart {
		p.do(":restart")
	}
	return replies
}

func (p *player) needNoDice() {
	if left := p.table.Queued(); left > 0 {
		p.t.Fatalf("%s:%d: %d queued dice were not used", p.path, p.number, left)
	}
}

func (p *player) check(checks string) {
	for check := range strings.SplitSeq(checks, ";") {
		check = strings.TrimSpace(check)
		if slices.Contains([]string{"refused", "silent"}, check) {
			continue
		}
		subject, want, _ := strings.Cut(check, " = ")
		answer := strings.Join(p.table.Log(*p.do("<Checker> !get " + subject)), " ")
		if _, got, _ := strings.Cut(answer, " = "); got != want || want == "" {
			p.errorf("want %s, got %s", check, answer)
		}
	}
}

var commandInWords = regexp.MustCompile(`(^|[ (])![a-z]+`)

// unmarkedCommand returns what looks like a command among the bot's plain words.
func unmarkedCommand(replies []transport.Reply) string {
	for _, reply := range replies {
		for span := range reply.Speech.Spans() {
			if command := commandInWords.FindString(span.Text); span.Role == speech.Words && command != "" {
				return command
			}
		}
	}
	return ""
}
