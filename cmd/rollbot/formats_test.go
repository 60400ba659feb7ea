package main

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"rollbot/internal/control"
	"rollbot/internal/people"
	"rollbot/internal/play"
	"rollbot/internal/recap"
	"rollbot/internal/referee"
	"rollbot/internal/testkit/transcript"
)

// keptFormats are databases that every later version must open, oldest first.
var keptFormats = []string{"testdata/formats/1.bolt", "testdata/formats/2.bolt"}

func TestKeptFormatsOpenAndExport(t *testing.T) {
	for _, path := range keptFormats {
		table := transcript.OpenCopy(t, path, games()...)
		held := holder{db: table.DB(), referee: table.Referee()}
		_, err := checkTask.run(t.Context(), held, struct{}{}, control.Output{Writer: io.Discard})
		must(t, err)
		for _, format := range []string{"html", "markdown", "bbcode", "text", "csv", "json"} {
			var export bytes.Buffer
			_, err := held.referee.Library().Export(t.Context(), &export, recap.Request{Room: "#table", Format: format}, nil)
			must(t, err)
			if !strings.Contains(export.String(), "Ann") || format != "csv" && !strings.Contains(export.String(), "cracks his knuckles") {
				t.Errorf("%s: the %s export lacks the play or the talk", path, format)
			}
			if format == "json" {
				_, err := recap.Verify(bytes.NewReader(export.Bytes()))
				must(t, err)
			}
		}
	}
}

func TestKeptFormatsPlayOnAndUndo(t *testing.T) {
	for _, path := range keptFormats {
		table := transcript.OpenCopy(t, path, games()...)
		playOn(t, table, []step{
			{"<Dee> !redo", ""}, {"<Dee> !get Orc hp", "= 23"},
			{"<Bob> !dodge", ""}, {"<Bob> !get Bob hp", "= 14"},
			{"<Dee> !undo 3", ""}, {"<Bob> !get fight waiting", "= Ann"}, {"<Bob> !get Ann stamina", "= 10"},
			{"<Ann> !macro axe", "1d12+3"},

			{"<Ann> !tiered get Wisp prepared", "= Cold Flame"}, {"<Ann> !tiered get Gravehound1 hp", "= 3"},
			{"<Dee> !tiered undo", ""}, {"<Ann> !tiered get Gravehound1 hp", "= 11"}, {"<Ann> !tiered get fight ground", "= Armour"},
			{"<Ann> !tiered done", ""}, {"<Ann> !tiered get fight waiting", "= Gravehound1"},

			{"<Dee> !godwar undo", ""}, {"<Dee> !godwar get fight phase", "= none"}, {"<Dee> !godwar redo", ""},
			{"<Dee> !divine undo", ""}, {"<Dee> !divine redo", ""},
			{"<Bob> !divine summon Atlas", "Ra"}, {"<Dee> !force 2 1", ""}, {":wait 40h", ""},
			{"<Bob> !divine get Ra barred", "= yes"}, {"<Dee> !godwar war check", ""}, {"<Ann> !godwar get Brynja acorns", "= 25"},
			{":wait 4d", ""}, {"<Bob> !divine get Gaia ap", "= 14"},
		})
	}
}

type step struct{ line, want string }

func playOn(t *testing.T, table *play.Table, steps []step) {
	t.Helper()
	for _, step := range steps {
		result, err := table.Do(step.line)
		must(t, err)
		if result != nil && (result.Status != play.OK || !strings.Contains(strings.Join(table.Log(*result), " "), step.want)) {
			t.Fatalf("%s got %q, want %q", step.line, table.Log(*result), step.want)
		}
		must(t, table.Check())
	}
}

func TestFormatTwoKeepsEffectsFightsAndSeats(t *testing.T) {
	const bob, kim people.Token = "2-I37LHRTO347RPMHOSXQRVL3UJN", "2-TYM4T4MZYF42TDBVNGJLU23PZQ"
	table := transcript.OpenCopy(t, keptFormats[1], games()...)
	playOn(t, table, []step{
		{":room #campaign", ""}, {"<Ann> !get Nettle str", "= 3"}, {"<Ann> !list mount", "Moth"}, {"<Ann> !library", "Nettle"},
		{"<Ann> !list npc", "none yet"}, {"<@Cam to rollbot> get Lich hp", "= 44"},
		{"<Ann> !get Eve effects", "= Hex, Burning"}, {"<Ann> !get Hex ready", "= no"}, {"<Ann> !get fight2 waiting", "= Eve"},
		{":dice 1 2 3", ""},
	})
	for seat, line := range map[people.Token]string{bob: "!take", kim: "!create Kite"} {
		must(t, table.Visit(t.Context(), referee.Say{From: referee.From{Table: seat.Table(), Seat: seat, Once: "1"}, Text: line}).Err)
	}
	playOn(t, table, []step{
		{"<Ann> !get Kite player", "= Kim@web"}, {"<Ann> !get Bob effects", "= Venom"}, {"<Ann> !get Cy shield", "= 4"},
		{"<@Cam> !undo fight2", ""}, {"<Ann> !get Eve effects", "= Hex"},
	})
}

func TestKeptSystemsPlayOnAndUndo(t *testing.T) {
	playOn(t, transcript.OpenCopy(t, "testdata/formats/systems.bolt", games()...), []step{
		{"<Ann> !press", "Bob's hp 6 → 5"}, {"<@Cam> !undo 2", ""}, {"<Ann> !get Bob hp", "= 8"},
		{":room #salle", ""}, {"<Bob> !cut", "Ann wins"},
	})
}

func TestKeptTermsStacksAndLoansPlayOn(t *testing.T) {
	playOn(t, transcript.OpenCopy(t, "testdata/formats/terms.bolt", games()...), []step{
		{"<Bob> !drop Fox Form", "no longer kept up"}, {"<@Cam> !undo", ""}, {"<Bob> !get Kitsu effects", "Fox Form"},
		{"<Bob> !rest", "Sky Cannon"}, {"<Ann> !conditions", "Burning"},
		{":room #barrow", ""}, {"<Ann> !pickup Gold", "×5"}, {"<Ann> !get Gold quantity", "= 30"},
		{":room #olympus", ""}, {"<Bob> !loans", "3 AP to Zeus and Bolt to Zeus"},
	})
}
