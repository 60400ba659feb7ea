package recap_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"rollbot/internal/contract"
	"rollbot/internal/journal"
	"rollbot/internal/recap"
	"rollbot/rounds"
	"rollbot/rounds/classic"
	"rollbot/rounds/divine"
	"rollbot/rounds/godwar"
	"rollbot/rounds/tiered"
	"rollbot/storage"
)

// inspect visits the source, without tests, that a pattern matches.
func inspect(t *testing.T, pattern string, visit func(path string, node ast.Node)) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || paths == nil {
		t.Fatalf("nothing matches %s (%v)", pattern, err)
	}
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			visit(path, node)
			return true
		})
	}
}

func literal(node ast.Node) string {
	if lit, ok := node.(*ast.BasicLit); ok && lit.Kind == token.STRING {
		text, _ := strconv.Unquote(lit.Value)
		return strings.ToLower(text)
	}
	return ""
}

func TestRecapsHoldNoGamesWords(t *testing.T) {
	// No string may be one of the codes, or have one of the names in it.
	var codes, names []string
	for _, game := range []*rounds.Game{classic.Game(), tiered.Game(), divine.Game(), godwar.Game()} {
		names = append(names, game.Name, strings.ToLower(contract.TraitsOf(game).Currency))
		for _, kind := range game.Kinds {
			names = append(names, kind.Name)
			for _, field := range kind.Fields {
				codes = append(codes, field.Name)
			}
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "npc" }) // Any view can have those.
	for _, pattern := range []string{"../../rounds/*/*.go", "../../rounds/internal/*/*.go"} {
		inspect(t, pattern, func(_ string, node ast.Node) {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				if kind, ok := spec.Type.(*ast.SelectorExpr); ok && (kind.Sel.Name == "EventKind" || kind.Sel.Name == "Outcome") {
					codes = append(codes, literal(spec.Values[0]))
				}
			}
		})
	}
	if !slices.Contains(codes, "skirmished") || !slices.Contains(codes, "rank") || !slices.Contains(names, "acorns") {
		t.Fatalf("the games' words were not found: %q, %q", codes, names)
	}
	inspect(t, "*.go", func(path string, node ast.Node) {
		text := literal(node)
		words := strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) })
		hasName := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) })
		if text != "" && (hasName || slices.Contains(codes, strings.TrimSpace(text))) {
			t.Errorf("%s has %q, which is for a game to declare", path, text)
		}
	})
}

func TestAGameThatTheTableHasLostIsStillTold(t *testing.T) {
	library := played(t, duelOpens+"<@Cam> !damage Bob 99").library()
	library.Games = func(storage.TableID) []*rounds.Game { return nil }
	var story strings.Builder
	if _, err := library.Export(t.Context(), &story, markdown, nil); err != nil {
		t.Fatal(err)
	}
	inOrder(t, story.String(), "Result: Volt wins in round 1.", "### Round 1", "**Bob** falls.", "| Bob | – | 0 | 99 |")
}

func TestADescriptionNamesNoPlayer(t *testing.T) {
	tb := played(t, `<@Cam> !new npc Orc about="big, player Bob, and green"
		<@Cam> !scene start`)
	forbid(t, tb.export(markdown), "Cast:")
}

func TestStandingsAreThoseThatTheGameStored(t *testing.T) {
	tb := played(t, `<@Cam> !game godwar
		<@Cam> !new god Thor
		<Ann> !new valkyrie Brynja supports=Thor
		<Bob> !new valkyrie Sigrun
		<@Cam> !new einherjar Bjorn combat=1 for=Brynja
		<@Cam> !new einherjar Leif combat=9 for=Sigrun
		:dice 1
		<Ann> !skirmish Bjorn Leif
		<@Cam> !delete Thor
		<@Cam> !new valkyrie Spy secret=yes xp=7`)
	story := tb.export(markdown)
	inOrder(t, story, "- **Sigrun**: 1 xp, 0 acorns\n", "- **Brynja**: 0 xp, 0 acorns\n")
	forbid(t, story+tb.export(recap.Request{Format: "json"}), "Spy")
}

func TestTheIndexHasAFightsSidesAndResult(t *testing.T) {
	tb := played(t, `<@Cam> !fight
		<Ann> !join red
		<Bob> !join red
		<Cy> !join red
		<Dee> !join
		<Eve> !join
		<Eve> !leave
		<@Cam> !begin
		<Fay> !join
		<Cy> !leave
		<@Cam> !damage Bob 99`)
	result := func(script string) (told []string) {
		t.Helper()
		tb.play(script)
		fight, err := journal.Read(tb.DB(), 1, func(index journal.Index) (journal.Fight, error) { return index.Fight(1) })
		if fight.Last != 0 {
			told = append(told, string(fight.Result.Outcome))
			for _, f := range fight.Result.Fighters {
				told = append(told, strconv.Itoa(f.Side)+" "+string(f.Outcome))
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		return told
	}
	won := []string{"won", "1 won", "1 won", "1 lost", "2 lost"}
	for _, step := range []struct {
		script string
		want   []string
	}{
		{"<@Cam> !damage Dee 99", won},
		{"<@Cam> !undo", nil},
		{"<@Cam> !redo", won},
		{"<@Cam> !undo\n<@Cam> !end", []string{"ended"}},
	} {
		if got := result(step.script); !slices.Equal(got, step.want) {
			t.Errorf("after %q the index has %q, want %q", step.script, got, step.want)
		}
	}
}
