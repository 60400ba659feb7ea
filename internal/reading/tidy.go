package reading

import (
	"slices"
	"strconv"
	"strings"

	"rollbot/internal/phrasing"
	"rollbot/parser"
	"rollbot/rounds"
)

const (
	// maxWords bounds the work of a second reading, which may come after the budget is closed.
	maxWords = 16
	// maxNameWords is the most words that are tried as one name.
	maxNameWords = 8
)

// tidied is a command's arguments without what people add to them: small words,
// pronouns, marks around a name, a unit after a number.
type tidied struct {
	*reader
	typed string
	words []parser.Word
	// filled holds the arguments that the words so far give.
	filled map[*rounds.Arg]bool

	text    string
	changed bool
	// stuck is the first word that has no place, or the number of words.
	stuck int
	bound
}

// step is a reading of the words from one up to end. They are kept as typed, unless it rewrites them.
type step struct {
	arg      *rounds.Arg
	end      int
	rewrites bool
	text     string
}

func rewrite(arg *rounds.Arg, end int, text string) (step, bool) {
	return step{arg: arg, end: end, rewrites: true, text: text}, true
}

// tidy goes through the words from the left, and takes the likeliest reading of
// each. It returns nil for a text that is too long.
func (r *reader) tidy(typed string) *tidied {
	t := &tidied{reader: r, typed: typed, words: parser.Words(typed), filled: map[*rounds.Arg]bool{}}
	if len(t.words) > maxWords {
		return nil
	}
	for t.stuck < len(t.words) {
		s, ok := t.likeliest(t.stuck)
		if !ok {
			break
		}
		t.filled[s.arg] = true
		t.text += t.spell(t.stuck, s)
		t.changed, t.stuck = t.changed || s.rewrites, s.end
	}
	t.text = strings.TrimRight(t.text+typed[t.offset(t.stuck):], " ,")
	t.bound = r.bind(t.text)
	if t.stuck < len(t.words) {
		t.explainStuck()
	}
	return t
}

func (t *tidied) likeliest(at int) (step, bool) {
	whole, isWhole := t.wholeName(at)
	if loose, ok := t.looseName(at); isWhole && ok && loose.end > whole.end {
		return loose, true // "all of them" is more than "all".
	} else if isWhole {
		return whole, true
	}
	readings := []func(int) (step, bool){
		t.plainValue, t.looseName, t.looseValue, t.smallWord, t.misspeltName, t.partialName, t.nearName,
	}
	for _, read := range readings {
		if s, ok := read(at); ok {
			return s, true
		}
	}
	return step{}, false
}

func (t *tidied) offset(word int) int {
	if word == len(t.words) {
		return len(t.typed)
	}
	return t.words[word].Offset
}

func (t *tidied) spell(start int, s step) string {
	switch {
	case !s.rewrites:
		return t.typed[t.offset(start):t.offset(s.end)]
	case s.end < len(t.words) && t.words[s.end].AfterComma:
		return s.text + ", "
	case s.text == "":
		return ""
	}
	return s.text + " "
}

// explainStuck words the refusal, for a word that is English and no name. After a
// word that could be several names, nothing is taken for role-play.
func (t *tidied) explainStuck() {
	word, open := t.words[t.stuck], t.openNames(t.stuck)
	open = slices.DeleteFunc(open, func(arg *rounds.Arg) bool { return arg.After != "" })
	typed, usage := parser.Quote(word.Text), t.command.Usage()+", as in !"+t.command.Examples[0]
	for _, arg := range open {
		if names := t.shortFor(arg, word); len(names) > 1 && t.err != nil {
			t.err, t.stuck = rounds.Refusef("%s could be %s. Say which.", typed, rounds.Some(names, "or")), len(t.words)
			return
		}
		if !isSmall(word.Text) && t.startsAnyName(arg, word.Text) {
			t.stuck = len(t.words)
			return
		}
	}
	switch {
	case parser.Fold(word.Text) == "again" && t.lacksChoice():
		t.err = rounds.Refusef("I do not guess at %s, so name what you use. Type !%s", typed, usage)
	case phrasing.IsEnemy(word.Text) && len(open) > 0 && t.among(open[0]) != nil:
		names := rounds.Some(rounds.Names(t.among(open[0])), "or")
		t.err = rounds.Refusef("I cannot tell who %s is. Give a name: %s.", typed, names)
	case t.err == nil && isSmall(word.Text):
		t.err = rounds.Refusef("I did not expect %s. Type !%s", typed, usage)
	}
}

