package rulebook

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/document"
	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/parser"
)

const maxSaid = 400

var (
	condition  = regexp.MustCompile(`(?i)^(if\b|else ?if\b|elif\b|else\b)([^:"]*)(:?) ?`)
	making     = regexp.MustCompile(`(?i)^(they roll|roll|let) ([^ =+-]+) ?= ?(.*)$`)
	madeName   = regexp.MustCompile(`(?im)(?:^|[:;])\s*(?:they\s+)?(?:roll|let)\s+([\pL\pM\d_]+)\s*=`)
	changing   = regexp.MustCompile(`(?i)^(their )?([\pL\pM\d_]+) ?([-+−]?)= ?(.*)$`)
	asking     = regexp.MustCompile(`(?i)^ask (them|me) ?: ?(.+)$`)
	saying     = regexp.MustCompile(`(?i)^say ?(?:"(.*?)"|'(.*?)') ?(?:; ?|$|#.*$)`)
	blank      = regexp.MustCompile(`\{ ?((?i:their ))?([^{}]*?) ?\}`)
	listedWith = regexp.MustCompile(` ?, ?`)

	signs = map[string]int{"+": 1, "-": -1, "−": -1}
)

// findMadeNames gathers those of the variants, rolls and lets, since a formula may stand above them.
func (r *reader) findMadeNames() {
	for _, variant := range r.tables("variant") {
		if n := child(variant, "name"); n != nil {
			name := variantName(r.text(n))
			if !slices.Contains(r.variants, name) && r.claim(n, name, "variant") {
				r.variants = append(r.variants, name)
			}
		}
	}
	blocks := r.section("when")
	for _, move := range slices.Concat(r.tables("move"), r.tables("answer")) {
		blocks = append(blocks, children(move, "does")...)
	}
	for _, n := range blocks {
		lines := lists.Map(strings.Split(strings.Join(n.Values, "\n"), "\n"), parser.Clean)
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "#") })
		for _, match := range madeName.FindAllStringSubmatch(strings.Join(lines, "\n"), -1) {
			if r.made = lists.AppendNew(r.made, parser.Fold(match[1])); len(r.made) > maxNames {
				r.faultf(n, "rolls and lets have over %d names; a name may be used again in another move", maxNames)
				return
			}
		}
	}
}

// blockReader reads the steps of one key.
type blockReader struct {
	place
	at    *document.Node
	block Block
	// test is the place of the last if of the chain that is open, or -1. jumps lead from its branches to its end.
	test  int
	jumps []int
	count int
}

// block returns nil if the key is nil.
func (r *reader) block(n *document.Node, here place) Block {
	if n == nil {
		return nil
	}
	if n.IsTable {
		r.faultf(n, `takes steps, in quotes or between """ and """`)
	}
	here.reader = r
	b := blockReader{place: here, at: n, test: -1}
	for line := range strings.Lines(strings.Join(n.Values, "\n")) {
		if clean := parser.Clean(line); clean != "" && clean[0] != '#' && b.count <= maxSteps {
			b.at = r.lineWithin(b.at, line)
			b.line(clean)
			if b.at.Line > n.Line {
				b.at = &document.Node{Key: n.Key, Line: b.at.Line + 1}
			}
		}
	}
	b.endChain()
	if b.count > maxSteps {
		r.faultf(n, "has over %d steps; move some into an answer, or into [when]", maxSteps)
	}
	return b.block
}

func (b *blockReader) endChain() {
	for _, at := range b.jumps {
		b.block[at].Next = len(b.block)
	}
	if b.test >= 0 {
		b.block[b.test].Next = len(b.block)
	}
	b.test, b.jumps = -1, nil
}

func (b *blockReader) line(line string) {
	match := condition.FindStringSubmatch(line)
	if match == nil {
		b.endChain()
		b.steps(line, ". ")
		return
	}
	word, test, rest := strings.ToLower(match[1]), strings.TrimSpace(match[2]), line[len(match[0]):]
	hasTest := strings.HasSuffix(word, "if")
	switch {
	case word == "if":
		b.endChain()
	case b.test < 0:
		b.faultf(b.at, "%s needs an if on the line above it", word)
	default:
		b.jumps, b.block = append(b.jumps, len(b.block)), append(b.block, Step{Op: Jump})
		b.block[b.test].Next, b.test = len(b.block), -1
	}
	switch {
	case match[3] == "" || !hasTest && test != "":
		b.faultf(b.at, `a colon is missing; write if hp < 5: hp += 1, or else: stop`)
		rest = ""
	case rest == "" || rest[0] == '#':
		b.faultf(b.at, "nothing follows the colon; put the steps on the same line, with ; between them")
	}
	lead := ". Else: "
	if hasTest {
		b.test, lead = len(b.block), ": "
		step := Step{Op: Test, Text: ". " + strings.ToUpper(word[:1]) + word[1:] + " " + test}
		if match[3] != "" {
			step.Formula = b.parse(b.at, test, b.place)
		}
		b.block = append(b.block, step)
	}
	b.steps(rest, lead)
}

// steps reads those of one line. lead is what divides the first from the step before.
func (b *blockReader) steps(rest, lead string) {
	for rest != "" && rest[0] != '#' {
		var step Step
		var text string
		if match := saying.FindStringSubmatch(rest); match != nil {
			step, text, rest = b.say(match[1]+match[2]), "say …", rest[len(match[0]):]
		} else {
			text, rest, _ = strings.Cut(rest, ";")
			if before, _, commented := strings.Cut(text, "#"); commented {
				text, rest = before, ""
			}
			if text, rest = strings.TrimSpace(text), strings.TrimSpace(rest); text == "" {
				continue
			}
			step = b.step(text)
		}
		step.Text, lead = lead+text, "; "
		b.block, b.count = append(b.block, step), b.count+1
	}
}

