package arena

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/league"
)

// conditions are those on which a fight was opened.
type conditions struct {
	// Friendly fights are not ranked, and Slow ones have clocks of days.
	Friendly bool `json:"friendly,omitempty"`
	Slow     bool `json:"slow,omitempty"`
	// Sealed fights are unlocked only by a CM.
	Sealed bool `json:"sealed,omitempty"`

	// Pair are the only two who may fight a bout. The second is missing until a newcomer has accepted.
	Pair []rounds.ID `json:"pair,omitempty"`
	// Booked is set if a CM has made the bout, which both must then join.
	Booked bool           `json:"booked,omitempty"`
	Title  string         `json:"title,omitempty"`
	Match  league.MatchID `json:"match,omitzero"`
	// Options are those of the game's that were changed. The fight is then Friendly.
	Options []option `json:"options,omitempty"`
}

type option struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Option returns the value of one of the game's FightOptions.
func (f *Fight) Option(rule *rounds.Rule) string {
	return cmp.Or(lists.First(f.Conditions.Options, func(o option) bool { return o.Name == rule.Name }).Value, rule.Default)
}

var typedOption = regexp.MustCompile(`(?i)(?:^|[ ,]+)(?:(?:with|and) )?(\pL[\pL\pM\d_]*) ?([-+]?)= ?([^ ,]*)`)

// cutOptions takes a fight's options off a command's words. It returns those that are not as usual, in the game's order.
func cutOptions(rules []*rounds.Rule, text string) (rest string, changed []option, err error) {
	if rules == nil {
		return text, nil, nil
	}
	values := make([]string, len(rules))
	for _, match := range typedOption.FindAllStringSubmatch(text, -1) {
		at := slices.IndexFunc(rules, func(rule *rounds.Rule) bool { return rule.Name == parser.Fold(match[1]) })
		if at < 0 || match[2] != "" {
			usual := lists.Map(rules, func(rule *rounds.Rule) string { return rule.Name + "=" + rule.Default })
			return "", nil, rounds.Refusef("A fight has no option %s. It has %s.", parser.Quote(match[1]+match[2]), rounds.Some(usual, "and"))
		}
		if values[at], err = rules[at].Normalize(match[3]); err != nil {
			return "", nil, fmt.Errorf("bad %s: %w", rules[at].Name, err)
		}
	}
	for i, rule := range rules {
		if values[i] != "" && values[i] != rule.Default {
			changed = append(changed, option{rule.Name, values[i]})
		}
	}
	return strings.TrimSpace(typedOption.ReplaceAllString(text, "")), changed, nil
}

func (c conditions) isBout() bool {
	return c.Pair != nil
}

func (c conditions) isMatch() bool {
	return c.Match != league.MatchID{}
}

// words follow "challenges Bob".
func (c conditions) words() (told string) {
	if c.Title != "" {
		told = " for " + rounds.Bold(c.Title)
	}
	var notes []string
	note := func(applies bool, words string) {
		if applies {
			notes = append(notes, words)
		}
	}
	note(c.isMatch(), "their match")
	for _, changed := range c.Options {
		note(true, changed.Name+" "+changed.Value)
	}
	note(c.Friendly, "friendly")
	note(c.Slow, "slow")
	return told + Bracketed(rounds.List(notes))
}

// covers reports whether they have all that others ask for.
func (c conditions) covers(asked conditions) bool {
	hasFlags := (c.Friendly || !asked.Friendly) && (c.Slow || !asked.Slow)
	hasOptions := asked.Options == nil || slices.Equal(c.Options, asked.Options)
	return c.Match == asked.Match && hasFlags && hasOptions && (asked.Title == "" || c.Title == asked.Title)
}

// readConditions takes them off a command's words, and returns the names that are left.
func readConditions(t *rounds.Table, text string) (names string, asked conditions, err error) {
	if text, asked.Options, err = cutOptions(contract.TraitsOf(t.Game).FightOptions, text); err != nil {
		return "", asked, err
	}
	asked.Friendly = asked.Options != nil
	withoutFlags := func(text string) string {
		for {
			before, flag, after := league.Cut(text, "friendly", "slow")
			if flag == "" {
				return text
			}
			asked.Friendly, asked.Slow = asked.Friendly || flag == "friendly", asked.Slow || flag == "slow"
			text = strings.TrimSpace(before + " " + after)
		}
	}
	names, word, title := league.Cut(text, "for")
	if names = withoutFlags(names); word != "" {
		if asked.Title, err = league.FindTitle(t, title); err != nil {
			asked.Title, err = league.FindTitle(t, withoutFlags(title))
		}
	}
	switch {
	case err != nil:
		return "", asked, rounds.Refusal(rounds.Spoken(err))
	case asked.Options != nil && asked.Title != "":
		return "", asked, rounds.Refusef("A title is fought for with the usual options. Leave those out.")
	case asked.Friendly && asked.Title != "":
		return "", asked, rounds.Refusef("A friendly fight is for no title. Leave one of the two out.")
	}
	return names, asked, nil
}

// isChallenge reports whether the fight waits for certain people to accept it.
func (f *Fight) isChallenge() bool {
	return f.Challenged != 0 || f.Conditions.Booked && !f.Begun()
}

// invited returns those people.
func (f *Fight) invited() (people []rounds.PersonID) {
	if f.Challenged != 0 {
		return []rounds.PersonID{f.Challenged}
	}
	for _, id := range f.Conditions.Pair {
		if player := f.Sheet(id).Head().Player; player != 0 && f.Entrant(id) == nil {
			people = lists.AppendNew(people, player)
		}
	}
	return people
}

func (f *Fight) invites(person rounds.PersonID) bool {
	return slices.Contains(f.invited(), person)
}

// ownOfPair returns the one of a bout's two that a person is to enter, or nil.
func (f *Fight) ownOfPair(person rounds.PersonID) Combatant {
	for _, id := range f.Conditions.Pair {
		if c := combatant(f.Table, id); c.Head().Player == person && f.Entrant(id) == nil {
			return c
		}
	}
	return nil
}

// admitToBout refuses anyone but its two.
func (f *Fight) admitToBout(c Combatant) error {
	pair, sheet := &f.Conditions.Pair, c.Head()
	if len(*pair) == 1 && sheet.Player == f.Challenged && !f.KindOf(c).NPC {
		*pair = append(*pair, sheet.ID)
	}
	if *pair != nil && !slices.Contains(*pair, sheet.ID) {
		return rounds.Refusef("Fight %d is a bout between two, and %s is not one of them. !fight another opens one beside it.", f.Number, sheet.Name)
	}
	return nil
}

// patience is how long an awaited player has before the reminder.
func (f *Fight) patience() time.Duration {
	if f.Conditions.Slow {
		return slowPatience
	}
	return remindAfter.In(f.Table)
}

// timeToSkip is how long they have before they are skipped unasked, or 0.
func (f *Fight) timeToSkip() time.Duration {
	after := skipAfter.In(f.Table)
	if after > 0 && f.Conditions.Slow {
		return max(after, slowPatience)
	}
	return after
}

const slowPatience = 24 * time.Hour
