// Package system is the game that runs a table's own file. docs/systems.md gives its rules.
package system

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/arena"
	"rollbot/rounds/internal/rulebook"
)

//go:embed builtin
var builtIn embed.FS

// Files returns what makes games of files. games are the names that a system cannot have, and
// commands are those of every table, whose words a move cannot have for a command.
func Files(games []string, commands []*rounds.Command) contract.Systems {
	folder, _ := fs.Sub(builtIn, "builtin") // It fails only on a malformed path.
	return contract.Systems{BuiltIn: folder, Read: func(file, text string) (*rounds.Game, error) {
		book, err := rulebook.Read(file, text, games)
		if err != nil {
			return nil, err
		}
		return newGame(book, commands), nil
	}}
}

// rules are those of one file.
type rules struct {
	arena.Defaults
	*rulebook.Book
	fights *arena.Arena
	game   *rounds.Game
	// options holds the rule for each of the file's.
	options map[string]*rounds.Rule
	typing
}

func newGame(book *rulebook.Book, general []*rounds.Command) *rounds.Game {
	r := &rules{Book: book, options: map[string]*rounds.Rule{}}
	traits := contract.Traits{TableStates: []string{lastResultKey}, OnlyDuels: book.Together}
	for _, option := range book.Of(rulebook.Option) {
		r.options[option.Name] = optionRule(option)
		traits.FightOptions = append(traits.FightOptions, r.options[option.Name])
	}
	r.fights = arena.New(r, traits)
	r.game = &rounds.Game{
		Name: book.Name, Summary: cmp.Or(book.About, "A system of this table's own."),
		Start:    "!fight NICK challenges someone; then follow the prompts. !rules explains each move.",
		Kinds:    []*rounds.Kind{r.fights.InLeague(r.charKind()), r.npcKind()},
		Rules:    lists.Filter(arena.HouseRules, func(rule *rounds.Rule) bool { return rule.Name != "targeting" }),
		Facts:    r.facts(),
		Commands: r.commands(general),
		Engine:   engine{r.fights, r},
	}
	manual := r.manual()
	r.game.Glossary = r.glossary(manual)

	own := r.fights.Traits()
	own.System = &contract.System{Source: book.Source, Manual: manual, Check: r.check, Try: r.try}
	// The file's names may be those that the built-in games have words for.
	own.Forms.Inputs, own.Words.ForPlayers = nil, nil
	if book.IsSecret() {
		own.SecretMoves = r.moveCommands
	}
	return r.game
}

type engine struct {
	*arena.Arena
	rules *rules
}

// Check implements rounds.Engine.
func (e engine) Check(t *rounds.Table) error {
	return e.CheckFights(t, func(f *arena.Fight) (faults []error) {
		if b := battleOf(f); !f.Begun() && (b.Phase != "" || b.Run != nil) {
			faults = append(faults, errors.New("a round goes on outside a fight"))
		}
		for _, c := range fightersOf(f.Standing()) {
			for name, counter := range c.Counters {
				if counter.Value != counter.Value.Within(counter.bounds()) {
					faults = append(faults, fmt.Errorf("%s's %s is out of bounds", c.Name, name))
				}
			}
		}
		return faults
	})
}

// Tell implements rounds.Teller. Harm is told with its move, and has an event only for a recap's figures.
func (e engine) Tell(event rounds.Event) (rounds.Telling, bool) {
	switch event.Kind {
	case rounds.Damaged:
		return rounds.Telling{}, true
	case rounds.Fell:
		return rounds.Telling{Clause: speech.Format("%s is out", event.Actor)}, true
	}
	return e.Arena.Tell(event)
}

const lastResultKey = "winner"

// lastResult is that of the table's last fight.
type lastResult struct {
	Winners []rounds.ID `json:"winners,omitempty"`
	Draw    bool        `json:"draw,omitempty"`
}

func lastResultOf(t *rounds.Table) *lastResult {
	return rounds.State[lastResult](t, lastResultKey)
}

func (r *rules) facts() []*rounds.Field {
	facts := r.fights.Facts("none, joining or playing.", "The order of play.")
	facts = append(facts, rounds.Fact("winner", "The last fight's winners, or draw.", func(t *rounds.Table) string {
		if lastResultOf(t).Draw {
			return string(rounds.Draw)
		}
		return rounds.List(lists.Map(lastResultOf(t).Winners, func(id rounds.ID) string { return t.Sheet(id).Head().Name }))
	}))
	for _, option := range r.fights.Traits().FightOptions {
		if !slices.ContainsFunc(facts, func(f *rounds.Field) bool { return f.Name == option.Name }) {
			facts = append(facts, rounds.Fact(option.Name, option.Summary, func(t *rounds.Table) string {
				return r.fights.Shown(t).Option(option)
			}))
		}
	}
	return facts
}

// Aftermath implements arena.Rules.
func (*rules) Aftermath(*arena.Fight) string {
	return speech.Own("!rematch plays again.")
}

// Tactic implements arena.Rules.
func (*rules) Tactic() string {
	return "all choose at random, as on auto"
}
