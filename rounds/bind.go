package rounds

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/phrasing"
	"rollbot/parser"
)

// maxNameWords is the most words that are tried as one unquoted name.
const maxNameWords = 8

// binder shares a command's words among its arguments. Names may hold spaces
// and come in any order, so it searches: in "attack captain planet fire bolt"
// it tries the readings of each stretch of words, likeliest first, and keeps
// the first under which all the rest makes sense too.
type binder struct {
	call    *Call
	command *Command
	text    string
	words   []parser.Word
	scopes  map[*Arg]*scope

	deadEnds map[progress]bool
	// The failure that got furthest is the one to report.
	failure   error
	failureAt int
}

// progress is the next word to read, and a bit for each argument that has a value.
type progress struct {
	word   int
	filled uint
}

// reading gives the words up to end to an argument, or skips a filler if arg is nil.
type reading struct {
	arg   *Arg
	end   int
	value value
}

func newBinder(c *Call, command *Command, text string) *binder {
	return &binder{call: c, command: command, text: text, words: parser.Words(text), failureAt: -1}
}

func (b *binder) bind() (values, error) {
	readings, ok := b.search(progress{})
	if !ok {
		return nil, b.failure
	}
	return readings, nil
}

// values are the readings of a command's words, last first.
type values []reading

// of returns an argument's value: its last, with the sheets of all.
func (all values) of(arg *Arg) (v value, given bool) {
	for _, r := range slices.Backward(all) {
		if r.arg == arg {
			if arg.Wild && given {
				r.value.records = filter(r.value.records, func(record Record) bool { return !slices.Contains(v.records, record) })
			}
			r.value.records = slices.Concat(v.records, r.value.records)
			v, given = r.value, true
		}
	}
	return v, given
}

// search returns the readings of the words that remain, last first.
func (b *binder) search(at progress) ([]reading, bool) {
	if at.word == len(b.words) {
		for i, arg := range b.command.Args {
			if !arg.Optional && !at.has(i) {
				b.fail(at.word, b.misused(arg.Name+" is missing."))
				return nil, false
			}
		}
		return nil, true
	}
	if b.deadEnds[at] {
		return nil, false
	}

	for _, read := range []func(progress) []reading{b.wholeNames, b.plainValues, b.partialNames} {
		for _, r := range read(at) {
			next := progress{r.end, at.filled}
			if r.arg != nil {
				next.filled |= 1 << slices.Index(b.command.Args, r.arg)
			}
			if rest, ok := b.search(next); ok {
				return append(rest, r), true
			}
		}
	}
	if at.word > b.failureAt {
		b.fail(at.word, b.unexpected(at))
	}
	if b.deadEnds == nil {
		b.deadEnds = map[progress]bool{}
	}
	b.deadEnds[at] = true
	return nil, false
}

func (p progress) has(arg int) bool {
	return p.filled&(1<<arg) != 0
}

func (b *binder) fail(word int, err error) {
	if word > b.failureAt {
		b.failure, b.failureAt = err, word
	}
}

// openNames returns the arguments that could take a name now, those with no
// value first.
func (b *binder) openNames(at progress) []*Arg {
	var empty, more []*Arg
	for i, arg := range b.command.Args {
		switch {
		case arg.Form != Name:
		case !at.has(i):
			empty = append(empty, arg)
		case arg.Many, arg.Wild && b.continuesList(at.word):
			more = append(more, arg)
		}
	}
	return append(empty, more...)
}

// continuesList reports whether a word follows a comma or an "and".
func (b *binder) continuesList(word int) bool {
	return b.words[word].AfterComma || word > 0 && parser.Fold(b.words[word-1].Text) == "and"
}

// stretch is some words that could be one name.
type stretch struct {
	text string
	end  int
}

// stretches returns the possible names that start at a word, longest first.
func (b *binder) stretches(start int, after string) []stretch {
	if after != "" {
		if parser.Fold(b.words[start].Text) != after {
			return nil
		}
		start++
	}
	var found []stretch
	for end, text := start, ""; end < min(len(b.words), start+maxNameWords); end++ {
		word := b.words[end]
		if end > start && (word.Quoted || word.AfterComma || b.words[start].Quoted) {
			break
		}
		text = strings.TrimLeft(text+" "+word.Text, " ")
		found = append(found, stretch{text, end + 1})
	}
	slices.Reverse(found)
	return found
}

