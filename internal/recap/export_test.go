package recap_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"rollbot/internal/recap"
	"rollbot/internal/testkit/transcript"
)

func duel(t *testing.T) table {
	t.Helper()
	script, err := os.ReadFile("testdata/duel.script")
	if err != nil {
		t.Fatal(err)
	}
	return played(t, string(script))
}

var seedOrHash = regexp.MustCompile(`[0-9a-f]{64}`)

func TestADuelInEachFormat(t *testing.T) {
	tb := duel(t)
	for format, file := range map[string]string{"markdown": "duel.md", "bbcode": "duel.bbcode", "text": "duel.txt", "csv": "duel.csv"} {
		export := tb.export(recap.Request{Format: format, Scene: new(1), Zone: "Europe/Oslo"})
		transcript.Golden(t, "testdata/"+file, seedOrHash.ReplaceAllString(export, "HEX"))
	}
	need(t, tb.export(recap.Request{Format: "html"}), "<del>", "override by Cam", "Health by round",
		"Bob, round 0: 20 hp", "Bob, round 1: 5 hp", "Bob, round 2: 0 hp", `<i style="width:25%">`)

	var export struct {
		Version int
		Entries []struct {
			Line   string
			Undone bool
		}
		Talk []struct{ Text string }
	}
	if err := json.Unmarshal([]byte(tb.export(recap.Request{Format: "json"})), &export); err != nil {
		t.Fatal(err)
	}
	if rest := export.Entries[4]; export.Version != 1 || len(export.Entries) != 17 || len(export.Talk) != 4 || rest.Line != "!rest" || !rest.Undone {
		t.Errorf("the JSON holds %+v", export)
	}
}

func TestAStoryForDiscordComesInPartsThatPingNobody(t *testing.T) {
	talk := strings.Repeat("<Ann> @everyone <@1> ||spoiler|| "+strings.Repeat("🗡 ", 60)+"\n", 30)
	story := played(t, "<@Cam> !scene start\n"+talk+"<@Cam> !scene end").export(recap.Request{Format: "discord"})
	parts := regexp.MustCompile(`(?m)^-+ part \d+ -+\n`).Split(story, -1)
	for i, part := range parts {
		if size := len(utf16.Encode([]rune(strings.TrimSpace(part)))); size > 2000 {
			t.Errorf("part %d has %d characters", i+1, size)
		}
	}
	if len(parts) < 3 || strings.Count(story, "🗡") != 30*60 {
		t.Errorf("%d parts hold %d swords", len(parts), strings.Count(story, "🗡"))
	}
	forbid(t, story, "@everyone", "<@1>", "||spoiler")
}

func TestTalkIsKeptOnlyWhileASceneRuns(t *testing.T) {
	tb := played(t, `<Ann> earlier
		<@Cam> !scene start
		<Ann> during
		<@Cam> !scene pause
		<Ann> meanwhile [[1d6]]
		<@Cam> !scene resume
		* Ann returns
		<@Cam> !scene end
		<Ann> afterwards`)
	everything := recap.Request{Format: "json", Filters: recap.Filters{Secrets: true}}
	need(t, tb.export(everything), `"during"`, `"text":"returns","action":true`)
	forbid(t, tb.export(everything), "earlier", "meanwhile", "afterwards")
	tb.play("<@Cam> !scene delete 1")
	forbid(t, tb.export(everything), "during", "returns")
}

func TestSecretsAreWithheldUnlessAskedFor(t *testing.T) {
	tb := played(t, `<@Cam> !scene start
		<@Cam> !new npc Troll hp=987651 stamina=876541 hidden=yes
		<@Cam> !set Troll hp=765431
		<@Cam> !get Troll hp
		:dice 654321
		<Ann> !secret 1d1000000
		<Ann> !fight
		<Ann> !join
		<@Cam> !add Troll
		:dice 1 2
		<@Cam> !begin
		<Ann> !rest
		:dice 1 2
		<@Cam> !as Troll rest
		<@Cam> !end
		<@Cam> !scene end`)
	tb.play("<@Cam> !fair")
	eachFormat(t, func(t *testing.T, format string) {
		t.Helper()
		public := seedOrHash.ReplaceAllString(tb.export(recap.Request{Format: format}), "")
		forbid(t, public, "987651", "876541", "765431", "654321")
		full := tb.export(recap.Request{Format: format, Filters: recap.Filters{Secrets: true}})
		need(t, full, "654321")
		if format != "csv" {
			need(t, full, "765431")
		}
	})
	if full := tb.export(recap.Request{Format: "markdown", Filters: recap.Filters{Secrets: true}}); strings.Count(full, "After round 1") != 1 {
		t.Errorf("a round is told both censored and in full:\n%s", full)
	}
}

