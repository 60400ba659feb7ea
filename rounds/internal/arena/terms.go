package arena

import (
	"regexp"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/powers"
	"rollbot/rounds"
)

// These keep a term that looks like a rule from doing nothing, or something else, in silence.

var diceLabel = regexp.MustCompile(`\[([^\]]*)\]`)

// labelsOf returns the different labels of some dice, as "fire" is of 2d6[fire].
func labelsOf(amounts ...rounds.Dice) []string {
	matches := lists.FlatMap(amounts, func(d rounds.Dice) [][]string { return diceLabel.FindAllStringSubmatch(string(d), -1) })
	return lists.Distinct(lists.Map(matches, func(match []string) string { return parser.Fold(match[1]) }))
}

// typeFromLabel returns the type of damage that is set, or else the sole label of some
// dice. It says so of any label that is left over.
func typeFromLabel(t *rounds.Table, set string, amounts ...rounds.Dice) string {
	labels := labelsOf(amounts...)
	if len(labels) == 1 && set == "" {
		set, _ = powers.ParseWord(labels[0]) // One that is no word is left over.
	}
	switch others := slices.DeleteFunc(labels, func(label string) bool { return label == set }); {
	case len(others) == 0:
	case set == "":
		t.Sayf("%s is only a label, and no type of damage. There can be one type, as in type=fire.", speech.Typed(others[0]))
	default:
		t.Sayf("%s is only a label, and no type of damage: the type is %s.", speech.Typed(others[0]), set)
	}
	return set
}

// SettleTerms follows an edit of a power or an item. damage are the dice that its type is of.
func SettleTerms(t *rounds.Table, p *powers.Power, edit rounds.Edit, damage rounds.Dice) error {
	if edit.Sets("heal") && t.Mean(p.Heal) < 0 {
		return rounds.KeyError{Key: "heal", Err: rounds.Refusef("Healing cannot be less than nothing. To hurt, type damage=%s", strings.TrimPrefix(string(p.Heal), "-"))}
	}
	if edit.Sets("revive") && p.Revive != "" && t.Mean(p.Revival(1)) <= 0 {
		return rounds.KeyError{Key: "revive", Err: rounds.Refusef("revive is the health with which they stand, as in revive=5")}
	}
	if edit.Sets("damage") || edit.Sets("poison") {
		p.Type = typeFromLabel(t, p.Type, damage, p.Poison)
	}
	return nil
}

// NoteImmunity says so if an edit has made a body immune to what sounds like a term, and is only a type.
func NoteImmunity(t *rounds.Table, terms powers.Terms, edit rounds.Edit) {
	const note = "Immunity is to a type of damage. It stops no stun, and only the poison of a power that has type=poison."
	isNoted := slices.ContainsFunc(t.Spoken(), func(s rounds.Speech) bool { return s.Text == note })
	if edit.Sets("immune") && !isNoted && (strings.Contains(string(terms.Immune), "stun") || strings.Contains(string(terms.Immune), "poison")) {
		t.Sayf(note)
	}
}

// HelpfulTerm returns the name of a lasting term that helps its bearer, or nothing.
func HelpfulTerm(terms powers.Terms) string {
	for _, term := range []struct {
		name  string
		helps bool
	}{
		{"hit", terms.Hit > 0}, {"dodge", terms.Dodge > 0}, {"counter", terms.Counter > 0}, {"initiative", terms.Initiative < 0},
		{"boost", terms.Boost > 0}, {"armor", terms.Armor > 0}, {"resist", terms.Resist != ""}, {"immune", terms.Immune != ""},
		{"regen", terms.Regen != ""}, {"shield", terms.Shield != ""}, {"reflect", terms.Reflect > 0}, {"taunt", terms.Taunt},
	} {
		if term.helps {
			return term.name
		}
	}
	return ""
}
