// Package offer holds what every game needs to spell out its choices.
package offer

import (
	"fmt"
	"slices"
	"strings"

	"rollbot/rounds"
)

// MostTargets keeps a choice among a table's sheets to what a phone can show.
const MostTargets = 12

// MostRivals is the same for a choice among the other players, none of whom should be left out.
const MostRivals = 40

// mostRead bounds the work of a page's update, whatever the size of the table.
const mostRead = 200

// Key joins the facts that set a question apart from those before and after it.
func Key(facts ...any) string {
	parts := make([]string, len(facts))
	for i, fact := range facts {
		parts[i] = fmt.Sprint(fact)
	}
	return strings.Join(parts, "/")
}

// Hint joins the parts of a hint that are not empty.
func Hint(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// Question returns a list of one question, or of none if it has no choices.
func Question(key, text string, choices ...rounds.Choice) []rounds.Question {
	if len(choices) == 0 {
		return nil
	}
	return []rounds.Question{{Key: key, Text: text, Choices: choices}}
}

// At returns a choice whose command is followed by the name of its target.
func At(choice rounds.Choice, target rounds.Record) rounds.Choice {
	choice.Command += " " + rounds.Typed(target.Head().Name)
	choice.Target = target.Head().Ref()
	return choice
}

// PlayAs returns the choice that makes a sheet the speaker's active character.
func PlayAs(r rounds.Record) rounds.Choice {
	return At(rounds.Choice{Command: "be", Verb: "Play as"}, r)
}

// Few returns the first MostTargets of a list.
func Few[T any](all []T) []T {
	return all[:min(len(all), MostTargets)]
}

// Sheets returns the oldest sheets of a kind, as many as a page can afford to read.
func Sheets[R rounds.Record](t *rounds.Table, kind string) []R {
	first, _ := t.First(kind, mostRead)
	return rounds.Only[R](first)
}

// MayMake reports whether the speaker may make a sheet of their own just now.
func MayMake(c *rounds.Call) bool {
	return c.CM || rounds.SheetsRule.In(c.Table) != "locked" && c.Game.MayEdit(c.Table, c.Speaker) == nil
}

// Reaches reports whether a command of a sheet's player would be for that sheet.
// find returns whom a command is for. A sheet with no player is always reached, by //as.
func Reaches(t *rounds.Table, r rounds.Record, find func(*rounds.Call) rounds.Record) bool {
	player := t.Root(r).Player
	if player == 0 {
		return true
	}
	defer func(speaker rounds.PersonID) { t.Speaker = speaker }(t.Speaker)
	t.Speaker = player
	// A game cannot tell whether the player is a CM, whose active character may be nobody's.
	return find(&rounds.Call{Table: t}) == r && find(&rounds.Call{Table: t, CM: true}) == r
}

// List returns a list of one listing, or of none if it has no items.
func List(title string, items ...string) []rounds.Listing {
	if len(items) == 0 {
		return nil
	}
	return []rounds.Listing{{Title: title, Items: items}}
}

// GearLine returns a line such as "Worn: Helm, Boots", or none if there is nothing to name.
func GearLine(label string, things []string) []string {
	if len(things) == 0 {
		return nil
	}
	names := slices.Clip(Few(things))
	if more := len(things) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return []string{label + ": " + rounds.List(names)}
}
