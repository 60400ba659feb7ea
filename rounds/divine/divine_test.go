package divine_test

import (
	"slices"
	"testing"

	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/divine"
)

func TestTranscripts(t *testing.T) {
	transcript.Run(t, "testdata/*.play", divine.Game())
}

func TestRandomPlay(t *testing.T) {
	moves := []string{
		"<{player}> !attack {being}", "<{player}> !aid {being}", "<@Cam> !as {being} {attack|aid} {being}",
		"<{player}> !roll combat", ":wait {1h|22h|23h|3d|20d}",
	}
	transcript.Random{
		Game: divine.Game(),
		SetUp: []string{
			"<@Cam> !new god Odin rank=8 ap=6 player=Ann", "<@Cam> !new god Loki rank=3 ap=6 player=Bob", "<Cy> !new god Hel", "<Dee> !new god Ra",
			"<Bob> !new exarch Fenrir", "<@Cam> !new exarch Garm rank=4 for=Hel", "<@Cam> !new exarch Nid for=Hel", "<Ann> !craft Spear combat=2",
		},
		Words: map[string][]string{
			"player": {"Ann", "Bob", "Cy", "Dee"},
			"god":    {"Odin", "Loki", "Hel", "Ra"},
			"being":  {"Odin", "Loki", "Hel", "Ra", "Fenrir", "Garm", "Nid"},
		},
		Lines: append(slices.Repeat(moves, 4),
			"<{Bob|Cy}> !summon {all|Fenrir|Garm|Garm Nid}", "<{player}> !withdraw", "<{Bob|Cy}> !be {being}",
			"<{player}> !{repay|forgive} {|1} {god}",
			"<@Cam> !new artifact Lyre for=Odin\n<@Cam> !as Odin lend Lyre to {god}\n<@Cam> !as {god} {repay|reclaim|forgive} Lyre",
			"<{player}> !{gods|loans}", "<{player}> !lend {1|5} to {god}", "<{player}> !spend {1|9} on omens", "<{player}> !craft {Horn|Ring|Axe} {|combat=1}",
			"<{Ann|Ann|Bob}> !give {Spear|Spear|Horn} to {being}", "<Dee> !craft Pool\n<Dee> !use Pool", "<{player}> !new exarch {Imp|Crow}",
			"<{player}> !heal", "<{player}> !revive {being}", "<{Bob|Cy}> !remake", "<{player}> !{status|ledger}",
			"<@Cam> !{skip|end|kick|pause|resume|balance} {being}", "<@Cam> !rollover", "<@Cam> !balance {being} {being}",
			"<@Cam> !set {being} {state=dead|state=well|state=well|state=wounded|state=discorporate|barred=yes|combats=2|rank=12}",
			"<@Cam> !set {god} {ap=0|ap+=7|income=0|player=Ann}", "<@Cam> !delete {Ra|Nid|Spear}",
			"<@Cam> !rule {ap_cap 9|ap_cap off|aid_cost example|defend_within 9d|defend_within 30m|rollover Sun 02:30 America/New_York}",
			"<@Cam> !mod {being} combat={+2|-3}", "<@Cam> !give {Spear|Horn} to {being}", "<@Cam> !set {god} cap={0|8|off|none}",
			"<@Cam> !rule rollover {off|default}", "<@Cam> !set {god} ap+=2 # a boon", "<{player}> !ledger {god} {1|2}",
			"<@Cam> !{undo|undo 3|redo|force 6 1}", ":restart",
		),
		Outages: true,
	}.Play(t)
}