func (b *blockReader) step(text string) Step {
	if match := making.FindStringSubmatch(text); match != nil {
		return b.make(strings.ToLower(match[1]), parser.Fold(match[2]), match[3])
	}
	if match := asking.FindStringSubmatch(text); match != nil {
		return b.ask(strings.EqualFold(match[1], Them), match[2])
	}
	if match := changing.FindStringSubmatch(text); match != nil {
		return b.change(formula.Ref{Name: parser.Fold(match[2]), Their: match[1] != ""}, signs[match[3]], match[4])
	}
	switch word, _, _ := strings.Cut(parser.Fold(text), " "); {
	case strings.EqualFold(text, "again"):
		return Step{Op: Again}
	case strings.EqualFold(text, "stop"):
		return Step{Op: Stop}
	case condition.MatchString(text):
		b.faultf(b.at, "if and else start a line of their own, and do not nest; join two tests with and")
	default:
		b.faultf(b.at, "%s is no step. %s", parser.Quote(text), stepAdvice(word, text))
	}
	return Step{Op: Stop}
}

func stepAdvice(word, text string) string {
	examples := map[string]string{
		"roll": "roll attack = 1d20", "they": "they roll guard = 1d20", "let": "let margin = attack - guard",
		"say": `say "{me} misses."`, "ask": "ask them: Dodge, Block", "again": "again", "stop": "stop",
	}
	nearest, typos := parser.Nearest(strings.TrimRight(word, ":"), []string{"roll", "they", "let", "say", "ask", "again", "stop"})
	switch {
	case typos <= 1:
		return "Write it like this: " + examples[nearest]
	case strings.Contains(text, "*=") || strings.Contains(text, "/="):
		return "Write it out, as in hp = hp * 2"
	case strings.Contains(text, "="):
		return "Write hp -= 2 for one's own, and their hp -= 2 for the other's."
	}
	return "A step is roll, let, say, if, ask, again, stop, or a change such as their hp -= 2."
}

func (b *blockReader) make(word, name, text string) Step {
	if fault := nameFault(name); fault != "" {
		b.faultf(b.at, "%s", fault)
	} else if b.Value(name) != nil || slices.Contains(b.variants, name) {
		b.faultf(b.at, "%s is %s; choose another name, or to change it write %[1]s = …", name, b.taken[name])
	}
	step, here := Step{Op: Let, Ref: formula.Ref{Name: name, Their: word == "they roll"}}, b.place
	if here.dice = word != "let"; here.dice {
		step.Op = Roll
	}
	step.Formula = b.parse(b.at, text, here)
	return step
}

func (b *blockReader) change(ref formula.Ref, sign int, text string) Step {
	switch {
	case ref.Name == Actions && !b.Together && ref.Their:
		b.faultf(b.at, "only one's own actions can be changed; give them a status, and test it in turn under [when]")
	case ref.Name == Actions && !b.Together:
	case ref.Their && !b.other:
		b.faultf(b.at, "nobody else is meant here, so their %s cannot be changed; do that in a move that has a target", ref.Name)
	default:
		b.changeable(b.at, ref.Name)
	}
	here := b.place
	here.dice = true
	return Step{Op: Change, Ref: ref, Sign: sign, Formula: b.parse(b.at, text, here)}
}

func (b *blockReader) ask(them bool, names string) Step {
	step := Step{Op: Ask, Ref: formula.Ref{Their: them}}
	switch {
	case !b.asks || b.Together:
		b.faultf(b.at, `only a move can ask, and only in play = "turns"`)
		return step
	case them && !b.other:
		b.faultf(b.at, `a move with target = "self" has nobody else to ask; write ask me`)
	}
	known := lists.Map(b.Answers, func(m *Move) string { return m.Name })
	for _, word := range listedWith.Split(strings.TrimRight(names, ", "), -1) {
		if at := slices.Index(known, cmp.Or(b.words[wordKey(word)], "?")); at >= 0 {
			step.Answers = lists.AppendNew(step.Answers, at)
		} else {
			b.faultf(b.at, "no [[answer]] is called %s. %s", parser.Quote(word), suggestion(word, known))
		}
	}
	return step
}

func (b *blockReader) say(text string) Step {
	if len(text) > maxSaid {
		b.faultf(b.at, "that says over %d bytes; divide it into two steps", maxSaid)
		return Step{Op: Say}
	}
	step, copied := Step{Op: Say}, 0
	for _, at := range blank.FindAllStringSubmatchIndex(text, -1) {
		ref := formula.Ref{Name: parser.Fold(text[at[4]:at[5]]), Their: at[2] >= 0}
		if ref.Their || ref.Name != Me && ref.Name != Them {
			if _, err := b.Check(ref); err != nil && oneWord.MatchString(ref.Name) {
				b.faultf(b.at, "in %s, %v", text[at[0]:at[1]], err)
			} else if err != nil {
				b.faultf(b.at, "%s cannot be filled in; braces take me, them or one name, which a let can make", text[at[0]:at[1]])
			}
		}
		step.Words, copied = append(step.Words, Piece{Text: text[copied:at[0]]}, Piece{Ref: ref}), at[1]
	}
	step.Words = append(step.Words, Piece{Text: text[copied:]})
	if slices.ContainsFunc(step.Words, func(p Piece) bool { return strings.ContainsAny(p.Text, "{}") }) {
		b.faultf(b.at, "a brace has no partner; write names as in {me} and {their hp}")
	}
	return step
}
