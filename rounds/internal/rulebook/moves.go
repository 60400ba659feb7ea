package rulebook

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/document"
	"rollbot/internal/formula"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

var (
	answerKeys = []string{"name", "also", "about", "needs", "cost", "does"}
	moveKeys   = append(slices.Clip(answerKeys), "target", "repeat", "free", "amount")
)

func (r *reader) readMoves() {
	moves, answers := r.tables("move"), r.tables("answer")
	if len(moves) == 0 {
		r.faultf(r.root, `the file has no move; add [[move]], and below it a line such as name = "Attack"`)
	}
	if len(moves)+len(answers) > maxMoves {
		r.faultf(slices.Concat(moves, answers)[maxMoves], "is past the limit of %d moves and answers, with the variants", maxMoves)
		return
	}
	// Each kind names the other, so all have their names before any has its steps.
	r.Moves = lists.Map(moves, func(n *document.Node) *Move { return r.named(n, moveKeys) })
	r.Answers = lists.Map(answers, func(n *document.Node) *Move { return r.named(n, answerKeys) })
	for i, n := range moves {
		r.readMove(n, r.Moves[i])
	}
	for i, n := range answers {
		r.readAnswer(n, i)
	}
	for _, n := range r.tables("variant") {
		r.readVariant(n)
	}
}

func (r *reader) named(n *document.Node, keys []string) *Move {
	r.needKeys(n, keys)
	name, also := child(n, "name"), child(n, "also")
	m := &Move{Name: r.text(name), About: r.about(child(n, "about"))}
	if m.Base = m.Name; name == nil {
		r.faultf(n, `has no name; below it, add a line such as name = "Attack"`)
		return m
	}
	r.claimWord(name, m.Name, m.Name)
	for _, word := range r.list(also) {
		if wordKey(word) != wordKey(m.Name) && r.claimWord(also, word, m.Name) {
			m.Also = append(m.Also, word)
		}
	}
	if len(m.Also) > 10 {
		r.faultf(also, "has over 10 words; keep the likeliest")
	}
	return m
}

// wordKey is the same for words that a player could not tell apart by typing.
func wordKey(word string) string {
	return strings.ReplaceAll(parser.Fold(word), " ", "")
}

func (r *reader) claimWord(n *document.Node, word, move string) bool {
	switch err := rounds.CheckSpelling(word); {
	case err != nil:
		r.faultf(n, "%s", rounds.Sentence(err))
	case strings.ContainsAny(word, "!:;@<>") || strings.HasSuffix(word, "."):
		r.faultf(n, "%s could not be typed as a command; leave out its punctuation", parser.Quote(word))
	case r.words[wordKey(word)] != "":
		r.faultf(n, "%s is a word for %s already; choose another", parser.Quote(word), r.words[wordKey(word)])
	default:
		r.words[wordKey(word)] = move
		return true
	}
	return false
}

// bases returns the names of the moves that are no variants.
func (r *reader) bases() []string {
	return lists.Distinct(lists.Map(r.Moves, func(m *Move) string { return m.Base }))
}

// baseCalled returns the name of the plain move that has a word, or nothing.
func (r *reader) baseCalled(word string) string {
	if name := r.words[wordKey(word)]; slices.Contains(r.bases(), name) {
		return name
	}
	return ""
}

func (r *reader) readMove(n *document.Node, m *Move) {
	m.Target = Enemy
	if target := child(n, "target"); target != nil {
		var err error
		if m.Target, err = parser.Choice(r.text(target), Enemy, Friend, Self, Enemies, Friends); err != nil {
			r.faultf(target, "%v", err)
		}
	}
	turnsFlag := func(key string) bool { return r.flag(child(n, key), false) && r.onlyInTurns(child(n, key)) }
	m.NoRepeat, m.Free, m.Amounts = !r.flag(child(n, "repeat"), true), turnsFlag("free"), turnsFlag("amount")
	r.readPrice(n, m, place{})
	m.Does = r.block(child(n, "does"), place{steps: true, other: m.Target != Self, asks: true, amount: m.Amounts})
}

func (r *reader) readAnswer(n *document.Node, index int) {
	m, here := r.Answers[index], place{steps: true, other: true}
	askers := lists.Filter(r.Moves, func(move *Move) bool {
		return slices.ContainsFunc(move.Does, func(s Step) bool { return slices.Contains(s.Answers, index) })
	})
	for _, asker := range askers {
		here.amount, here.other = here.amount || asker.Amounts, here.other && asker.Target != Self
	}
	if askers == nil {
		r.Notes = append(r.Notes, "No move asks for "+m.Name+". A step such as ask them: "+m.Name+" would.")
	}
	r.readPrice(n, m, here)
	m.Does = r.block(child(n, "does"), here)
}

// readPrice adds a table's needs and cost to a move's.
func (r *reader) readPrice(n *document.Node, m *Move, here place) {
	if needs := r.formula(child(n, "needs"), here); needs != nil {
		m.Needs = append(slices.Clip(m.Needs), needs)
	}
	cost := child(n, "cost")
	if cost == nil {
		return
	}
	if !cost.IsTable {
		r.faultf(cost, "must say what is paid, as in cost = { mana = 2 }")
	}
	m.Cost = slices.Clone(m.Cost)
	for _, item := range cost.Keys {
		of, amount := r.changeable(item, item.Key), r.formula(item, here)
		if i := slices.IndexFunc(m.Cost, func(c Cost) bool { return c.Of == of }); i >= 0 {
			m.Cost[i].Amounts = append(slices.Clip(m.Cost[i].Amounts), amount)
		} else {
			m.Cost = append(m.Cost, Cost{of, []*formula.Formula{amount}})
		}
	}
}

// variantName returns the name that a variant has in formulas.
func variantName(name string) string {
	return strings.NewReplacer(" ", "_", "-", "_", "'", "").Replace(parser.Fold(name))
}

func (r *reader) readVariant(n *document.Node) {
	r.needKeys(n, []string{"name", "of", "about", "needs", "cost"})
	name, of := child(n, "name"), child(n, "of")
	if name == nil || len(r.list(of)) == 0 {
		r.faultf(n, `needs a name and the moves that it is of, as in name = "Fancy" and of = ["Duck"]`)
		return
	}
	for _, word := range r.list(of) {
		base := lists.First(r.Moves, func(m *Move) bool { return m.Name == r.baseCalled(word) })
		if base == nil {
			r.faultf(of, "no move is called %s. %s", parser.Quote(word), suggestion(word, r.bases()))
			continue
		}
		if len(r.Moves)+len(r.Answers) == maxMoves {
			r.faultf(n, "is past the limit of %d moves and answers, with the variants", maxMoves)
			return
		}
		m := *base
		m.Name, m.Variant, m.Also = r.text(name)+" "+base.Name, variantName(r.text(name)), nil
		m.About = cmp.Or(r.about(child(n, "about")), m.About)
		r.claimWord(name, m.Name, m.Name)
		for _, short := range base.Also {
			if word := r.text(name) + " " + short; r.words[wordKey(word)] == "" && rounds.CheckSpelling(word) == nil {
				r.words[wordKey(word)], m.Also = m.Name, append(m.Also, word)
			}
		}
		r.readPrice(n, &m, place{})
		r.Moves = append(r.Moves, &m)
	}
}
