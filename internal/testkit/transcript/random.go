package transcript

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rollbot/internal/play"
	"rollbot/internal/testkit/ci"
	"rollbot/internal/transport"
	"rollbot/parser"
	"rollbot/rounds"
)

// Random describes seeded random play of one game.
type Random struct {
	Game *rounds.Game
	// SetUp is played first.
	SetUp []string
	// Lines are script lines, in which {a|b} stands for one of its choices,
	// {word} for one of Words[word], and {awaited} for the first who is.
	// A line that is listed twice is twice as likely, and one may hold several.
	Lines []string
	Words map[string][]string
	// Unstick is a CM's lines, of which one must be accepted whenever Stuck,
	// a //get, does not answer with one of Idle.
	Unstick []string
	Stuck   string
	Idle    []string
	// Outages has the table sleep through each :wait, while its twin stays up.
	Outages bool
	// Holds, if set, reports a broken invariant besides the game's own.
	Holds func(*rounds.Table) error
	// Walks, if set, is how many seeds to play in place of the usual number. The flag -walks scales it.
	Walks int
}

const usualWalks = 40

var walks = flag.Int("walks", defaultWalks(), "how many seeds to play in random play")

// walkLength stays within the depth of undo.
const walkLength = 150

// Play checks, after every line, that the game's invariants hold, that a
// refusal changed nothing, that the fight can go on, and that a twin table with no
// cache holds the same bytes. Now and then it checks that undo and redo restore
// the bytes, that a failed commit leaves nothing behind, and that a choice or an offer
// is accepted and changes its key. No answered key may come back. A seed fixes the lines and the dice.
func (r Random) Play(t *testing.T) {
	t.Helper()
	accepted := map[string]int{}
	for seed := range uint64(max(1, cmp.Or(r.Walks, usualWalks)**walks/usualWalks)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := r.begin(t, seed)
			for range walkLength {
				template := r.Lines[w.pick(len(r.Lines))]
				ok := false
				for line := range strings.SplitSeq(template, "\n") {
					ok = w.step(w.expand(line))
				}
				if ok {
					accepted[template]++
				}
			}
		})
	}
	for _, template := range r.Lines {
		if accepted[template] == 0 && !t.Failed() && *walks >= usualWalks {
			t.Errorf("never accepted, so it tests nothing: %s", template)
		}
	}
}

type walk struct {
	Random
	t     *testing.T
	table *play.Table
	// twin is given the same lines, and caches nothing.
	twin      *play.Table
	questions []transport.Question
	// asked holds who is awaited, by the key of their question.
	asked    map[string]rounds.Awaited
	answered map[string]bool
	source   *rand.Rand
	log      []string
}

func (r Random) begin(t *testing.T, seed uint64) *walk {
	t.Helper()
	w := &walk{Random: r, t: t, answered: map[string]bool{}, source: rand.New(rand.NewPCG(seed, 0))}
	uncached := seeded(seed)
	uncached.Referee.NoCache = true
	w.table, w.twin = OpenSeeded(t, seed, r.Game), open(t, uncached, r.Game)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(strings.Join(w.log, "\n"))
		}
	})
	for _, line := range r.SetUp {
		if result := w.do(line); result.Status == play.Refused {
			t.Fatalf("the set-up was refused at %s", line)
		}
	}
	return w
}

func (w *walk) pick(n int) int {
	return w.source.IntN(n)
}

func (w *walk) expand(template string) string {
	for {
		before, rest, found := strings.Cut(template, "{")
		if !found {
			return template
		}
		inside, after, _ := strings.Cut(rest, "}")
		choices, named := w.Words[inside]
		if !named {
			choices = strings.Split(inside, "|")
		}
		choice := choices[w.pick(len(choices))]
		if inside == "awaited" {
			choice, _, _ = strings.Cut(w.get("fight waiting"), ",")
		}
		template = before + choice + after
	}
}

// mirror plays a line at the twin. If that stays up, a wait takes many steps.
func (w *walk) mirror(line string) {
	const steps = 12
	lines := []string{line}
	if text, ok := strings.CutPrefix(line, ":wait "); ok && w.Outages {
		length, err := parser.Duration(text)
		if err != nil {
			w.t.Fatal(err)
		}
		lines = slices.Repeat([]string{fmt.Sprintf(":wait %.0fs", length.Seconds()/steps)}, steps)
		w.do(":restart")
	}
	for _, line := range lines {
		if _, err := w.twin.Do(line); err != nil {
			w.t.Fatalf("%s: %v", line, err)
		}
	}
}

func (w *walk) do(line string) play.Result {
	if line != ":restart" {
		w.mirror(line)
	}
	result, err := w.table.Do(line)
	if err != nil {
		w.t.Fatalf("%s: %v", line, err)
	}
	if result == nil {
		w.followQuestions(line)
		return play.Result{Status: play.OK}
	}
	if result.Spoken != nil && !result.Spoken[0].Private {
		w.questions = result.Spoken[0].Questions
	}
	w.log = append(append(w.log, line), w.table.Log(*result)...)
	if result.Status != play.Refused && !strings.HasPrefix(line, "<Checker>") {
		w.followQuestions(line)
	}
	return *result
}

func (w *walk) get(subject string) string {
	_, value, _ := strings.Cut(w.doInAFight("<Checker> !get " + subject).Replies[0].Text, " = ")
	return value
}

var askedWhichFight = regexp.MustCompile(`Say which fight, by adding (fight\d+)`)

// doInAFight plays a line, for the first open fight if the bot asks which.
func (w *walk) doInAFight(line string) play.Result {
	result := w.do(line)
	if result.Status != play.Refused {
		return result
	}
	asked := askedWhichFight.FindStringSubmatch(result.Replies[0].Text)
	switch {
	case asked == nil:
		return result
	case strings.Contains(line, "!get fight "):
		return w.do(strings.Replace(line, "fight", asked[1], 1))
	}
	return w.do(line + " " + asked[1])
}

func defaultWalks() int {
	if ci.Running() {
		return usualWalks
	}
	return usualWalks / 4
}
