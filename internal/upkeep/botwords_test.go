package upkeep

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "add the bot's new words to botwords.txt")

// literals returns the strings in the source of all that speaks, but for the examples, which hold people's names.
func literals(t *testing.T) (found []string) {
	t.Helper()
	gather := func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value)
			found = append(found, text)
		}
		field, ok := node.(*ast.KeyValueExpr)
		if !ok {
			return true
		}
		key, ok := field.Key.(*ast.Ident)
		return !ok || key.Name != "Examples"
	}
	for folder := range strings.FieldsSeq("../../rounds ../../powers ../../dice ../../parser ../commands ../referee") {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			if err == nil {
				ast.Inspect(file, gather)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return found
}

// The list only grows, since old journals hold old words. A few new ones need not fail a change of wording.
func TestTheListHasNearlyAllOfTheBotsWords(t *testing.T) {
	lower := regexp.MustCompile(`\b[a-z]{2,}\b|\b[A-Z]{2,3}\b`)
	opening := regexp.MustCompile(`(?:^|[.?!] )([A-Z][a-z]*)\b`)
	var missing []string
	for _, text := range literals(t) {
		missing = append(missing, lower.FindAllString(text, -1)...)
		for _, match := range opening.FindAllStringSubmatch(text, -1) {
			missing = append(missing, match[1])
		}
	}
	missing = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(missing))), isBotWord)
	if !*update {
		if len(missing) > len(botWords())/10 {
			t.Errorf("botwords.txt lacks %q; run this test with -update", missing)
		}
		return
	}
	all := strings.Join(slices.Sorted(slices.Values(append(missing, botWords()...))), " ") + " "
	lines := regexp.MustCompile(`(.{1,119}) `).ReplaceAllString(all, "$1\n")
	if err := os.WriteFile("botwords.txt", []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
}