func (b *binder) wholeNames(at progress) []reading {
	var readings []reading
	for _, arg := range b.openNames(at) {
		for _, s := range b.stretches(at.word, arg.After) {
			if arg.Or != "" && parser.Fold(s.text) == arg.Or {
				readings = append(readings, reading{arg: arg, end: s.end, value: value{text: arg.Or}})
			} else if r, ok := b.choose(arg, s, b.wholeName(arg, s.text)); ok {
				readings = append(readings, r)
			} else if r, ok := b.allOfKind(arg, s); ok {
				readings = append(readings, r)
			}
		}
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return b.end - a.end })
	return readings
}

// wholeName returns the sheets that have a name in full, or the one that a pronoun implies.
func (b *binder) wholeName(arg *Arg, name string) []Record {
	if name != phrasing.Implied || arg.Implied == nil {
		return b.scope(arg).whole(name)
	}
	implied := arg.Implied(b.call)
	return filter(b.scope(arg).among, func(r Record) bool { return r == implied })
}

func (b *binder) allOfKind(arg *Arg, s stretch) (reading, bool) {
	if !arg.Many && !arg.Wild {
		return reading{}, false
	}
	matches, kind := b.scope(arg).allOfKind(s.text)
	if kind != nil && len(matches) == 0 {
		b.fail(s.end, Refusef("There is no %s for that. !list shows what there is.", kind.Name))
	}
	return reading{arg: arg, end: s.end, value: value{records: matches, text: s.text + "*"}}, len(matches) > 0
}

func (b *binder) partialNames(at progress) []reading {
	var readings []reading
	for _, arg := range b.openNames(at) {
		for _, s := range b.stretches(at.word, arg.After) {
			if s.end == at.word+1 && b.words[at.word].IsFiller() {
				continue
			}
			matches := b.scope(arg).partial(s.text)
			stem, plural := strings.CutSuffix(parser.Fold(s.text), "s")
			if matches == nil && plural && (arg.Many || arg.Wild) && b.scope(arg).whole(stem+"1") != nil {
				s.text = stem + "*" // "orcs" are Orc1 and the rest.
				matches = b.scope(arg).whole(s.text)
			}
			r, ok := b.choose(arg, s, matches)
			if ok {
				readings = append(readings, r)
			} else if matches != nil {
				// Reading an ambiguous target as a power instead would be a guess.
				return readings
			}
		}
	}
	return readings
}

// choose makes a reading of the sheets that a stretch matches, if the argument
// can take that many.
func (b *binder) choose(arg *Arg, s stretch, matches []Record) (reading, bool) {
	if matches == nil {
		return reading{}, false
	}
	sameName := !slices.ContainsFunc(matches, func(r Record) bool { return r.Head().Name != matches[0].Head().Name })
	sameHolder := !slices.ContainsFunc(matches, func(r Record) bool { return r.Head().Holder != matches[0].Head().Holder })
	switch {
	case strings.Contains(s.text, "*") && (arg.Many || arg.Wild):
	case sameName && (arg.Oldest || sameHolder):
		matches = matches[:1]
	case len(matches) > 1:
		names := Names(matches)
		if arg.Among == nil || sameName {
			for i, match := range matches {
				names[i] = b.call.FullName(match)
			}
		}
		b.fail(s.end, Refusef("%s could be %s. Say which.", parser.Quote(s.text), Some(names, "or")))
		return reading{}, false
	}
	return reading{arg: arg, end: s.end, value: value{records: matches, text: s.text}}, true
}

