package sheetfile

import (
	"fmt"
	"strings"
	"testing"
)

func refusalOf(t *testing.T, file, text string) string {
	t.Helper()
	_, err := Read(file, strings.NewReader(text), "npc")
	if err == nil {
		t.Fatalf("%q was read", text)
	}
	return err.Error()
}

func TestFiftyFaultsAreSharedAmongTheColumns(t *testing.T) {
	var text strings.Builder
	text.WriteString("name,hp,armor\n")
	for n := range 80 {
		fmt.Fprintf(&text, "Orc%d,1.%03[1]d,\n", n)
	}
	lines := strings.Split(refusalOf(t, "x.csv", text.String()+"Elf,1,#REF!\nImp,1,#REF!\n"), "\n")
	if len(lines) != 51 || !strings.Contains(lines[49], "rows 82–83, column C") || !strings.Contains(lines[50], "31 more") {
		t.Errorf("got %q", lines)
	}
}

func TestOtherFormatsAreNamed(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"x.json", "", "is JSON"},
		{"x.csv", "[\n  {\n    \"name\": \"Orc\"\n  }\n]", "is JSON"},
		{"x.toml", `{"name": "Orc"}`, "is JSON"},
		{"x.txt", `[["name", "hp"], ["Orc", 5]]`, "is JSON"},
		{"x.csv", "name|hp\nOrc|5", "has bars"},
		{"x.csv", "| Name | HP |\n|---|---|\n| Orc, big | 5 |", "has bars"},
	} {
		if got := refusalOf(t, c.file, c.text); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s", c.text, got)
		}
	}
}

func TestQuotesAmongTabs(t *testing.T) {
	for row, want := range map[string]string{
		"Grik \"the Knife\"\t9'6\" tall": `[npc Grik "the Knife"|note=9'6" tall]`,
		"\"Lucky\" Jim\t\"big":           `[npc "Lucky" Jim|note="big]`,
		"Orc\t\"two\n\"\"lines\"\"\"":    `[npc Orc|note=two "lines"]`,
		"Orc\t\"a\ttab\"":                `[npc Orc|note=a tab]`,
	} {
		if got := show(mustRead(t, "x.tsv", "name\tnote\n"+row).Sheets); got != want {
			t.Errorf("%q: got %s", row, got)
		}
	}
	// A stray quote and a later mark of inches must not swallow the cells between.
	for _, rows := range []string{"Orc\t\"big\nElf\t5'6\"", "\"Orc\t5'6\""} {
		if got := refusalOf(t, "x.tsv", "name\tnote\n"+rows); !strings.Contains(got, "row 2") {
			t.Errorf("%q: got %s", rows, got)
		}
	}
}
