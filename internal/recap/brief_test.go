package recap_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestRecapInTheRoom(t *testing.T) {
	need(t, played(t, "").play("<Ann> !recap # refused"), "There is no scene or fight")

	tb := duel(t)
	const figures = "Ann wins in round 2. Ann hit 2 of 2, dealt 20 and took 0. Bob hit 1 of 1, dealt 0 and took 20."
	need(t, tb.play("<Ann> !recap"), "Scene 1, The Bridge (4 Jan 2027, 2 rounds, 1 free roll, 4 lines of talk): "+figures)
	need(t, tb.play("<Ann> !recap fight 1"), "Fight 1, Ann against Bob", figures)
	need(t, tb.play("<Ann> !recap 7 # refused"), "!recap scene 1 or !recap fight 1")

	tb.play(`<@Cam> !new npc Goblin count=40 hp=1
		<@Cam> !fight
		<@Cam> !add Goblin*
		<@Cam> !damage Goblin* 1`)
	if brief := tb.play("<Ann> !recap"); !strings.Contains(brief, "Fight 2") || strings.Count(brief, "<rollbot>") > 3 {
		t.Errorf("the recap of a crowd is:\n%s", brief)
	}
}

func TestCatchUp(t *testing.T) {
	tb := played(t, `<Bob> !roll 1d1 before
		<Ann> !roll 1d1 mine
		:dice 4321
		<Bob> !secret 1d9999
		<Bob> !fight
		<@Cam> !undo
		<Bob> !roll 1d1 after
		<Ann> !status`)
	const want = "<rollbot to Ann> In #table, since you last acted: Bob rolls in secret. Cam takes back 1 command. Bob rolls 1d1 “after”: 1."
	if got := tb.play("<Ann> !catchup"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	need(t, tb.play("<Bob> !catchup"), "nothing has happened since you last acted")

	for i := range 100 {
		tb.play(fmt.Sprintf("<Bob> !roll 1d1 try %d", i))
	}
	long := tb.play("<Ann> !catchup")
	need(t, long, "earlier events", "try 99")
	forbid(t, long, "“try 0”")
}
