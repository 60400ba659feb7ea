package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"rollbot/internal/commands"
	"rollbot/internal/testkit/reference"
	"rollbot/internal/testkit/transcript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"rollbot": main})
}

func TestCommandLine(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true})
}

func TestReference(t *testing.T) {
	transcript.Golden(t, "../../docs/commands.md", reference.Page(games()))
}

func TestExamplesInTheDocs(t *testing.T) {
	transcript.Run(t, "../../README.md", games()...)
	transcript.Run(t, "../../docs/*.md", games()...)
}

func TestEveryCommandHasHelpAndItsOwnName(t *testing.T) {
	for _, game := range games() {
		var taken []string
		for _, command := range commands.NewCatalog().Of(game) {
			if !strings.HasSuffix(command.Summary, ".") || command.Examples == nil {
				t.Errorf("%s %s lacks a summary or an example", game.Name, command.Name)
			}
			for _, example := range command.Examples {
				if !strings.HasPrefix(example, command.Name) {
					t.Errorf("%s %s has the example %q", game.Name, command.Name, example)
				}
			}
			for _, spelling := range append([]string{command.Name}, command.Aliases...) {
				if slices.Contains(taken, spelling) {
					t.Errorf("%s has two commands called %s", game.Name, spelling)
				}
				taken = append(taken, spelling)
			}
		}
	}
}
