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
	"rollbot/internal/table"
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
// the bytes, that a failed commit leaves nothing behind, and that a choice or an offer
// is accepted and changes its key. No answered key may come back. A seed fixes the lines and the dice.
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
	if result.Spoken != nil && result.Spoken[0].Choices != nil {
		w.choices = *result.Spoken[0].Choices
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
	if w.pick(12) == 0 {
		w.takeAnOffer()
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
	for _, at := range []*play.Table{w.table, w.twin} {
		_, err := at.Referee().Handle(at.Now(), referee.Input{Network: play.Network, Event: message}, referee.Input{Network: play.Network, Event: fatal})
		if !errors.Is(err, errFatalDie) {
			w.t.Fatalf("%s: the commit gave %v", line, err)
		}
	}
	if !before.equal(w.state()) {
		w.t.Fatalf("%s: a failed commit changed something", line)
	}
}

// takeAChoice takes one that a reply carries for someone who is awaited.
func (w *walk) takeAChoice() {
	w.get("fight phase") // Its reply carries the choices as they stand.
	choices := slices.DeleteFunc(w.choices, func(c speech.Choice) bool { return c.Fighter == "" })
	if len(choices) == 0 {
		return
	}
	choice, before := choices[w.pick(len(choices))], w.asked
	line := "<" + cmp.Or(choice.Player, "@Cam") + "> " + choice.Command
	w.needAccepted(line)
	for key, q := range before {
		if _, stands := w.asked[key]; q.Name == choice.Fighter {
			w.answered[key] = true
			if stands {
				w.t.Fatalf("%s: the question still has the key %s", line, key)
			}
		}
	}
}

// visitors are those to whom offers are made. Zoe starts as a stranger.
var visitors = []string{"Ann", "Bob", "Cy", "Dee", "Zoe", "@Cam"}

func (w *walk) takeAnOffer() {
	speaker := visitors[w.pick(len(visitors))]
	offers := w.offersTo(speaker)
	if len(offers) == 0 {
		return
	}
	q := offers[w.pick(len(offers))]
	choice := q.Choices[w.pick(len(q.Choices))]
	if choice.Blank != "" {
		return
	}
	line := "<" + speaker + "> !" + choice.Command
	w.needAccepted(line)
	if slices.ContainsFunc(w.offersTo(speaker), func(after rounds.Question) bool { return after.Key == q.Key }) {
		w.t.Fatalf("%s: the offer still has the key %s", line, q.Key)
	}
}

func (w *walk) offersTo(speaker string) (offers []rounds.Question) {
	others := slices.DeleteFunc([]string{"Ann", "Bob", "Cy"}, func(nick string) bool { return nick == speaker })
	look(w.t, w.table, w.Game, speaker, func(c *rounds.Call) {
		if chooser, ok := w.Game.Engine.(rounds.Chooser); ok {
			offers = chooser.Offers(c, others)
		}
		if presenter, ok := w.Game.Engine.(rounds.Presenter); ok {
			presenter.Present(c.Table) // It must bear any state.
		}
	})
	return offers
}

func (w *walk) needAccepted(line string) {
	if w.do(line).Status != play.OK {
		w.t.Fatalf("%s was offered, but is refused", line)
	}
}

var (
	// bystanding matches a line that must leave the keys of others alone, and finds its speaker.
	bystanding = regexp.MustCompile(`^(?:<(\w+)> !(?:attack|first-strike|use|hold|defend|rest|aid)\b|:restart)`)
	undoing    = regexp.MustCompile(`!(undo|redo)`)
)

// followQuestions checks what a line has done to the keys of those who are awaited.
func (w *walk) followQuestions(line string) {
	chooser, ok := w.Game.Engine.(rounds.Chooser)
	if !ok {
		return
	}
	before := w.asked
	w.asked = map[string]rounds.Awaited{}
	look(w.t, w.table, w.Game, "", func(c *rounds.Call) {
		for _, who := range w.Game.View(c.Table).Awaited {
			w.asked[chooser.Ask(c.Table, who.ID).Key] = who
		}
	})
	if undoing.MatchString(line) {
		clear(w.answered)
		return
	}
	move := bystanding.FindStringSubmatch(line)
	for key, q := range before {
		_, stands := w.asked[key]
		switch {
		case stands:
		case strings.HasPrefix(line, "<"+q.Player+"> "):
			w.answered[key] = true
		case move != nil && (line != ":restart" || !w.Outages):
			w.t.Fatalf("%s: %s's question has lost the key %s", line, q.Name, key)
		}
	}
	for key, q := range w.asked {
		if w.answered[key] {
			w.t.Fatalf("%s: %s is asked again under the key %s", line, q.Name, key)
		}
	}
}

const firstTable = 1

// look shows a game at the first table as a page would see it, and fails the test if
// that changes the game. speaker is a nick, behind an @ for a CM.
func look(t testing.TB, at *play.Table, game *rounds.Game, speaker string, read func(*rounds.Call)) {
	t.Helper()
	err := at.DB().View(func(stored *storage.Tx) error {
		tx := &table.Tx{Tx: stored, Site: &table.Site{Games: []*rounds.Game{game}}, Memory: &table.Memory{}}
		tx.Site.Rules.Store(&map[string]string{})
		a := tx.Begin(tx.RoomOf(firstTable), at.Now())
		nick, cm := strings.CutPrefix(speaker, "@")
		a.Room.User = play.User(nick)
		a.Room.Speaker = a.Room.Known(a.Room.User)
		a.Open(game)
		read(&rounds.Call{Table: a.Table, CM: cm})
		if err := a.Table.Save(); err != nil {
			return err
		}
		if a.Changed() || len(a.Dice.Draws) > 0 {
			return errors.New("a look has changed the game, or drawn a die")
		}
		return tx.Err
	})
	if err != nil {
		t.Fatal(err)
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
	// A CM may be in another fight than the first, which is the one that was asked about.
	var first string
	look(w.t, w.table, w.Game, "", func(c *rounds.Call) {
		if open, _ := w.Game.Fights(c.Table); len(open) > 1 {
			first = fmt.Sprint(" fight", open[0])
		}
	})
	if !slices.ContainsFunc(w.Unstick, func(line string) bool { return w.do(line+first).Status == play.OK }) {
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

func (w *walk) stateOf(at *play.Table) state {
	s := state{records: map[string]string{}, notes: map[string]string{}}
	err := at.DB().View(func(tx *storage.Tx) error {
		draft := tx.Draft()
		for key, value := range draft.Records(firstTable, w.Game.Name).Scan("") {
			s.records[key] = string(value)
		}
		for _, space := range []string{"table", "game:" + w.Game.Name} {
			for key, value := range draft.Notes(firstTable, space).Scan("") {
				s.notes[fmt.Sprint(space, "/", key)] = string(value)
			}
		}
		s.undo, s.redo = draft.History(firstTable, w.Game.Name).Depth()
		return draft.Err()
	})
	if err != nil {
		w.t.Fatal(err)
	}
	return s
}
