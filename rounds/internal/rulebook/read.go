package rulebook

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/document"
	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/parser"
)

// Limits on a file.
const (
	maxBytes  = 64 << 10
	maxMoves  = 60
	maxValues = 40
	maxSteps  = 60
	maxNames  = 200
	maxName   = 30
	maxAbout  = 400
	// maxUpkeep bounds the parts of the formulas that are worked out for every prompt, and on every entering.
	maxUpkeep = 2500
	maxFaults = 50
)

var (
	plainKeys = []string{"name", "about", "play", "initiative", "actions", "fit", "locked", "statuses", "grid"}
	headings  = []string{"sheet", "counters", "options", "charts", "move", "answer", "variant", "when", "end"}
)

// reader gathers a book, and all the faults of its file.
type reader struct {
	*Book
	root   *document.Node
	lines  []string
	faults []fault
	// taken says what has each name so far.
	taken  map[string]string
	charts map[string]formula.Chart
	// made are the names of all rolls and lets, and variants those that a variant sets.
	made, variants []string
	// words holds the move or answer that each word is for.
	words map[string]string
}

type fault struct {
	line int
	text string
}

// Read reads a file's text. games are the names that a system cannot have. An error has a line for each fault.
func Read(file, text string, games []string) (*Book, error) {
	if len(text) > maxBytes {
		return nil, fmt.Errorf("%s: is larger than %d KiB; shorten its comments and its texts", file, maxBytes>>10)
	}
	root, err := document.Read(file, strings.NewReader(text))
	if err != nil {
		return nil, withQuoteHint(err, text)
	}
	r := &reader{
		Book: &Book{Source: text, byName: map[string]*Value{}, Blocks: map[Moment]Block{}},
		root: root, lines: strings.Split(text, "\n"),
		taken: map[string]string{}, charts: map[string]formula.Chart{}, words: map[string]string{},
	}
	r.needKeys(root, slices.Concat(plainKeys, headings))
	r.readTitle(games)
	r.readValues()
	r.readCharts()
	r.findMadeNames()
	r.readCounterFormulas()
	r.readOpening()
	r.readMoves()
	r.readWhen()
	r.readGrid()
	r.readEnd()
	r.needLightUpkeep()
	return r.Book, r.err(file)
}

var sayInQuotes = regexp.MustCompile(`(?im)=\s*"[^"\n]*\bsay\s*"`)

func withQuoteHint(err error, text string) error {
	if !sayInQuotes.MatchString(text) {
		return err
	}
	return fmt.Errorf(`%w; steps that say something go between """ and """, on lines of their own`, err)
}

func (r *reader) err(file string) error {
	slices.SortStableFunc(r.faults, func(a, b fault) int { return cmp.Compare(a.line, b.line) })
	all := lists.Map(lists.Distinct(r.faults), func(f fault) error { return fmt.Errorf("%s:%d: %s", file, f.line, f.text) })
	if len(all) > maxFaults {
		all = append(all[:maxFaults], fmt.Errorf("%s: and %d more", file, len(all)-maxFaults))
	}
	return errors.Join(all...)
}

// faultf notes a fault of a key.
func (r *reader) faultf(at *document.Node, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if at != r.root {
		text = parser.Shorten(at.Key, 2*maxName) + ": " + text
	}
	r.faults = append(r.faults, fault{at.Line, text})
}

// lineWithin returns a node for a line of a long text, so that a fault can name it. after is that of the one before.
func (r *reader) lineWithin(after *document.Node, line string) *document.Node {
	const mostSkipped = 500
	within := *after
	following := r.lines[min(after.Line-1, len(r.lines)):]
	found := slices.IndexFunc(following[:min(len(following), mostSkipped)], func(source string) bool {
		return strings.Contains(source, strings.TrimSpace(line))
	})
	within.Line += max(0, found)
	return &within
}

// child returns nil if a table has no such key, or is nil itself.
func child(table *document.Node, key string) *document.Node {
	return cmp.Or(children(table, key)...)
}

func children(table *document.Node, key string) []*document.Node {
	if table == nil {
		return nil
	}
	return lists.Filter(table.Keys, func(n *document.Node) bool { return n.Key == key })
}

// section returns the keys under a heading.
func (r *reader) section(heading string) []*document.Node {
	return lists.FlatMap(r.tables(heading), func(table *document.Node) []*document.Node { return table.Keys })
}

func (r *reader) tables(heading string) []*document.Node {
	return lists.Filter(children(r.root, heading), func(table *document.Node) bool {
		if !table.IsTable {
			r.faultf(table, "is a heading; write it in square brackets, with its keys on the lines below")
		}
		return table.IsTable
	})
}

func (r *reader) needKeys(table *document.Node, known []string) {
	for _, n := range table.Keys {
		switch {
		case slices.Contains(known, n.Key):
		case table != r.root && slices.Contains(plainKeys, n.Key):
			r.misplaced(n)
		default:
			r.faultf(n, "is not a key here. %s", suggestion(n.Key, known))
		}
	}
}

func (r *reader) misplaced(n *document.Node) {
	r.faultf(n, "stands below a heading, and so would belong to it; move it above the file's first heading")
}

// suggestion names what a typo was meant to be, or else all that there is.
func suggestion(typed string, known []string) string {
	const mostListed = 16
	nearest, typos := parser.Nearest(typed, known)
	switch {
	case len(known) == 0:
		return "There is none."
	case typos <= 1+len(typed)/4 || len(known) > mostListed:
		return "Did you mean " + nearest + "?"
	}
	return "Choose from " + strings.Join(known, ", ") + "."
}

