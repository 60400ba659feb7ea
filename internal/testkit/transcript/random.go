package transcript

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rollbot/chat"
	"rollbot/internal/play"
	"rollbot/internal/referee"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/storage"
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
}

var walks = flag.Int("walks", 40, "how many seeds to play in random play")

// walkLength stays within the depth of undo.
const walkLength = 150

// Play checks, after every line, that the game's invariants hold, that a
// refusal changed nothing, that the fight can go on, and that a twin table with no
// cache holds the same bytes. Now and then it checks that undo and redo restore
// the bytes, that a failed commit leaves nothing behind, and that a choice which
// the bot offered is accepted. A seed fixes the lines and the dice.
func (r Random) Play(t *testing.T) {
	t.Helper()
	accepted := map[string]int{}
	for seed := range uint64(*walks) {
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
		if accepted[template] == 0 && !t.Failed() {
			t.Errorf("never accepted, so it tests nothing: %s", template)
		}
	}
}

type walk struct {
	Random
	t     *testing.T
	table *play.Table
	// twin is given the same lines, and caches nothing.
	twin    *play.Table
	choices []speech.Choice
	source  *rand.Rand
	log     []string
}

func (r Random) begin(t *testing.T, seed uint64) *walk {
	t.Helper()
	w := &walk{Random: r, t: t, source: rand.New(rand.NewPCG(seed, 0))}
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
		return play.Result{Status: play.OK}
	}
	if result.Spoken != nil && result.Spoken[0].Choices != nil {
		w.choices = *result.Spoken[0].Choices
	}
	w.log = append(append(w.log, line), w.table.Log(*result)...)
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

// step plays a line, and reports whether it was accepted.
func (w *walk) step(line string) bool {
	if w.pick(8) == 0 {
		w.failToCommit(line)
	}
	before := w.state()
	result := w.do(line)
	after := w.state()
	if err := w.table.Check(); err != nil {
		w.t.Fatalf("%s: %v", line, err)
	}
	w.needSameAsTwin(line, after)
	switch {
	case result.Status == play.Refused:
		if len(result.Replies) != 1 || len(result.Draws) > 0 || !before.equal(after) {
			w.t.Fatalf("%s: the refusal took %d lines, drew %d dice or changed something", line, len(result.Replies), len(result.Draws))
		}
	case strings.HasPrefix(line, ":") || strings.Contains(line, "!rule") || strings.Contains(line, "!undo") || strings.Contains(line, "!redo"):
	case after.undo > before.undo && w.pick(4) == 0:
		w.needAfter("undo", before)
		w.needAfter("redo", after)
	case after.undo == before.undo && !maps.Equal(before.records, after.records):
		w.t.Fatalf("%s: changed the game, but cannot be undone", line)
	}
	if w.pick(10) == 0 {
		w.takeAChoice()
	}
	if w.pick(10) == 0 {
		w.needWayOn()
	}
	return result.Status == play.OK
}

// needSameAsTwin leaves out the notes, which hold each table's own secret seed.
func (w *walk) needSameAsTwin(line string, got state) {
	if want := w.stateOf(w.twin); !maps.Equal(got.records, want.records) || got.undo != want.undo {
		w.t.Fatalf("%s: the state is\n%v\nand at the twin table\n%v", line, got, want)
	}
}

// failToCommit plays a line in a transaction that then fails.
func (w *walk) failToCommit(line string) {
	speaker, text, spoken := strings.Cut(strings.TrimPrefix(line, "<"), "> ")
	if !spoken {
		return
	}
	nick, operator := strings.CutPrefix(speaker, "@")
	message := chat.Message{Room: chat.Room{Name: "#table", Key: "#table"}, From: play.User(nick), Text: text}
	message.From.Operator = operator
	fatal := message
	fatal.From, fatal.Text = play.User("Checker"), fmt.Sprint("!roll 1d", fatalDie)
	before := w.state()
	for _, table := range []*play.Table{w.table, w.twin} {
		_, err := table.Referee().Handle(table.Now(), referee.Input{Network: play.Network, Event: message}, referee.Input{Network: play.Network, Event: fatal})
		if !errors.Is(err, errFatalDie) {
			w.t.Fatalf("%s: the commit gave %v", line, err)
		}
	}
	if !before.equal(w.state()) {
		w.t.Fatalf("%s: a failed commit changed something", line)
	}
}

func (w *walk) takeAChoice() {
	w.get("fight waiting") // Its reply carries the choices as they stand.
	if len(w.choices) == 0 {
		return
	}
	choice := w.choices[w.pick(len(w.choices))]
	if line := "<" + cmp.Or(choice.Player, "@Cam") + "> " + choice.Command; w.do(line).Status != play.OK {
		w.t.Fatalf("%s was offered, but is refused", line)
	}
}

// needAfter has the CM undo or redo.
func (w *walk) needAfter(command string, want state) {
	w.do("<@Cam> !" + command)
	if got := w.state(); !maps.Equal(got.records, want.records) {
		w.t.Fatalf("%s gave\n%v\nwant\n%v", command, got.records, want.records)
	}
}

func (w *walk) needWayOn() {
	if w.Stuck == "" || slices.Contains(w.Idle, w.get(w.Stuck)) {
		return
	}
	if !slices.ContainsFunc(w.Unstick, func(line string) bool { return w.doInAFight(line).Status == play.OK }) {
		w.t.Fatalf("stuck: none of %q is accepted", w.Unstick)
	}
}

// state is all that is stored of a game at the first table.
type state struct {
	records, notes map[string]string
	undo, redo     int
}

func (s state) equal(other state) bool {
	return maps.Equal(s.records, other.records) && maps.Equal(s.notes, other.notes) && s.undo == other.undo && s.redo == other.redo
}

func (w *walk) state() state {
	return w.stateOf(w.table)
}

func (w *walk) stateOf(table *play.Table) state {
	s := state{records: map[string]string{}, notes: map[string]string{}}
	err := table.DB().View(func(tx *storage.Tx) error {
		const first = 1
		draft := tx.Draft()
		for key, value := range draft.Records(first, w.Game.Name).Scan("") {
			s.records[key] = string(value)
		}
		for _, space := range []string{"table", "game:" + w.Game.Name} {
			for key, value := range draft.Notes(first, space).Scan("") {
				s.notes[fmt.Sprint(space, "/", key)] = string(value)
			}
		}
		s.undo, s.redo = draft.History(first, w.Game.Name).Depth()
		return draft.Err()
	})
	if err != nil {
		w.t.Fatal(err)
	}
	return s
}
