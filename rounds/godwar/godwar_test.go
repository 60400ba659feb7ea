package godwar_test

import (
	"slices"
	"strings"
	"testing"

	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/godwar"
)

func TestTranscripts(t *testing.T) {
	transcript.Run(t, "testdata/*.play", godwar.Game())
}

func TestRandomPlay(t *testing.T) {
	moves := []string{
		"<@Cam> !war declare", "<@Cam> !war check", ":wait {1h|24h|36h|40h|4d|7d}",
		"<{player}> !support {god}", "<{player}> !recruit {warrior}", "<{player}> !skirmish {warrior} {warrior}",
	}
	transcript.Random{
		Game: godwar.Game(),
		SetUp: []string{
			"<@Cam> !new god Thor combat=2 wit=-1", "<@Cam> !new god Freya moxie=2", "<@Cam> !new god Tyr",
			"<Ann> !new valkyrie Brynja supports=Thor", "<Bob> !new valkyrie Sigrun supports=Freya", "<Cy> !new valkyrie Rota",
			"<Ann> !recruit Bjorn", "<Bob> !recruit Leif",
		},
		Words: map[string][]string{
			"player":   {"Ann", "Bob", "Cy"},
			"god":      {"Thor", "Freya", "Tyr"},
			"valkyrie": {"Brynja", "Sigrun", "Rota"},
			"warrior":  {"Bjorn", "Leif", "Erik", "Ulf", "Orm", "Knut"},
		},
		Lines: append(slices.Repeat(moves, 3),
			"<{player}> !{status|war|standings|list disgraced}", "<{player}> !set {valkyrie} supports={god}",
			"<@Cam> !{end|pause|resume|resume}", "<@Cam> !set {warrior} {disgraced=yes|disgraced=no|valkyrie=Rota|wit-=4}",
			"<@Cam> !set {valkyrie} {supports=none|supports=Tyr|xp-=3}", "<@Cam> !delete {Tyr|Rota|Bjorn|Erik}", "<@Cam> !new god Tyr",
			"<@Cam> !rule {stats wit luck|stats default|ignored_stats wit luck|ignored_stats none|recruit_dice 1/(1d2-1)}",
			"<{player}> !{repay|forgive} {|1} {valkyrie}", "<{player}> !lend {1|20} to {valkyrie}", "<{player}> !spend {1|20} on mead", "<{player}> !ledger {valkyrie} {1|2}",
			"<@Cam> !set {valkyrie} {acorns+=9|acorns-=4} # a boon", "<@Cam> !rule {war_acorns|war_xp|war_days} {0|3|default}",
			"<@Cam> !{undo|undo 3|redo|force 1 1 9}", ":restart",
		),
		Outages: true,
	}.Play(t)
}

func TestNoStoryIsToldTwiceRunning(t *testing.T) {
	table := transcript.Open(t, godwar.Game())
	var last []string
	say := func(line string) string {
		result, err := table.Do(line)
		if err != nil {
			t.Fatal(err)
		}
		if result == nil {
			return ""
		}
		return strings.Join(table.Log(*result), " ")
	}
	say("<@Cam> !load aesir")
	for range 30 {
		say(":dice 1 2 1")
		told := []string{say("<@Cam> !war declare")}
		say(":wait 36h")
		told = append(told, say("<@Cam> !war check"))
		say(":wait 132h")
		for i, post := range told {
			// The first sentence gives the dice, and the second starts the story.
			told[i] = strings.Split(post, ". ")[1]
			if strings.ContainsAny(post, "{}") || slices.Contains(last, told[i]) {
				t.Errorf("after %q came %q", last, post)
			}
		}
		last = told
	}
}
