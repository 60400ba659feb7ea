package recap_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rollbot/internal/recap"
)

var markdown = recap.Request{Format: "markdown", Filters: recap.Filters{NoCommands: true}}

func inOrder(t *testing.T, text string, wanted ...string) {
	t.Helper()
	rest := text
	for _, want := range wanted {
		var found bool
		_, rest, found = strings.Cut(rest, want)
		if !found {
			t.Fatalf("%q is missing or too early in:\n%s", want, text)
		}
	}
}

func TestAvatarsHaveTheFiguresAndTheFallenKeepTheirPlace(t *testing.T) {
	tb := played(t, `<@Cam> !game tiered
		<Ann> !new char Kai
		<Ann> !new avatar Wolf
		<@Cam> !new creature Rat hp=3
		<Ann> !fight
		<Ann> !join
		<@Cam> !add Rat
		:dice 4 9
		<@Cam> !begin
		<Ann> !done
		<@Cam> !as Rat done
		:dice 15 4
		<Ann> !attack Rat
		<Ann> !fight
		<Ann> !join
		<@Cam> !end`)
	inOrder(t, tb.export(markdown), "Cast: **Kai** (Ann), with **Wolf**; **Rat** (NPC)", "Kai wins in round 2.", "## Fight 1: Kai against Rat", "**Rat** is done.\n", "- **Rat**: 3/3 hp",
		"### Round 2\n\nOrder: Kai (4) → Rat (9)", "**Wolf** attacks **Rat**", "## Fight 2", "| Kai | 1 of 1 | 100% (1 of 1) | 4 | 0 |")
}

func TestAChronicleGoesByTheGamesWeeks(t *testing.T) {
	tb := played(t, `<@Cam> !game divine
		<Ann> !new god Zeus
		<Bob> !new god Thor
		<Cy> !new god Gaia
		<Dee> !new god Ra
		<Ann> !attack Thor
		<Cy> !attack Ra
		:dice 6 4
		<Bob> !roll combat
		:dice 2 2
		<Dee> !roll combat
		:wait 12d
		<Cy> !spend 2 rain`)
	inOrder(t, tb.export(markdown), "Zeus against Thor: Zeus wins. Gaia against Ra: A draw.",
		"## Week 1", "**Zeus** attacks **Thor**", "After week 1:", "**Gaia**: 19 ap", "## Week 2", "After week 2:", "## Week 3", "rain",
		"| Zeus | 1 | 1 | 0 |", "| Thor | 1 | 0 | 1 |", "| Gaia | 1 | 0 | 0 |")
	need(t, tb.export(recap.Request{Format: "html"}), "AP by week", "Gaia, week 2: 23 ap")

	for _, format := range []string{"markdown", "text", "csv"} {
		second := tb.export(recap.Request{Format: format, Fight: new(2)})
		need(t, second, "Ra")
		forbid(t, second, "Thor")
	}
	if _, err := recap.Verify(strings.NewReader(tb.export(recap.Request{Format: "json", Fight: new(2)}))); err != nil {
		t.Errorf("a fight that overlaps another does not verify: %v", err)
	}
}

func TestAChronicleGoesByTheCalendarWhereTheGameHasNoWeeks(t *testing.T) {
	tb := played(t, `<@Cam> !game godwar
		<@Cam> !new god Thor combat=5
		<@Cam> !new god Loki
		<Ann> !new valkyrie Brynja
		<Ann> !support Thor
		<@Cam> !new einherjar Bjorn combat=3 for=Brynja
		:wait 6d
		:dice 1 2
		<@Cam> !war declare
		:wait 40h
		:dice 1
		<@Cam> !war check`)
	inOrder(t, tb.export(markdown), "Thor against Loki: Thor wins.", "## The week of 4 January 2027", "Declaration of War",
		"On Tuesday 12 January: God War check", "**Brynja**: 0 xp, 0 acorns, supports Thor", "## The week of 11 January 2027", "**Brynja**: 5 xp, 25 acorns", "| Brynja | 1 | 1 | 0 |")
	need(t, tb.play("<Ann> !recap"), "Fight 1, Thor against Loki")
}

func TestAChronicleHasTheWholeLedger(t *testing.T) {
	tb := played(t, `<@Cam> !game divine
		<@Cam> !new god Imp count=12
		<@Cam> !set Imp12 ap-=3 # a fine
		:wait 5d`)
	inOrder(t, tb.export(markdown), "**Imp12**'s ledger: +15 AP, to start with (now 15)", "-3 AP, a fine (set by Cam) (now 12)",
		"; +4 AP, income for week 2 (now 16)")
}

// The games' own transcripts reach every rule, and so every kind of event.
func TestEveryTranscriptCanBeTold(t *testing.T) {
	paths, err := filepath.Glob("../../rounds/*/testdata/*.play")
	if err != nil || paths == nil {
		t.Fatalf("there are no transcripts (%v)", err)
	}
	for _, path := range paths {
		script, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		game := filepath.Base(filepath.Dir(filepath.Dir(path)))
		t.Run(game+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			tb := played(t, "")
			if game == "system" { // Its scripts choose their own.
				script = bytes.ReplaceAll(script, []byte(":system "), []byte(":system ../../rounds/system/"))
			} else if game != "classic" {
				tb.play("<@Cam> !game " + game)
			}
			if err := tb.Run(bytes.NewReader(script), io.Discard); err != nil {
				t.Fatal(err)
			}
			request := recap.Request{Room: "#table", Format: "html"}
			forbid(t, tb.export(request), "%!", "ZgotmplZ", "NaN", "Inf%", "<p></p>", "<p> ")
			request.Format = "markdown"
			story := tb.export(request)
			forbid(t, story, "****", " .", "'s  ", "()", "down, down", "down, dead", "A fight")
			// The reader works out the fights from the events, and must agree with the journal's index.
			contents := tb.export(recap.Request{Room: "#table", Format: "text", List: true})
			open := regexp.MustCompile(`(?m)^  fight .*open$`).FindAllString(contents, -1)
			if told := regexp.MustCompile(`is still (open|going on)`).FindAllString(story, -1); len(told) != min(6, len(open)) {
				t.Errorf("%d fights are told as open, of:\n%s", len(told), contents)
			}
			request.Format = "json"
			if _, err := recap.Verify(strings.NewReader(tb.export(request))); err != nil {
				t.Error(err)
			}
		})
	}
}
