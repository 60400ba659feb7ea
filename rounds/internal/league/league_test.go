package league_test

import (
	"fmt"
	"testing"

	"rollbot/internal/play"
	"rollbot/internal/testkit/transcript"
	"rollbot/rounds"
	"rollbot/rounds/classic"
	"rollbot/rounds/internal/league"
	"rollbot/rounds/tiered"
)

func TestTranscripts(t *testing.T) {
	transcript.Run(t, "testdata/*.play", classic.Game())
}

func TestRandomSeasons(t *testing.T) {
	const duel = "<Ann> !fight Bob\n<Bob> !join\n"
	for _, game := range []*rounds.Game{classic.Game(), tiered.Game()} {
		t.Run(game.Name, transcript.Random{
			Game: game, Holds: league.Recount, Walks: 8,
			SetUp: []string{
				"<@Cam> !field add char xp number cm", "<@Cam> !rule on_win xp+=10", "<@Cam> !title add Belt",
				"<@Cam> !tourney open double for Belt", "<Ann> !tourney join", "<Bob> !tourney join", "<Cy> !tourney join", "<Dee> !tourney join",
			},
			Words: map[string][]string{"nick": {"Ann", "Bob", "Cy", "Dee"}},
			Lines: []string{
				duel + "<{Ann|Bob}> !leave", duel + "<Cy> !join", "<{nick}> !fight", "<{nick}> !fight", "<{nick}> !join", "<{nick}> !join", "<{nick}> !join",
				"<{nick}> !fight {nick} {friendly|slow|for Belt|}", "<{nick}> !leave", "<{nick}> !leave", "<{nick}> !{decline|claim|end|attack|recover|begin}",
				"<{nick}> !tourney {join|join|join|leave}", "<@Cam> !tourney {start|start|start|cancel}", "<@Cam> !tourney award {nick}",
				"<@Cam> !tourney open {knockout|double|robin}\n<Ann> !tourney join\n<Bob> !tourney join\n<Cy> !tourney join",
				"<@Cam> !result {nick} {beats|draws} {nick}", "<@Cam> !void fight{1|2|3|4|5|6|7|8|9|10|11|12}", "<@Cam> !fight {nick} vs {nick} {for Belt|}",
				"<@Cam> !{undo|undo|redo|end|season end|title vacate Belt}", "<@Cam> !{kick|title give Belt to} {nick}",
				"<@Cam> !rule {league on|league off|match_within 1d|match_within off}", "<{nick}> !{ladder|record|history|tourney|titles}",
				":wait {2h|25h|8d}", ":restart",
			},
		}.Play)
	}
}

// BenchmarkABigLeague sets a league of 5,000 characters and 100,000 results beside a small one. The budget
// refuses a line that does too much, so it also fails if one does.
func BenchmarkABigLeague(b *testing.B) {
	for _, size := range []struct{ characters, results int }{{20, 100}, {4990, 100_000}} {
		table := transcript.OpenSeeded(b, 1, classic.Game())
		do := func(b *testing.B, lines ...string) {
			b.Helper()
			for _, line := range lines {
				if result, err := table.Do(line); err != nil || result.Status != play.OK {
					b.Fatal(line, result, err)
				}
			}
		}
		for made := 0; made < size.characters; made += 10 {
			do(b, "<@Cam> !new char C count=10")
		}
		for i := range size.results {
			winner := i % size.characters
			do(b, fmt.Sprintf("<@Cam> !result C%d beats C%d", 1+winner, 1+(winner+1+i/size.characters)%size.characters))
		}
		do(b, "<@Cam> !rule league on", "<@Cam> !rule ranked_per_day 1000", "<Ann> !new char Ann", "<Bob> !new char Bob")
		b.Run(fmt.Sprint("ladder/", size.results), func(b *testing.B) {
			for b.Loop() {
				do(b, "<Ann> !ladder")
			}
		})
		b.Run(fmt.Sprint("end/", size.results), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				do(b, "<Ann> !fight Bob", "<Bob> !join")
				b.StartTimer()
				do(b, "<Bob> !leave")
			}
		})
	}
}
