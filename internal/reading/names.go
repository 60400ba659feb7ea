package reading

import (
	"slices"
	"strings"

	"rollbot/internal/phrasing"
	"rollbot/parser"
	"rollbot/rounds"
)

// stretch is some words that could be one name.
type stretch struct {
	text string
	end  int
}

// stretches returns the possible names that start at a word, longest first. after, if set, must come before them.
func (t *tidied) stretches(start int, after string) (found []stretch) {
	if after != "" {
		if parser.Fold(t.words[start].Text) != after {
			return nil
		}
		start++
	}
	for end, text := start, ""; end < min(len(t.words), start+maxNameWords); end++ {
		word := t.words[end]
		if end > start && (word.Quoted || word.AfterComma || t.words[start].Quoted) {
			break
		}
		text = strings.TrimLeft(text+" "+word.Text, " ")
		found = append(found, stretch{text, end + 1})
	}
	slices.Reverse(found)
	return found
}

// isWhole reports whether a text names what an argument can take, by more than the start of its name.
func (t *tidied) isWhole(arg *rounds.Arg, text string) bool {
	sheets, ok := t.sheetsCalled(arg, text)
	if !ok || len(sheets) != 1 {
		return ok
	}
	squeezed := func(name string) string { return strings.ReplaceAll(parser.Fold(name), " ", "") }
	return strings.HasSuffix(squeezed(text), squeezed(sheets[0].Head().Name))
}

func (t *tidied) wholeName(at int) (longest step, found bool) {
	for _, arg := range t.openNames(at) {
		for _, s := range t.stretches(at, arg.After) {
			if s.end > longest.end && t.isWhole(arg, s.text) {
				longest, found = step{arg: arg, end: s.end}, true
			}
		}
	}
	return longest, found
}

func (t *tidied) partialName(at int) (step, bool) {
	for _, arg := range t.openNames(at) {
		for _, s := range t.stretches(at, arg.After) {
			if s.end == at+1 && isSmall(s.text) {
				continue
			}
			if _, ok := t.sheetsCalled(arg, s.text); ok {
				return step{arg: arg, end: s.end}, true
			}
		}
	}
	return step{}, false
}

// looseName reads a pronoun, a name in marks, and a name without its "by".
func (t *tidied) looseName(at int) (step, bool) {
	if t.words[at].Quoted {
		return step{}, false
	}
	for _, arg := range t.openNames(at) {
		for _, s := range t.stretches(at, "") {
			name, _ := phrasing.Unmark(s.text)
			switch {
			case arg.Or == "all" && (phrasing.IsAll(name) || parser.Fold(name) == arg.Or):
				return rewrite(arg, s.end, arg.Or)
			case phrasing.IsEnemy(name) && arg.Implied != nil:
				// In "attack Bob - and curses him", the pronoun is no second target.
				if (!t.filled[arg] || t.continuesList(at)) && t.mayTake(arg, arg.Implied(t.call)) {
					return rewrite(arg, s.end, phrasing.Implied)
				}
			case phrasing.IsSelf(name):
				if own := t.call.Character(); t.mayTake(arg, own) {
					return named(arg, s.end, own.Head().Name)
				}
			case (name != s.text || arg.After != "") && t.isWhole(arg, name):
				return named(arg, s.end, name)
			}
		}
	}
	return step{}, false
}

func named(arg *rounds.Arg, end int, name string) (step, bool) {
	return rewrite(arg, end, strings.TrimLeft(arg.After+` "`+name+`"`, " "))
}

func (t *tidied) mayTake(arg *rounds.Arg, r rounds.Record) bool {
	return r != nil && (arg.Among == nil || slices.Contains(t.among(arg), r))
}

// nearName reads the start of a name in marks, the last word of one, and a plural.
func (t *tidied) nearName(at int) (step, bool) {
	word := t.words[at]
	name, onlyWhole := phrasing.Unmark(word.Text)
	if word.Quoted || onlyWhole {
		return step{}, false
	}
	for _, arg := range t.openNames(at) {
		if name != word.Text {
			if _, ok := t.sheetsCalled(arg, name); ok {
				return named(arg, at+1, name)
			}
		}
		if names := t.shortFor(arg, word); len(names) == 1 {
			return named(arg, at+1, names[0])
		}
	}
	return step{}, false
}

// shortFor returns the names that a word may be short for: "lance" is the Shadow
// Lance, and "icicles" are the Icicle Volley.
func (t *tidied) shortFor(arg *rounds.Arg, word parser.Word) []string {
	name, onlyWhole := phrasing.Unmark(parser.Fold(word.Text))
	if word.Quoted || onlyWhole || isSmall(word.Text) || t.call.IsName(name) {
		return nil
	}
	names := t.namesAmong(arg, func(full string) bool { return strings.HasSuffix(full, " "+name) })
	if singular, isPlural := strings.CutSuffix(name, "s"); names == nil && isPlural {
		return t.namesAmong(arg, func(full string) bool { return strings.HasPrefix(full, singular+" ") })
	}
	return names
}

// namesAmong returns the different names that an argument could take, of those that match when folded.
func (t *tidied) namesAmong(arg *rounds.Arg, matches func(folded string) bool) (names []string) {
	for _, name := range rounds.Names(t.among(arg)) {
		if matches(parser.Fold(name)) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// misspeltName reads a name whose first word is as typed, and whose second has one typo.
func (t *tidied) misspeltName(at int) (step, bool) {
	const leastLetters = 5
	if at+1 == len(t.words) || t.words[at].Quoted {
		return step{}, false
	}
	first, second := parser.Fold(t.words[at].Text), t.words[at+1].Text
	if len(second) < leastLetters || t.call.IsName(second) {
		return step{}, false
	}
	for _, arg := range t.openNames(at) {
		names := t.namesAmong(arg, func(name string) bool {
			rest, starts := strings.CutPrefix(name, first+" ")
			if !starts || strings.ContainsAny(rest, "0123456789") || strings.HasPrefix(rest, parser.Fold(second)) {
				return false
			}
			_, typos := parser.Nearest(second, []string{rest})
			return typos == 1
		})
		if len(names) == 1 {
			return named(arg, at+2, names[0])
		}
	}
	return step{}, false
}