func TestASeedInUseIsInNoExport(t *testing.T) {
	tb := played(t, "<@Cam> !scene start\n<Ann> !roll")
	var exports string
	for _, format := range recap.Formats {
		exports += tb.export(recap.Request{Format: format.Name, Filters: recap.Filters{Secrets: true}})
	}
	seed := seedOrHash.FindString(tb.play("<@Cam> !scene end"))
	forbid(t, exports, seed)
	need(t, tb.export(recap.Request{Format: "json"}), `"seed":"`+seed)
}

func TestAsides(t *testing.T) {
	for said, want := range map[string]string{
		"I wait ((phone)) and strike.":   "<Ann> I wait and strike.",
		"I wait ((phone)).":              "<Ann> I wait.",
		"((a)) Go ((b (really) c)) on":   "<Ann> Go on",
		"Go on ((left open":              "<Ann> Go on\n",
		"So sad:((":                      "<Ann> So sad:((",
		"I swing [[((1d1+1)*(2+1))]]":    "<Ann> I swing [[((1d1+1)*(2+1))]]",
		"!roll ((1d1+1)*(2+1))":          "<Ann> !roll ((1d1+1)*(2+1))",
		"!roll 1d1 to climb ((phone))":   "“to climb”: 1",
		"!roll 1d1 # climbing ((phone))": "“climbing” Ann rolls",
		"((phone))":                      "scene 1",
	} {
		tb := played(t, "<@Cam> !scene start\n<Ann> "+said)
		need(t, tb.export(recap.Request{Format: "text"}), said)
		need(t, tb.export(recap.Request{Format: "text", Filters: recap.Filters{NoOOC: true}}), want)
		for _, format := range recap.Formats {
			forbid(t, tb.export(recap.Request{Format: format.Name, Filters: recap.Filters{NoOOC: true}}), "phone))", "left open")
		}
	}
}

func TestNoCommandsKeepsWhatCameOfThem(t *testing.T) {
	tb := duel(t)
	eachFormat(t, func(t *testing.T, format string) {
		t.Helper()
		export := tb.export(recap.Request{Format: format, Filters: recap.Filters{NoCommands: true}})
		forbid(t, export, "!attack with Blast", "!as Bob")
		need(t, strings.ReplaceAll(export, "&#43;", "+"), "6+5+4 = 15")
	})
	need(t, tb.export(recap.Request{Format: "text", Filters: recap.Filters{NoCommands: true}}), "(override by Cam) <rollbot>")
}

