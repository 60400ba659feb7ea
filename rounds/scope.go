package rounds

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/budget"
	"rollbot/parser"
)

// scope finds sheets by name, among some or among all of a game's.
type scope struct {
	table   *Table
	noun    string
	limited bool
	among   []Record
}

func newScope(c *Call, arg *Arg) *scope {
	s := &scope{table: c.Table, noun: cmp.Or(arg.Noun, "sheet"), limited: arg.Among != nil}
	if s.limited {
		// Only a name that is typed out may find a secret sheet.
		defer func(saw bool) { c.Secrets = saw }(c.Secrets)
		c.Secrets = c.Secrets && (arg.secrets || c.Unveiled)
		s.among = arg.Among(c)
		c.metSecret = c.metSecret || slices.ContainsFunc(s.among, c.unrevealed) // A refusal might list them.
	}
	return s
}

// Find returns the sheets that one typed name or pattern stands for.
func (t *Table) Find(name string) ([]Record, error) {
	return t.lookUp(&Arg{Name: "NAME", Wild: true}, name)
}

// FindOne returns the one sheet of a kind that a field's typed value names.
func FindOne[R Record](t *Table, name, kind string) (found R, err error) {
	records, err := t.lookUp(&Arg{Name: "NAME", Noun: kind, secrets: true, Among: func(*Call) []Record { return t.All(kind) }}, name)
	if err == nil {
		found = records[0].(R)
	}
	return found, err
}

func (t *Table) lookUp(arg *Arg, name string) ([]Record, error) {
	command := &Command{Name: "show", Args: []*Arg{arg}, Examples: []string{"show Ann"}}
	values, err := newBinder(&Call{Table: t}, command, `"`+name+`"`).bind()
	if err != nil && arg.Wild && strings.Contains(name, ",") {
		values, err = newBinder(&Call{Table: t}, command, name).bind()
	}
	found, _ := values.of(arg)
	return found.records, err
}

func (s *scope) startingWith(folded string) []Record {
	if !s.limited {
		return s.table.matching(byName + folded)
	}
	s.table.Budget.Spend(budget.Look * budget.Work(3*len(s.among)))
	return filter(s.among, func(r Record) bool { return strings.HasPrefix(parser.Fold(r.Head().Name)+"\x00", folded) })
}

// whole returns the sheets that have a name in full, or that match a pattern.
func (s *scope) whole(name string) []Record {
	s.table.Budget.Spend(budget.Notation(len(name)))
	stem, wild := strings.CutSuffix(parser.Fold(name), "*")
	if !wild {
		stem += "\x00"
	}
	matches := s.startingWith(stem)
	if len(matches) == 0 && spacedNumber.MatchString(name) {
		matches = s.whole(spacedNumber.ReplaceAllString(name, "$1")) // "Orc 2" is Orc2.
	}
	if stem == "" {
		return nil
	}
	shared := func(r Record) bool { return r.Head().Kind != "" && s.table.KindOf(r).SharesName }
	loose := filter(matches, func(r Record) bool { return r.Head().Holder == 0 })
	if !wild && loose != nil {
		return loose[:1] // Of things that nobody holds, there is no other way to name one.
	}
	// "Goblin*" means the goblins, and not a power called Goblin Dance.
	for _, likeliest := range [][]Record{slices.DeleteFunc(loose, shared), slices.DeleteFunc(slices.Clone(matches), shared), matches} {
		if len(likeliest) > 0 {
			return likeliest
		}
	}
	return s.qualified(name, (*scope).whole)
}

// allOfKind reads "all npc" and "all npcs". The kind is nil for any other text.
func (s *scope) allOfKind(text string) (matches []Record, kind *Kind) {
	word, ok := strings.CutPrefix(parser.Fold(text), "all ")
	if !ok {
		return nil, nil
	}
	kind = s.table.KindCalled(word)
	switch {
	case kind == nil:
		return nil, nil
	case s.limited:
		return filter(s.among, func(r Record) bool { return r.Head().Kind == kind.Name }), kind
	}
	return s.table.matching(byKind + kind.Name + "/"), kind
}

// partial returns the sheets whose names start with text. A whole name beats a
// prefix, even if its sheet is out of scope.
func (s *scope) partial(text string) []Record {
	if parser.Fold(text) == "" || s.whole(text) != nil || s.limited && s.table.standalone(text) != nil {
		return nil
	}
	if matches := s.startingWith(parser.Fold(text)); len(matches) > 0 {
		return matches
	}
	if matches := s.qualified(text, (*scope).wholeOrPartial); matches != nil {
		return matches
	}
	return s.playedBy(text)
}

// playedBy returns the characters of a nick or a mention, which is what others often type.
func (s *scope) playedBy(nick string) []Record {
	s.table.Budget.Spend(budget.Key * budget.Work(4*len(s.among)))
	host, hasHandles := s.table.Host.(fullHost)
	return filter(s.among, func(r Record) bool {
		player := r.Head().Player
		return player != 0 && (parser.Fold(s.table.PlayerNick(r)) == parser.Fold(nick) || hasHandles && host.Handle(player) == nick)
	})
}

var spacedNumber = regexp.MustCompile(` (\d+)$`)

func (s *scope) wholeOrPartial(text string) []Record {
	if matches := s.whole(text); matches != nil {
		return matches
	}
	return s.partial(text)
}

// qualified reads "Ann.Bolt". Names may hold dots too, so it tries the first few.
func (s *scope) qualified(text string, match func(*scope, string) []Record) []Record {
	if strings.Count(text, ".") > 4 {
		return nil
	}
	var found []Record
	for dot := 1; dot < len(text)-1 && found == nil; dot++ {
		if text[dot] != '.' {
			continue
		}
		for _, holder := range match(&scope{table: s.table}, text[:dot]) {
			held := filter(s.table.within(holder), func(r Record) bool { return !s.limited || slices.Contains(s.among, r) })
			found = append(found, match(&scope{table: s.table, limited: true, among: held}, text[dot+1:])...)
		}
	}
	return found
}

// within returns what a sheet holds, and what those hold.
func (t *Table) within(holder Record) []Record {
	var all []Record
	for _, held := range t.Holdings(holder) {
		all = append(append(all, held), t.within(held)...)
	}
	return all
}

// standalone returns the sheet that has a name to itself, or nil.
func (t *Table) standalone(name string) Record {
	for _, r := range t.Called(name) {
		if !t.KindOf(r).SharesName {
			return r
		}
	}
	return nil
}

func filter(records []Record, keep func(Record) bool) []Record {
	var kept []Record
	for _, r := range records {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

func unknownName(word string, scopes []*scope) error {
	var nouns, articled, names []string
	seen := map[string]bool{}
	for _, s := range scopes {
		if !slices.Contains(nouns, s.noun) {
			nouns, articled = append(nouns, s.noun), append(articled, article(s.noun))
		}
		s.table.Budget.Spend(budget.Record * budget.Work(len(s.among)))
		for _, name := range Names(s.among) {
			if !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
	}
	cause := "No " + strings.Join(nouns, " or ") + " is called " + parser.Quote(word) + "."
	if known := scopes[0].table.Called(word); len(known) > 0 {
		cause = known[0].Head().Name + " is not " + strings.Join(articled, " or ") + "."
	} else if nearest, typos := parser.Nearest(word, names); typos == 1 {
		return Refusef("%s Did you mean %s?", cause, nearest)
	}
	if names == nil {
		return Refusef("%s !list shows what there is.", cause)
	}
	return Refusef("%s Choose from %s.", cause, Some(names, "and"))
}
