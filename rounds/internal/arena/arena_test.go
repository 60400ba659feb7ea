package arena_test

import (
	"io"
	"strings"
	"testing"

	"rollbot/internal/live"
	"rollbot/internal/play"
	"rollbot/internal/recap"
	"rollbot/internal/referee"
	"rollbot/internal/testkit/transcript"
	"rollbot/rounds"
	"rollbot/rounds/classic"
)

func TestTranscripts(t *testing.T) {
	transcript.Run(t, "testdata/*.play", joustGame())
}

func TestASmallGameGetsButtons(t *testing.T) {
	page := transcript.OpenPage(t, joustGame(), "<Ann> !fight Bob")
	page.NeedOffered("Bob", nil, "Ann challenges you.", "join | Accept", "decline | Decline",
		"Start a fight.", "fight another | Open another fight | anyone may join")
	page.Play("<Bob> !join")
	page.NeedAsked("Ann", "Your pass.", "tilt Bob with Oak | Tilt | Oak | Bob | 1d6+2", "tilt Bob with Ash | Tilt | Ash | Bob | 1d6+0",
		"canter | Canter by")
	page.NeedShown("phase: fighting", "current: Ann")
	page.Play(":dice 1", "<Ann> !tilt Bob with Ash")
	page.NeedAsked("Bob", "You are struck.", "brace | Brace", "reel | Reel")
}

func TestRandomPlay(t *testing.T) {
	transcript.Random{
		Game:  joustGame(),
		SetUp: []string{"<Ann> !fight", "<Ann> !join", "<Bob> !join", "<Cy> !join", "<Ann> !begin"},
		Words: map[string][]string{"player": {"Ann", "Bob", "Cy"}},
		Lines: []string{
			"<{awaited}> !tilt {player} {Ash|Oak}", "<{awaited}> !{brace|reel|canter}", "<{player}> !boast {player}",
			"<{player}> !{leave|recover|join|fight|begin}", "<@Cam> !{skip|undo}", ":restart",
		},
	}.Play(t)
}

func TestANewGameGetsABoardAndARecap(t *testing.T) {
	table, _, err := play.Open(play.Options{At: transcript.Start, User: "Cam", Referee: referee.Options{
		Games: []*rounds.Game{classic.Game(), joustGame()}, Prefixes: []string{"!"},
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	say := func(script string) {
		if err := table.Run(strings.NewReader(script), io.Discard); err != nil {
			t.Fatal(err)
		}
	}
	say("<@Cam> !roll\n<@Cam> !game joust\n<Ann> !fight Bob\n<Bob> !join\n:dice 2\n<Ann> !tilt Bob Oak\n<Bob> !reel\n")

	var board live.Table
	err = table.Referee().View(1, table.Now(), func(s live.Snapshot) (err error) {
		board, err = s.Board()
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	panel := board.Panels[0]
	if panel.Game != "joust" || panel.Members[1].Gauges[0].Value != 2 || panel.Awaited[0].Name != "Bob" {
		t.Errorf("the board has %+v", panel)
	}

	say(":dice 6\n<Bob> !ash Ann\n<Ann> !reel\n")
	var export strings.Builder
	request := recap.Request{Fight: new(1), Format: "md"}
	if _, err := table.Referee().Library().Export(t.Context(), &export, request, nil); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"**Ann** tilts at **Bob** with Oak", "Round 1", "Bob wins"} {
		if !strings.Contains(export.String(), want) {
			t.Errorf("the recap lacks %q:\n%s", want, &export)
		}
	}
}
