package arena

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
)

var (
	liftedFirst = regexp.MustCompile(`^(?:remove|end|clear|lift|cure|stop|no|not|drop|cancel|dispel) (.+)$`)
	liftedAlone = regexp.MustCompile(`^(?:remove|end|clear|lift|cure|stop|off|none|reset)$`)
	liftedLast  = regexp.MustCompile(`^(.+?),? (?:off|end|ends|ended|remove|removed|gone|wears off|stop|stops|clear|cleared|cured|over)$`)
	lasting     = regexp.MustCompile(`(?i)^(.+?),? \(?(?:(?:for |lasting )?(\d+|an?|one|two|three) (?:rounds?|turns?|rds?)|(?:for|until the end of) (?:the |this )(?:whole )?(fight|round))\)?$`)
	signedFirst = regexp.MustCompile(`([-+]\d+) (?:to |on )?(\pL+)`)
	amount      = regexp.MustCompile(`^[-+]?(\d+|\d*d\d\S*)$`)
)

var lengthsInWords = map[string]string{"a": "1", "an": "1", "one": "1", "two": "2", "three": "3", "round": "1"}

// spellEffect returns the name and the terms of a CM's effect, which may be put in words, as
// in "poison 2 for 3 rounds" and "Burning off". A name in quotes is only a name.
func spellEffect(c *rounds.Call, fields []*rounds.Field) (name string, values []parser.Assignment) {
	name, values = c.Text(effectArg), slices.Clone(c.Assignments(termsArg))
	if last := len(values) - 1; last >= 0 {
		var length []parser.Assignment
		values[last].Value, length = cutLength(values[last].Value)
		values = append(values, length...)
	}
	if _, isKept := ConditionCalled(c.Table, name); isKept || c.Quoted(effectArg) {
		return name, values
	}
	for _, lifted := range []*regexp.Regexp{liftedFirst, liftedLast} {
		if match := lifted.FindStringSubmatch(name); match != nil && values == nil {
			return parser.Unquote(match[1]), []parser.Assignment{{Key: "rounds", Value: "0"}}
		}
	}
	name, length := cutLength(name)
	name, terms := cutTerms(name, fields)
	return name, slices.Concat(terms, length, values)
}

func cutLength(text string) (string, []parser.Assignment) {
	match := lasting.FindStringSubmatch(text)
	if match == nil {
		return text, nil
	}
	length := parser.Fold(match[2] + match[3])
	return match[1], []parser.Assignment{{Key: "rounds", Value: cmp.Or(lengthsInWords[length], length)}}
}

// cutTerms takes terms with no "=" off the end of a name. If that leaves none, the first term is the name.
func cutTerms(text string, fields []*rounds.Field) (name string, terms []parser.Assignment) {
	words := strings.Fields(strings.ReplaceAll(text, ",", ""))
	turned := strings.Fields(signedFirst.ReplaceAllString(strings.Join(words, " "), "$2 $1"))
	for _, words := range [][]string{words, turned} {
		for start := range words {
			if terms := readTerms(words[start:], fields); terms != nil {
				return strings.Join(words[:max(1, start)], " "), terms
			}
		}
	}
	return text, nil
}

// neverBare are the keys that need their "=". A tag may have such a name.
var neverBare = []string{liftKey, "reflect", "taunt", "silence", "save"}

// readTerms returns nil unless all the words are terms.
func readTerms(words []string, fields []*rounds.Field) (terms []parser.Assignment) {
	for len(words) > 0 {
		key := parser.Fold(words[0])
		field, err := rounds.FindField(fields, key, "effect")
		inLowerCase, takesWord := key == words[0], slices.Contains([]string{"resist", "weak", "immune", "type"}, key)
		switch {
		case key == "and" && terms != nil:
			words = words[1:]
		case err != nil || slices.Contains(neverBare, key):
			return nil
		case takesWord && inLowerCase && len(words) > 2 && words[1] == "to":
			terms, words = append(terms, parser.Assignment{Key: key, Value: words[2]}), words[3:]
		case len(words) > 1 && (takesWord && inLowerCase || !takesWord && amount.MatchString(words[1])):
			terms, words = append(terms, parser.Assignment{Key: key, Value: words[1]}), words[2:]
		case field.Options != nil && inLowerCase:
			terms, words = append(terms, parser.Assignment{Key: key, Value: "yes"}), words[1:]
		default:
			return nil
		}
	}
	return terms
}

// noteBareTag says so of an effect that has no term, if its name sounds as if it had.
func noteBareTag(c *rounds.Call, fields []*rounds.Field, e powers.Effect) {
	if !e.Empty() || e.Condition || e.Save != 0 || c.Quoted(effectArg) {
		return
	}
	name := parser.Fold(e.Name)
	example := "hit=-2"
	soundsLikeRule := strings.ContainsAny(name, "0123456789")
	for _, field := range fields {
		if slices.ContainsFunc(append([]string{field.Name}, field.Aliases...), func(term string) bool { return len(term) > 3 && strings.HasPrefix(name, term) }) {
			soundsLikeRule, example = true, field.Name+"=2"
			if field.Name == "reflect" {
				example = "reflect=50%"
			}
		}
	}
	if soundsLikeRule {
		c.Sayf("That is only a tag. For a rule, add a term such as %s.", example)
	}
}