// plainValues returns the readings that are no names.
func (b *binder) plainValues(at progress) []reading {
	word := b.words[at.word]
	var readings, afterFiller []reading
	inOrder := true
	for i, arg := range b.command.Args {
		if at.has(i) {
			continue
		}
		r, err := b.plainValue(arg, at.word, inOrder)
		switch {
		case errors.Is(err, errOtherForm):
		case err != nil && word.IsFiller():
		case err != nil:
			b.fail(at.word, b.misused(Spoken(err)))
		case word.IsFiller() && arg.Form != Text && (arg.Form != Phrase || arg.Optional):
			afterFiller = append(afterFiller, r)
		default:
			readings = append(readings, r)
		}
		inOrder = inOrder && arg.Optional
	}
	if word.IsFiller() {
		readings = append(readings, reading{end: at.word + 1})
	}
	return append(readings, afterFiller...)
}

var errOtherForm = errors.New("the word is not of this argument's form")

func (b *binder) plainValue(arg *Arg, start int, inOrder bool) (reading, error) {
	word := b.words[start]
	one := reading{arg: arg, end: start + 1, value: value{text: word.Text}}
	rest := reading{arg: arg, end: len(b.words), value: value{text: b.text[word.Offset:]}}
	numeric := word.Text != "" && strings.ContainsAny(word.Text[:1], "0123456789+-")

	var err error
	switch {
	case arg.Form == Keyword && !word.Quoted && parser.Fold(word.Text) == arg.Name:
		return one, nil
	case arg.Form == Number && numeric:
		one.value.number, err = parser.Int(word.Text, 1, MaxAmount)
		return one, err
	case arg.Form == Amount && arg.Optional && inOrder && !isAmount(rest.value.text, b.call):
		// What is left may be a name, or role-play.
		if isAmount(word.Text, b.call) {
			return one, nil
		}
	case arg.Form == Amount && !inOrder && numeric, arg.Form == Word && inOrder:
		return one, nil
	case !inOrder:
	case arg.Form == Text, arg.Form == Amount:
		return rest, nil
	case arg.Form == Assignments:
		rest.value.assignments, err = parser.Assignments(rest.value.text)
		return rest, err
	case arg.Form == Phrase && !parser.StartsAssignment(rest.value.text):
		return b.phrase(arg, start), nil
	}
	return reading{}, errOtherForm
}

func isAmount(text string, c *Call) bool {
	_, notDice := parser.ParseDice(text, c.Macro)
	_, notNumber := strconv.ParseFloat(text, 64)
	return notDice == nil || notNumber == nil
}

func (b *binder) phrase(arg *Arg, start int) reading {
	end := start + 1
	for end < len(b.words) && !parser.StartsAssignment(b.text[b.words[end].Offset:]) {
		end++
	}
	text := b.text[b.words[start].Offset:]
	if end < len(b.words) {
		if end > start+1 && b.words[end-1].IsFiller() {
			end--
		}
		text = b.text[b.words[start].Offset:b.words[end].Offset]
	}
	return reading{arg: arg, end: end, value: value{text: parser.Unquote(strings.TrimRight(text, " ,")), quoted: b.words[start].Quoted}}
}

// unexpected explains a word that no argument could take.
func (b *binder) unexpected(at progress) error {
	word := b.words[at.word].Text
	var open []*scope
	for _, arg := range b.openNames(at) {
		if arg.After == "" || at.word > 0 && parser.Fold(word) == arg.After {
			open = append(open, b.scope(arg))
		}
	}
	if open == nil {
		return b.misused("I did not expect " + parser.Quote(word) + ".")
	}

	if parser.StartsAssignment(b.text[b.words[at.word].Offset:]) {
		return b.misused("A name is missing before " + parser.Quote(word) + ".")
	}
	return unknownName(word, open)
}

func (b *binder) misused(cause string) error {
	if b.command.Args == nil {
		return Refusef("%s Type just !%s", cause, b.command.Name)
	}
	return Refusef("%s Type !%s, as in !%s", cause, b.command.Usage(), b.command.Examples[0])
}

func (b *binder) scope(arg *Arg) *scope {
	if b.scopes[arg] == nil {
		if b.scopes == nil {
			b.scopes = map[*Arg]*scope{}
		}
		b.scopes[arg] = newScope(b.call, arg)
	}
	return b.scopes[arg]
}
