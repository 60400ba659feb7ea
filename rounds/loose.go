package rounds

import (
	"slices"
	"strings"

	"rollbot/internal/phrasing"
	"rollbot/parser"
)

// looseReadings are those of what people add to a command: small words, pronouns,
// marks around a name, a unit after a number, and a name without its "by".
func (b *binder) looseReadings(at progress) []reading {
	if !b.loose || b.words[at.word].Quoted {
		return nil
	}
	var readings []reading
	for _, arg := range b.openNames(at) {
		for _, s := range b.stretches(at.word, "") {
			// In "attack Bob - and curses him", the pronoun is no second target.
			again := phrasing.IsEnemy(s.text) && at.has(slices.Index(b.command.Args, arg)) && !b.continuesList(at.word)
			if r, ok := b.looseName(arg, s); ok && !again {
				readings = append(readings, r)
			}
		}
	}
	for i, arg := range b.command.Args {
		if r, ok := b.looseValue(arg, at.word); ok && !at.has(i) {
			readings = append(readings, r)
		}
	}
	if b.mayPass(at.word) || parser.Fold(b.words[at.word].Text) == "again" && !b.lacksChoice(at.has) {
		readings = append(readings, reading{end: at.word + 1})
	}
	return markLoose(readings)
}

func markLoose(readings []reading) []reading {
	for i := range readings {
		readings[i].loose = true
	}
	return readings
}

func (b *binder) looseName(arg *Arg, s stretch) (reading, bool) {
	name, _ := phrasing.Unmark(s.text)
	var meant Record
	switch {
	case arg.Or == "all" && (phrasing.IsAll(name) || name != s.text && parser.Fold(name) == arg.Or):
		return reading{arg: arg, end: s.end, value: value{text: arg.Or}}, true
	case phrasing.IsEnemy(name) && arg.Implied != nil:
		meant = arg.Implied(b.call)
	case phrasing.IsSelf(name):
		meant = b.call.Character()
	case name != s.text || arg.After != "":
		return b.choose(arg, stretch{name, s.end}, b.scope(arg).whole(name))
	}
	if scope := b.scope(arg); meant == nil || scope.limited && !slices.Contains(scope.among, meant) {
		return reading{}, false
	}
	return b.choose(arg, stretch{name, s.end}, []Record{meant})
}

func (b *binder) loosePartialNames(at progress) []reading {
	if !b.loose || b.words[at.word].Quoted {
		return nil
	}
	var readings []reading
	for _, arg := range b.openNames(at) {
		name, exact := phrasing.Unmark(b.words[at.word].Text)
		var matches []Record
		if !exact && name != b.words[at.word].Text {
			matches = b.scope(arg).partial(name)
		}
		if matches == nil && !exact && !b.words[at.word].IsFiller() && !b.isSmall(at.word) && !b.call.IsName(name) {
			// "lance" is the Shadow Lance.
			matches = filter(b.scope(arg).among, func(r Record) bool { return strings.HasSuffix(parser.Fold(r.Head().Name), " "+parser.Fold(name)) })
		}
		if singular, plural := strings.CutSuffix(parser.Fold(name), "s"); matches == nil && plural && !exact && !b.call.IsName(name) {
			// "icicles" are the Icicle Volley.
			matches = filter(b.scope(arg).among, func(r Record) bool { return strings.HasPrefix(parser.Fold(r.Head().Name), singular+" ") })
		}
		if r, ok := b.choose(arg, stretch{name, at.word + 1}, matches); ok {
			readings = append(readings, r)
		}
		if r, ok := b.choose(arg, stretch{name, at.word + 2}, b.misspeltAfter(arg, at.word)); ok {
			readings = append(readings, r)
		}
	}
	return markLoose(readings)
}

// misspeltAfter returns the sheets whose name is a word as typed, and the next but for a typo.
func (b *binder) misspeltAfter(arg *Arg, word int) []Record {
	if word+1 == len(b.words) || len(b.words[word+1].Text) < 5 || b.call.IsName(b.words[word+1].Text) {
		return nil
	}
	return filter(b.scope(arg).among, func(r Record) bool {
		second, starts := strings.CutPrefix(parser.Fold(r.Head().Name), parser.Fold(b.words[word].Text)+" ")
		if !starts || strings.ContainsAny(second, "0123456789") {
			return false
		}
		_, typos := parser.Nearest(b.words[word+1].Text, []string{second})
		return typos == 1
	})
}

func (b *binder) looseValue(arg *Arg, word int) (reading, bool) {
	text, _ := phrasing.Unmark(parser.Fold(b.words[word].Text))
	r := reading{arg: arg, end: word + 1, value: value{text: text}}
	if arg.Form == Keyword {
		return r, text == arg.Name
	}
	unit := strings.TrimLeft(text, "0123456789")
	number, err := parser.Int(strings.TrimSuffix(text, unit), 1, MaxAmount)
	if unit == "" && r.end < len(b.words) {
		unit, r.end = parser.Fold(b.words[r.end].Text), r.end+1
	}
	r.value.number = number
	return r, err == nil && slices.Contains(arg.Units, unit)
}

// lacksChoice reports whether a command still lacks a name for which a default would be a guess, such as a power.
func (b *binder) lacksChoice(has func(arg int) bool) bool {
	for i, arg := range b.command.Args {
		if arg.Form == Name && arg.Implied == nil && arg.After == "" && !has(i) {
			return true
		}
	}
	return false
}

// mayPass reports whether a word adds nothing where it stands.
func (b *binder) mayPass(word int) bool {
	text := b.words[word].Text
	if (phrasing.IsEnemy(text) || phrasing.IsSelf(text) || phrasing.IsBlow(text) || phrasing.IsParticle(text)) && b.command.Args == nil && b.command.Verbs != nil {
		return true // "defend myself", "dodge it", "take the hit".
	}
	leadsOn := word+1 < len(b.words) && !b.words[word+1].IsFiller() && !phrasing.IsIdle(b.words[word+1].Text)
	return phrasing.IsIdle(text) || leadsOn && (phrasing.IsArticle(text) || phrasing.IsWith(text))
}

// isSmall keeps "a", "I" and "him" from being the starts of names, once that reading has failed.
func (b *binder) isSmall(word int) bool {
	text := b.words[word].Text
	return b.loose && (phrasing.IsArticle(text) || phrasing.IsEnemy(text) || phrasing.IsSelf(text) || text == "I")
}