// text returns the one value of a key, or nothing if that is nil.
func (r *reader) text(n *document.Node) string {
	if n == nil {
		return ""
	}
	text, err := n.Text()
	if err != nil {
		r.faultf(n, "%v", err)
	}
	return parser.Clean(text)
}

func (r *reader) list(n *document.Node) []string {
	if n == nil {
		return nil
	}
	items, err := n.List()
	if err != nil {
		r.faultf(n, "%v", err)
	}
	return lists.Map(items, parser.Clean)
}

func (r *reader) flag(n *document.Node, usual bool) bool {
	if n == nil {
		return usual
	}
	flag, err := parser.Flag(r.text(n))
	if err != nil {
		r.faultf(n, "takes true or false")
	}
	return flag
}

func (r *reader) about(n *document.Node) string {
	about := r.text(n)
	if len(about) > maxAbout {
		r.Notes = append(r.Notes, fmt.Sprintf("Only the first %d bytes of the about on line %d are shown.", maxAbout, n.Line))
	}
	return parser.Shorten(about, maxAbout)
}

// onlyInTurns reports whether a key is there, and may be.
func (r *reader) onlyInTurns(n *document.Node) bool {
	if n != nil && r.Together {
		r.faultf(n, `is only for play = "turns"; take it out`)
	}
	return n != nil && !r.Together
}

func (r *reader) onlyTogether(n *document.Node) bool {
	if n != nil && !r.Together {
		r.faultf(n, `is only for play = "together"; take it out`)
	}
	return n != nil && r.Together
}

var systemName = regexp.MustCompile(`^\pL[\pL\pM\d_-]*$`)

func (r *reader) readTitle(games []string) {
	name, play := child(r.root, "name"), child(r.root, "play")
	r.Name, r.About = parser.Fold(r.text(name)), r.about(child(r.root, "about"))
	switch {
	case name == nil:
		r.faultf(r.root, `the file has no name; start it with a line such as name = "brawl"`)
	case !systemName.MatchString(r.Name) || len(r.Name) > maxName:
		r.faultf(name, `must be one word of up to %d letters, such as "brawl"`, maxName)
	case slices.Contains(games, r.Name):
		r.faultf(name, "%s is one of the built-in games; choose another", r.Name)
	}
	if play != nil {
		way, typos := parser.Nearest(r.text(play), []string{"turns", "together"})
		if r.Together = way == "together"; typos > 0 {
			r.faultf(play, `must be "turns" or "together", and not %s`, parser.Quote(r.text(play)))
		}
	}
}

func (r *reader) readOpening() {
	if n := child(r.root, "initiative"); r.onlyInTurns(n) {
		r.Initiative = r.formula(n, place{dice: true})
	}
	if n := child(r.root, "actions"); r.onlyInTurns(n) {
		r.Actions = r.formula(n, place{})
	}
	r.Fit = r.formula(child(r.root, "fit"), place{alone: true})
}

func (r *reader) readWhen() {
	for _, table := range r.tables("when") {
		r.needKeys(table, lists.Map(Moments, func(m Moment) string { return string(m) }))
		for _, n := range table.Keys {
			moment := Moment(n.Key)
			if slices.Contains(Moments, moment) && (moment != OnTurn || r.onlyInTurns(n)) && (moment != OnClash || r.onlyTogether(n)) {
				r.Blocks[moment] = r.block(n, place{steps: true, other: moment == OnClash, clash: moment == OnClash})
			}
		}
	}
	for _, step := range slices.Concat(r.Blocks[OnWon], r.Blocks[OnLost], r.Blocks[OnDrew]) {
		if value := r.Value(step.Name); step.Op == Change && value != nil && value.Kind == Field && !value.Locked {
			note := fmt.Sprintf(`A result changes %s, and so may any player. To stop that, add locked = ["%[1]s"].`, value.Name)
			r.Notes = lists.AppendNew(r.Notes, note)
		}
	}
}

func (r *reader) readEnd() {
	end := cmp.Or(r.tables("end")...)
	if child(end, "out") == nil && child(end, "win") == nil {
		r.faultf(cmp.Or(end, r.root), `nothing ends a fight; under [end], add out = "hp <= 0" or win = "points >= 3"`)
	}
	r.Score = cmp.Or(r.Of(Counter)...)
	if end == nil {
		return
	}
	r.needKeys(end, []string{"out", "win", "draw", "finish_round", "score"})
	// In together, a round's rolls last until it ends.
	test := func(key string) *formula.Formula { return r.formula(child(end, key), place{steps: r.Together}) }
	r.Out, r.Win, r.Draw = test("out"), test("win"), test("draw")
	r.FinishRound = r.flag(child(end, "finish_round"), false)
	if n := child(end, "score"); n != nil {
		r.Score = r.changeable(n, parser.Fold(r.text(n)))
	}
}

func (r *reader) needLightUpkeep() {
	often := []*formula.Formula{r.Fit}
	for _, v := range r.Values {
		often = append(often, v.Start, v.Least, v.Most)
	}
	for _, m := range slices.Concat(r.Moves, r.Answers) {
		often = slices.Concat(often, m.Needs, lists.FlatMap(m.Cost, func(c Cost) []*formula.Formula { return c.Amounts }))
	}
	often = slices.DeleteFunc(often, func(f *formula.Formula) bool { return f == nil })
	if parts := lists.Sum(often, func(f *formula.Formula) int { return f.Parts }); parts > maxUpkeep {
		r.faultf(r.root, "the counters, fit, needs and costs have %d numbers and names in all, and may have %d; shorten them", parts, maxUpkeep)
	}
}