func TestWhatIsTypedStaysText(t *testing.T) {
	const typed = "see <b onclick=x>[url=y]z[/url] [a](b) **c** `d` http://e.test www.f.test @all | &lt;"
	tb := played(t, "<@Cam> !scene start "+typed+"\n<Ann> "+typed+"\n* Ann "+typed+"\n<Ann> !roll 1d1 "+typed+`
		<Ann> !new char [i]<i>|_x_
		<Ann> !fight Bob
		<Bob> !join # `+typed+`
		<@Cam> !end
		<=cmd> !roll 1d1 # =1+1
		<Ann> !roll 1d1 x;@SUM(A1)`)
	forbid(t, tb.export(recap.Request{Format: "html"}), "<b onclick", "<i>|", "| &lt;", "<a ")
	forbid(t, tb.export(recap.Request{Format: "markdown"}), "<", "[a]", "**c**", " `d`", "://", "www.f", "@all", ";|", "_x_")
	forbid(t, tb.export(recap.Request{Format: "bbcode"}), "<", "[url", "[/url", "[i]＜", "://", "www.f", "@all")

	rows, err := csv.NewReader(strings.NewReader(tb.export(recap.Request{Format: "csv"}))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var cells string
	for _, row := range rows {
		cells += ";" + strings.Join(row, ";")
	}
	forbid(t, cells, ";=", ";@")
	need(t, cells, ";'=cmd", "x;'@SUM")
}

func TestSelections(t *testing.T) {
	tb := played(t, `<Ann> !roll 1d1 first
		:wait 1d
		<@Cam> !scene start ../..\CON: "a/b"?
		<Ann> !fight
		<Ann> !roll 1d1 second
		<@Cam> !end
		<Ann> !roll 1d1 third
		<@Cam> !scene end
		:wait 1d
		<Ann> !roll 1d1 fourth`)
	for want, request := range map[string]recap.Request{
		"first second third fourth": {},
		"second third":              {Scene: new(1)},
		"second":                    {Fight: new(1)},
		"first second third":        {Until: "2027-01-05"},
		"first":                     {Until: "2027-01-05 12:00"},
		"second third fourth":       {Since: "2027-01-05 13:00", Zone: "Europe/Oslo"},
		"fourth":                    {Since: "2027-01-05T12:00:01Z"},
	} {
		request.Format = "csv"
		if got := strings.Join(regexp.MustCompile(`first|second|third|fourth`).FindAllString(tb.export(request), -1), " "); got != want {
			t.Errorf("%+v holds %s, want %s", request, got, want)
		}
	}
	if name, err := tb.library().Export(t.Context(), io.Discard, recap.Request{Format: "md", Scene: new(1)}, nil); name != "scene-1-con-a-b.md" {
		t.Errorf("the file is called %q (%v)", name, err)
	}

	for want, request := range map[string]recap.Request{
		`no scene 2; it has 1 (../`:                                 {Format: "text", Scene: new(2)},
		"no fight 0; it has 1":                                      {Format: "text", Fight: new(0)},
		"one of html, markdown, bbcode, discord, text, json or csv": {Format: "pdf"},
		`no room "#b"; there is local/#table`:                       {Format: "text", Room: "#b"},
		"choose by one of":                                          {Format: "text", Scene: new(1), Since: "2027-01-01"},
		`--since: "Tuesday" is not a time`:                          {Format: "text", Since: "Tuesday"},
		"must be earlier":                                           {Format: "text", Since: "2027-02-01", Until: "2027-01-01"},
		"runs from 2027-01-04T12:00:00Z to 2027-01-06T12:0":         {Format: "text", Since: "2028-01-01"},
		"--tz": {Format: "text", Zone: "Mars/Olympus"},
	} {
		var out strings.Builder
		if _, err := tb.library().Export(t.Context(), &out, request, nil); err == nil || !strings.Contains(err.Error(), want) || out.Len() > 0 {
			t.Errorf("%+v gave %v and %q, want %s", request, err, &out, want)
		}
	}
}

func TestAnUndoAfterTheSceneStrikesWithinIt(t *testing.T) {
	tb := duel(t)
	scene := recap.Request{Format: "markdown", Scene: new(1)}
	tb.play("<@Cam> !undo")
	need(t, tb.export(scene), "Result: The fight was still going on, in round 2.", "wins in round 2.~~", "| Ann | 100% (1 of 1) | 15 |")
	tb.play("<@Cam> !redo")
	need(t, tb.export(scene), "Result: Ann wins in round 2.", "| Ann | 100% (2 of 2) | 20 |")
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func TestALongExport(t *testing.T) {
	tb := played(t, strings.Repeat("<Ann> !roll\n", 2100))
	eachFormat(t, func(t *testing.T, format string) {
		t.Helper()
		request := recap.Request{Format: format}
		full, writes := errors.New("the disk is full"), 0
		_, err := tb.library().Export(t.Context(), writerFunc(func([]byte) (int, error) { writes++; return 0, full }), request, nil)
		if !errors.Is(err, full) || writes != 1 {
			t.Errorf("a failed write gave %v after %d writes", err, writes)
		}

		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err = tb.library().Export(ctx, io.Discard, request, func(p recap.Progress) {
			if p.Done > 0 && p.Total == 2100 {
				cancel()
			}
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("cancelling at the first report of progress gave %v", err)
		}
	})

	// Closing the file waits for every transaction, so this would hang if one were open.
	var log strings.Builder
	_, err := tb.library().Export(t.Context(), writerFunc(func(data []byte) (int, error) {
		tb.play(":restart\n<Bob> !roll")
		return log.Write(data)
	}), recap.Request{Format: "text"}, nil)
	if count := strings.Count(log.String(), "> !roll"); err != nil || count != 2100 {
		t.Errorf("with play going on, the export has %d rolls (%v)", count, err)
	}
}

func TestANameColoursOnlyItself(t *testing.T) {
	tb := played(t, `<hit> !fight Bob
		:dice 6 1
		<Bob> !join
		<hit> !attack Bob with Jab
		<Bob> !defend
		:dice 6 6
		<hit> !roll # hit it`)
	need(t, tb.export(recap.Request{Format: "html"}), `</bdi> <em>it</em></p>`, "hit</bdi>&#39;s Jab", "against defence: <strong>hit</strong>.")
}

func TestEachOfSeveralFightsHasItsOwnRecap(t *testing.T) {
	tb := played(t, `<Ann> !fight Bob
		<Cy> !fight Dee
		<Dee> !join
		<Bob> !join
		<@Cam> !roll 1d1 thunder
		<@Cam> !damage Dee 99
		<@Cam> !damage Bob 99`)
	first := tb.export(recap.Request{Format: "text", Fight: new(1)})
	need(t, first, "Ann wins", "thunder")
	forbid(t, first, "Cy", "Dee")
	forbid(t, tb.export(recap.Request{Format: "text", Fight: new(2)}), "Ann", "Bob")
}
