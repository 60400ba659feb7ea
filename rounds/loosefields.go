package rounds

import (
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/budget"
	"rollbot/parser"
)

// looseKey matches a word that may be a key: "hp", "HP:" or "HP:50".
var looseKey = regexp.MustCompile(`^(\pL[\pL\d_]*)(:(.*))?$`)

// SpellFields rewrites a name and its fields, as people type them, into
// key=value: "Vex hp 50" becomes "Vex hp=50". kind is that of a new sheet, or
// nil if the text starts with the name of one that is there.
func (t *Table) SpellFields(kind *Kind, text string) string {
	kinds, words, first := []*Kind{kind}, parser.Words(text), 1
	if kind == nil {
		kinds, first = t.Kinds(), t.wordsOfName(words)
	}
	var spelled strings.Builder
	copied, inProse := 0, false
	for i := first; i < len(words); i++ {
		rest := text[words[i].Offset:]
		if parser.StartsAssignment(rest) {
			key, _, _ := strings.Cut(rest, "=")
			inProse = slices.ContainsFunc(t.fieldsCalled(kinds, strings.TrimRight(key, " +-")), func(f kindField) bool { return f.Prose })
			continue
		}
		key, valueAt, ok := t.looseField(kinds, text, words[i:], kind == nil)
		if !ok && kind == nil && i == first && i+1 < len(words) && !strings.Contains(text, "=") {
			// Straight after the name of a sheet, a key can be no part of it.
			key, valueAt = parser.Fold(words[i].Text), words[i+1].Offset
			ok = key == "name" || slices.ContainsFunc(t.fieldsCalled(kinds, key), func(f kindField) bool { return f.Prose })
		}
		if ok && !inProse && words[i].Offset >= copied && !strings.HasSuffix(strings.TrimRight(text[:words[i].Offset], " "), "=") {
			spelled.WriteString(text[copied:words[i].Offset] + key + "=")
			copied = valueAt
			inProse = slices.ContainsFunc(t.fieldsCalled(kinds, key), func(f kindField) bool { return f.Prose })
			for i+1 < len(words) && words[i+1].Offset <= valueAt {
				i++
			}
		}
	}
	text = spelled.String() + text[copied:]
	if kind != nil && kind.SharesName && t.fieldsCalled(kinds, "damage") != nil {
		return spellDamage(text)
	}
	return text
}

// wordsOfName returns how many of the first words are a sheet's whole name, or 1.
func (t *Table) wordsOfName(words []parser.Word) int {
	length, name := 1, ""
	for i, word := range words[:min(len(words), maxNameWords)] {
		name = strings.TrimSpace(name + " " + word.Text)
		_, held, _ := strings.Cut(name, ".")
		if len(t.visibleIDs(nameIndex(name))) > 0 || held != "" && len(t.visibleIDs(nameIndex(held))) > 0 {
			length = i + 1
		}
	}
	return length
}

type kindField struct {
	*Field
	kind *Kind
}

func (t *Table) fieldsCalled(kinds []*Kind, key string) []kindField {
	var found []kindField
	key = parser.Fold(key)
	for _, kind := range kinds {
		t.Budget.Spend(budget.Key)
		for _, field := range t.Fields(kind) {
			if field.isCalled(key) && field.Set != nil {
				found = append(found, kindField{field, kind})
			}
		}
	}
	return found
}

// looseField reports whether some words start with a key and a value that suits
// it, and returns where in text that value starts.
func (t *Table) looseField(kinds []*Kind, text string, words []parser.Word, editing bool) (key string, valueAt int, ok bool) {
	match := looseKey.FindStringSubmatch(words[0].Text)
	if match == nil || words[0].Quoted {
		return "", 0, false
	}
	key, marked, value := match[1], match[2] != "", match[3]
	valueAt = words[0].Offset + len(key) + len(":")
	if value == "" {
		if len(words) < 2 || words[1].AfterComma || parser.StartsAssignment(text[words[1].Offset:]) {
			return "", 0, false
		}
		value, valueAt = words[1].Text, words[1].Offset
	}
	// In an edit, "hp +5" could set it or adjust it.
	if !marked && key != strings.ToLower(key) || editing && strings.IndexAny(value, "+-−") == 0 {
		return "", 0, false
	}
	// In "Life Drain: 3d6" the colon follows a name.
	if marked && !editing && key != strings.ToLower(key) && countedDice.MatchString(value) {
		return key, valueAt, slices.ContainsFunc(t.fieldsCalled(kinds, key), func(f kindField) bool { return !f.Strict || t.accepts(f, value) })
	}
	return key, valueAt, t.suits(kinds, parser.Fold(key), value, marked, editing)
}

var numeric = regexp.MustCompile(`^[-+−]?(\d+|\d*[dD]\d.*)$`)

func (t *Table) suits(kinds []*Kind, key, value string, marked, editing bool) bool {
	switch key {
	case "count":
		return numeric.MatchString(value)
	case "for":
		_, err := t.Find(value)
		return err == nil && kinds[0].HeldBy != nil && (t.IsName(value) || strings.HasSuffix(value, "*"))
	}
	return slices.ContainsFunc(t.fieldsCalled(kinds, key), func(f kindField) bool {
		// Nor is a record's name a key in an edit: "Ann wins 3" is a sentence.
		if f.Strict && !marked && (!editing || f.Earned && f.Optional && f.Options == nil) {
			return false
		}
		return numeric.MatchString(value) || (marked || !f.Prose) && t.accepts(f, value)
	})
}

// accepts tries a value on a blank sheet, at a table that keeps nothing.
func (t *Table) accepts(f kindField, value string) bool {
	trial := &Table{Env: t.Env, mute: true}
	trial.Cache = nil
	trial.Records, trial.Notes = readOnly{t.Records}, readOnly{t.Notes}
	blank := f.kind.New()
	blank.Head().Kind = f.kind.Name
	return f.Set(trial, blank, parser.Assignment{Key: f.Name, Value: value}) == nil
}

type readOnly struct{ Store }

func (readOnly) Put(string, []byte) {}

var countedDice = regexp.MustCompile(`^\d+[dD]\d`)

// spellDamage reads dice at the end of a name as its damage, unless it has another.
func spellDamage(text string) string {
	words := parser.Words(text)
	end := len(text)
	for _, word := range slices.Backward(words) {
		if rest := text[word.Offset:]; parser.StartsAssignment(rest) {
			if key := strings.ToLower(rest); strings.HasPrefix(key, "damage") || strings.HasPrefix(key, "dmg") {
				return text
			}
			end = word.Offset
		}
	}
	for i, word := range words {
		if i == 0 || word.Offset >= end || word.Quoted || !countedDice.MatchString(word.Text) {
			continue
		}
		if _, err := parser.ParseDice(strings.TrimSuffix(strings.TrimRight(text[word.Offset:end], " ,"), " with"), nil); err == nil {
			return text[:word.Offset] + "damage=" + text[word.Offset:]
		}
		break
	}
	return text
}
