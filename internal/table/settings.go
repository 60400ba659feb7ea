package table

import (
	"cmp"
	"slices"
	"time"

	"rollbot/internal/notes"
	"rollbot/internal/people"
	"rollbot/parser"
	"rollbot/rounds"
)

// Stored is what a table's CMs have arranged. It lies outside undo.
type Stored struct {
	Game  string            `json:"game,omitempty"`
	Rules map[string]string `json:"rules,omitempty"`
	// Systems are the table's own games.
	Systems []System `json:"systems,omitempty"`
	people.Roles
	// Fights counts those ever opened, in all games.
	Fights int `json:"fights,omitempty"`
	// Scenes counts those ever started. Only the last can be open.
	Scenes int `json:"scenes,omitempty"`
	// Recording is set while a scene is open and not paused.
	Recording bool `json:"recording,omitempty"`
}

// Settings is a table's Stored settings, which only Change may change.
type Settings struct {
	Stored
	action *Action
	// games is nil until they are asked for.
	games []*rounds.Game
}

func (s *Settings) note() notes.Note[Stored] {
	return notes.At[Stored](s.action.ID(), "table", "settings")
}

func (s *Settings) load(a *Action) {
	s.action, s.games = a, nil
	s.Stored = s.note().Read(&a.Book)
}

// Change changes the settings.
func (s *Settings) Change(change func(*Stored)) {
	s.note().Update(&s.action.Book, change)
	s.load(s.action)
}

// GameCalled returns the table's game of a name, or nil.
func (s *Settings) GameCalled(name string) *rounds.Game {
	return GameCalled(s.Games(), name)
}

// Current returns the table's current game.
func (s *Settings) Current() *rounds.Game {
	return cmp.Or(s.GameCalled(s.Game), s.action.tx.Site.Games[0])
}

// RuleValue returns the value of a house rule at this table.
func (s *Settings) RuleValue(rule *rounds.Rule) string {
	return cmp.Or(s.Rules[rule.Name], (*s.action.tx.Site.Rules.Load())[rule.Name], rule.Default)
}

// IsOn reports whether a house rule that is on or off is on.
func (s *Settings) IsOn(rule rounds.Setting[bool]) bool {
	on, _ := parser.Flag(s.RuleValue(rule.Rule))
	return on
}

// Zone returns the table's time zone.
func (s *Settings) Zone() *time.Location {
	i := slices.IndexFunc(rounds.CommonRules, func(rule *rounds.Rule) bool { return rule.Name == "timezone" })
	if zone, err := parser.Zone(s.RuleValue(rounds.CommonRules[i])); err == nil {
		return zone
	}
	return time.UTC
}