// startsAnyName reports whether a word starts a name that an argument could take, or is the nick of its player.
func (t *tidied) startsAnyName(arg *rounds.Arg, word string) bool {
	word = parser.Fold(word)
	return slices.ContainsFunc(t.among(arg), func(r rounds.Record) bool {
		return strings.HasPrefix(parser.Fold(r.Head().Name), word) || parser.Fold(t.call.PlayerNick(r)) == word
	})
}

// isSmall keeps "a", "I" and "him" from being the starts of names.
func isSmall(word string) bool {
	return phrasing.IsArticle(word) || phrasing.IsEnemy(word) || phrasing.IsSelf(word) || word == "I"
}

// openNames returns the arguments that could take a name now, those with no value first.
func (t *tidied) openNames(at int) []*rounds.Arg {
	var empty, more []*rounds.Arg
	for _, arg := range t.command.Args {
		switch {
		case arg.Form != rounds.Name:
		case !t.filled[arg]:
			empty = append(empty, arg)
		case arg.Many, arg.Wild && t.continuesList(at):
			more = append(more, arg)
		}
	}
	return append(empty, more...)
}

func (t *tidied) continuesList(at int) bool {
	return t.words[at].AfterComma || at > 0 && parser.Fold(t.words[at-1].Text) == "and"
}

// lacksChoice reports whether a name is still missing for which a default would be a guess, such as a power.
func (t *tidied) lacksChoice() bool {
	return hasArg(t.command, func(arg *rounds.Arg) bool {
		return arg.Form == rounds.Name && arg.Implied == nil && arg.After == "" && !t.filled[arg]
	})
}

// plainValue keeps what is no name, and reads as it stands.
func (t *tidied) plainValue(at int) (step, bool) {
	word, isNext := t.words[at], true
	_, notNumber := parser.Int(word.Text, 1, rounds.MaxAmount)
	isNumeric := strings.IndexAny(word.Text, "0123456789+-") == 0
	for _, arg := range t.command.Args {
		if t.filled[arg] {
			continue
		}
		switch form := arg.Form; {
		case form == rounds.Keyword && !word.Quoted && parser.Fold(word.Text) == arg.Name,
			form == rounds.Number && notNumber == nil && !t.hasUnit(arg, at+1),
			form == rounds.Amount && !isNext && isNumeric,
			form == rounds.Word && isNext && !word.IsFiller():
			return step{arg: arg, end: at + 1}, true
		case form == rounds.Amount && arg.Optional && !strings.ContainsAny(word.Text, "0123456789"): // It may be a pronoun.
		case isNext && form >= rounds.Phrase && !word.IsFiller():
			return step{arg: arg, end: len(t.words)}, true
		}
		isNext = isNext && arg.Optional
	}
	return step{end: at + 1}, word.IsFiller()
}

func (t *tidied) hasUnit(arg *rounds.Arg, at int) bool {
	return at < len(t.words) && slices.Contains(arg.Units, parser.Fold(t.words[at].Text))
}

// looseValue reads a keyword in marks, and a number with its unit.
func (t *tidied) looseValue(at int) (step, bool) {
	text, _ := phrasing.Unmark(parser.Fold(t.words[at].Text))
	unit := strings.TrimLeft(text, "0123456789")
	number, notNumber := parser.Int(strings.TrimSuffix(text, unit), 1, rounds.MaxAmount)
	for _, arg := range t.command.Args {
		switch {
		case t.filled[arg] || t.words[at].Quoted:
		case arg.Form == rounds.Keyword && text == arg.Name:
			return rewrite(arg, at+1, text)
		case notNumber == nil && slices.Contains(arg.Units, unit):
			return rewrite(arg, at+1, strconv.Itoa(number))
		case notNumber == nil && unit == "" && t.hasUnit(arg, at+1):
			return rewrite(arg, at+2, strconv.Itoa(number))
		}
	}
	return step{}, false
}

func (t *tidied) smallWord(at int) (step, bool) {
	word := t.words[at]
	isRepeat := parser.Fold(word.Text) == "again" && !t.lacksChoice()
	return step{end: at + 1, rewrites: true}, !word.Quoted && (isRepeat || t.addsNothing(at))
}

// addsNothing reports whether a word may be passed over where it stands.
func (t *tidied) addsNothing(at int) bool {
	word := t.words[at].Text
	isObject := phrasing.IsEnemy(word) || phrasing.IsSelf(word) || phrasing.IsBlow(word)
	if (isObject || phrasing.IsParticle(word)) && t.command.Args == nil && t.command.Verbs != nil {
		return true // "defend myself", "dodge it", "take the hit".
	}
	leadsOn := at+1 < len(t.words) && !t.words[at+1].IsFiller() && !phrasing.IsIdle(t.words[at+1].Text)
	return phrasing.IsIdle(word) || leadsOn && (phrasing.IsArticle(word) || phrasing.IsWith(word))
}
