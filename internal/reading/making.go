package reading

import (
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/contract"
	"rollbot/parser"
	"rollbot/rounds"
)

var kindAndVerb = regexp.MustCompile(
	`(?i)^(?:(add|new|create|del|delete|remove)-?(\pL+)|(\pL+) (add|new|create|del|delete|remove)) (.+)`)

// startsSheet matches a name that has a capital, or is followed by dice or a field.
var startsSheet = regexp.MustCompile(`^\p{Lu}|^\pL.* (\d+[dD]\d|\pL+=)`)

// KindFirst turns "power add Bolt", "addpower Bolt" and "power Bolt" into "new power Bolt". It is empty for any other line.
func KindFirst(game *rounds.Game, line string) string {
	parts := kindAndVerb.FindStringSubmatch(line)
	switch word, rest := parser.CutCommand(line); {
	case parts != nil:
	case game.Kind(word) != nil && game.Kind(word).SharesName && startsSheet.MatchString(rest):
		return "new " + line
	case word == "register" && startsSheet.MatchString(rest):
		return "new " + rest
	}
	if parts == nil || game.Kind(parser.Fold(parts[2]+parts[3])) == nil {
		return ""
	}
	if verb := parser.Fold(parts[1] + parts[4]); strings.HasPrefix(verb, "del") || verb == "remove" {
		return "delete " + parts[5]
	}
	return "new " + parts[2] + parts[3] + " " + parts[5]
}

// AddHeld turns "add power Bolt", which no fight could take, into "new power Bolt". It is empty for any other line.
func AddHeld(t *rounds.Table, line string) string {
	verb, rest := parser.CutCommand(line)
	word, name := parser.CutCommand(rest)
	if verb != "add" || name == "" {
		return ""
	}
	if kind := t.KindCalled(word); kind == nil || !kind.SharesName {
		return ""
	}
	return "new " + rest
}

// calledName finds the name in "character called Rex".
var calledName = regexp.MustCompile(`^(?:named|called) ("|\p{Lu})`)

// NewSheet rewrites the name and the fields of a new sheet, as people say them, into a name and key=value.
func NewSheet(t *rounds.Table, kind *rounds.Kind, text string) string {
	if kind.Playable {
		text = describedName.ReplaceAllString(text, `$1 about="$2"`)
	}
	text = t.SpellFields(kind, spellPhrases(t, kind, calledName.ReplaceAllString(text, "$1")))
	if spelled := spellBareWords(t, kind, text); spelled != text {
		return t.SpellFields(kind, spelled) // Dice may now end the name.
	}
	return text
}

// fieldPhrases are how people say fields of these names, in any game that has one: "2d6 damage", "costs 2".
var fieldPhrases = []struct {
	field   string
	said    *regexp.Regexp
	spelled string
}{
	{"damage", regexp.MustCompile(` (?:deals |does )?(\d+(?:d\d\S*)?) (?:damage|dmg)(,|$| \pL)`), " damage=$1$2"},
	{"type", regexp.MustCompile(` (?:deals |does )?(\d+d\d\S*) (\p{Ll}+) (?:damage|dmg)(,|$| \pL)`), " damage=$1 type=$2$3"},
	{"damage", regexp.MustCompile(` deals (\d)`), " damage=$1"},
	{"heal", regexp.MustCompile(` heals (?:for )?(\d\S*)(?: hp| health)?`), " heal=$1"},
	{"heal", regexp.MustCompile(` (?:heal|heals|healing) (\d+d\d\S*)`), " heal=$1"},
	{"cost", regexp.MustCompile(` costs (\d+)(?: stamina)?`), " cost=$1"},
	{"hp", regexp.MustCompile(` (?:with |has )?\(?(\d+) (?i:hp|health)\)?(,|$| \pL)`), " hp=$1$2"},
	{"hp", regexp.MustCompile(` \((?i:hp|health):? (\d+)\)`), " hp=$1"},
}

// bareHeal matches "Moonlight heal", which is no attack.
var bareHeal = regexp.MustCompile(`^((?:\p{Lu}\S* )*\p{Lu}[^\s,:]*)(?:[,:]| -| that| which)? heals?(?: me| myself| her| him| people| allies| others)?$`)

// describedName matches "Sable, half-elf assassin", which is no list of names.
var describedName = regexp.MustCompile(`^(\p{Lu}[^,="]*), (\p{Ll}[^,="\d]*[ -][^,="\d]+)$`)

