package referee

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rollbot/internal/commands"
	"rollbot/internal/sheetfile"
)

func bestiary(t testing.TB, rows int) Delivery {
	t.Helper()
	text := "kind,name,for,hp,damage\n"
	for i := range rows / 2 {
		text += fmt.Sprintf("npc,Beast%d,,%d,\npower,Bite,Beast%[1]d,,1d6\n", i, 5+i%20)
	}
	pack, err := sheetfile.Read("beasts.csv", strings.NewReader(text), "")
	if err != nil {
		t.Fatal(err)
	}
	return Delivery{Place: Place{Room: "#arena"}, Import: commands.Import{File: "beasts.csv", Pack: pack}, Network: "net"}
}

func TestAnImportIsWholeOrNothingAndOneStep(t *testing.T) {
	b := newBench(t, Options{})
	b.post(said(cam, "!new npc Beast1 hp=99"))
	file := bestiary(t, 6)
	broken := file
	broken.Pack.Sheets = append(slices.Clone(file.Pack.Sheets), sheetfile.Sheet{Kind: "dragon", Name: "Smaug"})
	if _, _, err := b.Import(b.clock, broken); err == nil {
		t.Error("an unknown kind was imported")
	}
	b.expect(said(ann, "!get Beast1 hp"), "= 99")
	report, _, err := b.Import(b.clock, file)
	counted := strings.Contains(report.Summary, "5 sheets made, and 1 changed")
	if err != nil || !counted || !slices.Contains(report.Changes, "Beast1: hp 99 → 6") {
		t.Fatalf("got %v and %v", report, err)
	}
	b.expect(said(cam, "!undo"), "the import")
	b.expect(said(ann, "!list"), "npc: Beast1.")
}

// BenchmarkImport shows whether the time grows in step with the file.
func BenchmarkImport(b *testing.B) {
	for _, rows := range []int{500, 5000} {
		b.Run(fmt.Sprint(rows, " sheets"), func(b *testing.B) {
			file := bestiary(b, rows)
			for b.Loop() {
				table := newBench(b, Options{})
				if _, _, err := table.Import(table.clock, file); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAPlayerHasTheBudgetToCopyASheetThatHoldsMuch(t *testing.T) {
	b := newBench(t, Options{})
	b.post(said(ann, "!new char Volt"))
	for n := range 50 {
		b.post(said(ann, fmt.Sprintf("!new power P%d speed=2 cost=1 damage=1d6 type=fire hit=1", n)))
	}
	b.post(said(ann, "!copy Volt Amp"))
	b.expect(said(ann, "!get Amp.P49 type"), "= fire")
}