// spellPhrases leaves alone all from the first quote or assignment on.
func spellPhrases(t *rounds.Table, kind *rounds.Kind, text string) string {
	end := len(text)
	if at := strings.IndexAny(text, `"=`); at >= 0 {
		end = max(0, strings.LastIndexByte(strings.TrimRight(text[:at], " +-"), ' '))
	}
	words := text[:end]
	if bareHeal.MatchString(words) && end == len(text) && kind.SharesName {
		if _, err := t.Field(kind, "heal"); err == nil {
			return bareHeal.ReplaceAllString(text, "$1 heal=1d6")
		}
	}
	for _, form := range fieldPhrases {
		if !form.said.MatchString(words) {
			continue
		}
		if _, err := t.Field(kind, form.field); err == nil {
			words = form.said.ReplaceAllString(words, form.spelled)
		}
	}
	return words + text[end:]
}

func fieldOfWord(t *rounds.Table, kind *rounds.Kind, word string) string {
	if fieldOf := contract.TraitsOf(t.Game).Words.FieldOf; fieldOf != nil {
		return fieldOf(kind.Name, word)
	}
	return ""
}

// spellBareWords gives a value such as "area" its key, where it follows a name and only fields follow it.
func spellBareWords(t *rounds.Table, kind *rounds.Kind, text string) string {
	words, endsField := parser.Words(text), true
	for i := len(words) - 1; i > 0; i-- {
		word, before := words[i], text[:words[i].Offset]
		key := fieldOfWord(t, kind, word.Text)
		if key != "" && endsField && !word.Quoted && !isWithinValue(t, kind, before) {
			text = before + key + "=" + text[word.Offset:]
		}
		endsField = parser.StartsAssignment(text[word.Offset:]) || endsField && word.IsFiller()
	}
	return text
}

var lastKey = regexp.MustCompile(`(\pL\w*) ?[-+]?=( ?[^=]*)$`)

// isWithinValue reports whether the word after a text would be a value, or a part of one that may have several words.
func isWithinValue(t *rounds.Table, kind *rounds.Kind, before string) bool {
	parts := lastKey.FindStringSubmatch(before)
	if parts == nil {
		return false
	}
	field, err := t.Field(kind, parser.Fold(parts[1]))
	value := strings.TrimSpace(parts[2])
	return value == "" || err != nil || field.Prose && !strings.HasPrefix(value, `"`)
}

// NeedOneValueEach refuses "area auto", of which the second would win in silence.
func NeedOneValueEach(t *rounds.Table, kind *rounds.Kind, values []parser.Assignment) error {
	for i, value := range values {
		other := lastValue(values[i+1:], value.Key)
		if other != "" && other != value.Value && fieldOfWord(t, kind, other)+fieldOfWord(t, kind, value.Value) != "" {
			return rounds.Refusef("%s and %s are both its %s. Keep one, or put the name in quotes.",
				parser.Quote(value.Value), parser.Quote(other), value.Key)
		}
	}
	return nil
}

func lastValue(values []parser.Assignment, key string) (value string) {
	for _, v := range values {
		if v.Key == key {
			value = v.Value
		}
	}
	return value
}

var countedDice = regexp.MustCompile(`^\d+[dD]\d+([-+]\d+)?$`)

// NoteFieldInName says how to mend a new sheet whose name ends in what may be a field
// without its "=". given are the fields that were read from the line.
func NoteFieldInName(t *rounds.Table, made rounds.Record, line string, given []parser.Assignment) {
	words := strings.Fields(made.Head().Name)
	mend := func(at int, field, value string) string {
		name := rounds.Typed(strings.Join(words[:at], " "))
		return rounds.Typed(t.FullName(made)) + " name=" + name + " " + field + "=" + value
	}
	if i := slices.IndexFunc(words, countedDice.MatchString); i > 0 {
		if _, err := t.Field(t.KindOf(made), "damage"); err == nil {
			t.Sayf("%s is part of the name. If you meant its damage, type !set %s",
				parser.Quote(words[i]), mend(i, "damage", words[i]))
			return
		}
	}
	for i := max(1, len(words)-2); i < len(words); i++ {
		field, err := t.Field(t.KindOf(made), words[i])
		endsInWord := i+1 < len(words) && !strings.ContainsAny(words[i+1], "0123456789")
		if err != nil || !field.Strict || field.Prose || endsInWord {
			continue
		}
		damage, value := lastValue(given, "damage"), strings.Join(words[i+1:], "")
		takes := func(value string) bool {
			return field.Set != nil && field.Set(t, t.KindOf(made).New(), parser.Assignment{Key: field.Name, Value: value}) == nil
		}
		switch {
		case value == "" && slices.Contains(field.Options, "yes"):
			value = "yes"
		case value == "" && damage != "" && !strings.Contains(line, "damage") && takes(damage):
			value = damage + " damage=" + rounds.None
		case value == "":
			return
		case !takes(value):
			t.Sayf("%s is part of the name. If you meant its damage, type !set %s", parser.Quote(value), mend(i+1, "damage", value))
			return
		}
		t.Sayf("%s is part of the name, since a term needs its =. If you meant the term, type !set %s",
			parser.Quote(words[i]), mend(i, words[i], value))
		return
	}
}
