package recap_test

import (
	"strings"
	"testing"

	"rollbot/internal/recap"
	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/classic"
	"rollbot/rounds/divine"
	"rollbot/rounds/godwar"
	"rollbot/rounds/tiered"
)

// duelOpens leaves Volt, who is Ann's, and Bob to declare. Volt is the quicker.
const duelOpens = `<@Cam> !scene start
	<Ann> !new char Volt
	<Ann> !new power Bolt speed=1 cost=1 damage=1d6
	<Ann> !fight Bob
	:dice 3 7
	<Bob> !join
	`

func (tb table) eachStory(request recap.Request, check func(story string)) {
	tb.t.Helper()
	for _, format := range []string{"html", "markdown", "bbcode"} {
		request.Format = format
		check(tb.export(request))
	}
}

func needCount(t *testing.T, text, part string, want int) {
	t.Helper()
	if got := strings.Count(text, part); got != want {
		t.Errorf("%q is there %d times, want %d, in:\n%s", part, got, want, text)
	}
}

func TestTalkIsCreditedToTheCharacter(t *testing.T) {
	tb := played(t, `<Bob> !new char Old
		<@Cam> !new char Gift player=Cy
		<@Cam> !new npc Orc
		<@Cam> !new char Spare
		<@Cam> !scene start
		<Ann> Early.
		<Ann> !new char Volt
		<Bob> As I was.
		<Bob> !new char Young
		* Bob changes
		<Bob> !be Old
		<Bob> Back again.
		<Bob> ((kettle))
		<Cy> Thanks.
		<Dee> Just watching.
		<@Cam> Night falls.
		<Eve> !weather London
		<Eve> //seen Bob
		<Ann> !!! Run!`)
	inOrder(t, tb.export(recap.Request{Format: "markdown", Scene: new(1)}), "**Volt:** Early.", "**Old:** As I was.", "*Young changes*",
		"**Old:** Back again.", "**Bob:** ((kettle))", "**Gift:** Thanks.", "**Dee:** Just", "**Cam:** Night", "**Volt:** !!! Run!")
	tb.eachStory(recap.Request{}, func(story string) { forbid(t, story, "weather", "seen", "Eve") })
	need(t, tb.export(recap.Request{Format: "text"}), "<Eve> !weather London")
}

func TestAnAttackIsToldOnceWithItsFlavour(t *testing.T) {
	tb := played(t, duelOpens+`<Ann> !attack Bob with Bolt # "eat this!" *laughs* ((finally))
		<Bob> !attack Volt with Blast # Bob winds up.`)
	need(t, tb.export(markdown), "**Bob** *winds up.* — **Bob** will attack **Volt** with Blast.")

	tb.play(`:dice 6 6
		<Ann> !roll
		:dice 1 1 6
		<Bob> !dodge # (flinching)
		<@Cam> !damage Bob 99`)
	inOrder(t, tb.export(markdown), "**Bob** *winds up.* — **Bob** means to attack **Volt** with Blast.",
		`**Volt**: "eat this!" *laughs.* ((finally)) — **Volt**'s Bolt at **Bob**: 6+6 = 12`, "**Bob** *(flinching)* — **Bob**'s dodge")
	tb.eachStory(recap.Request{}, func(story string) {
		forbid(t, story, "will attack")
		need(t, story, "!attack Bob with Bolt")
		needCount(t, story, "eat this!", 1)
	})
	need(t, tb.export(recap.Request{Format: "html"}), `<span class="ooc">((finally))</span>`)
	tb.eachStory(recap.Request{Filters: recap.Filters{NoOOC: true}}, func(story string) {
		need(t, story, "eat this!")
		forbid(t, story, "finally")
	})
}

func TestWhatACrowdSharesIsToldOnce(t *testing.T) {
	tb := played(t, `<Ann> !new char Volt
		<Ann> !new power Fog accuracy=area
		<@Cam> !new npc Orc count=2
		<Ann> !fight
		<Ann> !join
		<@Cam> !add Orc1, Orc2
		:dice 1 5 9
		<@Cam> !begin
		<@Cam> !effect Orc1, Orc2 Dazed hit=-1
		<Ann> !attack Orc1, Orc2 with Fog "first thought"
		<Ann> !attack Orc1, Orc2 with Fog "second thought"
		<@Cam> !as Orc1 rest
		<@Cam> !as Orc2 rest
		:dice 5 4
		<Ann> !roll`)
	story := tb.export(markdown)
	inOrder(t, story, "are under Dazed", "first thought", `"second thought" — **Volt**'s Fog at **Orc1**: 5+4 = 9`, "Fog reaches **Orc2**: 9, needs 4: **hit**.")
	needCount(t, story, "5+4", 1)
	forbid(t, story, `"first thought" —`)
}

func TestOnlyWhatBendsTheRulesIsAnOverride(t *testing.T) {
	const (
		classic = "<@Cam> !new npc Orc\n<@Cam> !new npc Imp\n<Ann> !fight\n<Ann> !join\n<@Cam> !add Orc\n<@Cam> !begin\n"
		tiered  = "<@Cam> !game tiered\n<@Cam> !new creature Orc\n<Ann> !fight\n<Ann> !join\n<@Cam> !add Orc\n:dice 9 2\n<@Cam> !begin\n"
		divine  = "<@Cam> !game divine\n<@Cam> !new god Zeus player=Ann\n<@Cam> !new god Ra\n<@Cam> !new god Thor player=Bob\n" +
			"<@Cam> !new artifact Hammer for=Thor\n<Ann> !attack Ra\n"
		godwar = "<@Cam> !game godwar\n<@Cam> !new god Thor\n<@Cam> !new god Loki\n<Ann> !new valkyrie Brynja supports=Thor\n" +
			"<Bob> !new valkyrie Sigrun\n<@Cam> !war declare\n"
	)
	for _, game := range []struct{ script, honest, bending string }{
		{classic, "as Orc attack Ann; as Orc auto attack; set Imp hp=5; damage Imp 1; add Imp; as Ann status; as Ann luck; skip; pause; end; rule remind_after off",
			"as Ann defend; as Ann away; force 6; undo; set Orc hp=5; set Ann initiative=7; set Jab cost=0; damage Ann 1; heal Orc 1; mod Ann hit=+1; effect Orc Dazed hit=-1; new power Axe for=Orc"},
		{tiered, "as Orc attack Ann; as Orc done; new creature Rat", "set Sword damage=9; set Orc hp=0; damage Orc 1"},
		{divine, "as Ra roll combat; set Thor rank=3; mod Thor combat=+1; rollover; skip",
			"as Zeus roll combat; set Zeus rank=3; mod Ra combat=+1; give Hammer to Zeus; delete Ra; set Ra state=dead"},
		{godwar, "set Sigrun xp=3; new god Odin; war end", "set Brynja xp=3; set Thor combat=3"},
	} {
		for want, commands := range []string{game.honest, game.bending} {
			for command := range strings.SplitSeq(commands, "; ") {
				tb := played(t, game.script+"<@Cam> !"+command)
				if got := strings.Count(tb.export(recap.Request{Format: "text"}), "(override)"); got != want {
					t.Errorf("!%s has %d marks in the log, want %d", command, got, want)
				}
				tb.eachStory(recap.Request{}, func(story string) {
					if got := strings.Count(story, "override by Cam"); got != want {
						t.Errorf("!%s has %d marks in the story, want %d", command, got, want)
					}
				})
			}
		}
	}
	need(t, played(t, classic).export(recap.Request{Format: "json"}), `"override":true,"line":"!begin"`)
}

func TestAPlayersDeclarationByACMStaysAnOverride(t *testing.T) {
	tb := played(t, duelOpens+"<@Cam> !as Volt attack Bob with Bolt\n<Bob> !defend\n:dice 1 1\n<Ann> !roll")
	need(t, tb.export(markdown), "**miss**. *(override by Cam)*")
}

func TestOverlappingFightsAreToldInTurn(t *testing.T) {
	tb := played(t, duelOpens+`<Cy> !fight Dee
		:dice 2 5
		<Dee> !join
		<Cy> !attack with Jab
		<Ann> !attack with Bolt
		<Dee> !defend
		<Bob> !defend
		<Cy> Mine first.
		<Ann> !roll 1d1 luck
		<@Cam> !force 1 2
		<Cy> !roll
		:dice 2 2
		<Ann> !roll
		<@Cam> !damage Dee 1
		<Bob> !defend
		<@Cam> !undo fight2
		<@Cam> !damage Dee 99
		<Cy> That was quick.
		<@Cam> !damage Bob 99
		<@Cam> !scene end`)
	first, second, _ := strings.Cut(tb.export(markdown), "## Fight 2: Cy against Dee")
	inOrder(t, first, "## Fight 1: Volt against Bob", "Round 1", "luck", "2+2 = 4", "Round 2", "**Volt** wins")
	inOrder(t, second, "Round 1", "Mine first", "dice are forced", "1+2 = 3", "Round 2", "takes back", "**Cy** wins", "That was quick", "The scene ends")

	for _, format := range []string{"html", "markdown", "bbcode", "text", "csv"} {
		forbid(t, tb.export(recap.Request{Format: format, Fight: new(1)}), "Dee", "Cy", "forced", "!undo")
		forbid(t, tb.export(recap.Request{Format: format, Fight: new(2)}), "Volt", "Bob", "luck")
	}
	need(t, tb.export(recap.Request{Format: "markdown", Fight: new(2)}), "2 forced and 2 scripted.")
}

func TestAnOpenFightIsToldAsOne(t *testing.T) {
	tb := played(t, duelOpens)
	need(t, tb.play("<Ann> !recap fight 1"), "Volt against Bob", "The fight is still going on, in round 1.")
	tb.play("<Cy> !fight Dee")
	need(t, tb.export(markdown), "Result: Fight 1 is still going on, in round 1. Fight 2 is still open.")
}

func TestAnOrderHasThoseWhoDiedInItsRound(t *testing.T) {
	tb := played(t, `<@Cam> !game tiered
		<@Cam> !new creature Rat count=3 hp=1
		<@Cam> !new item Claw for=Rat1
		<Ann> !fight
		<Ann> !join
		<@Cam> !add Rat*
		:dice 9 5 5 12  7 3
		<@Cam> !begin
		<@Cam> !damage Rat1 1
		<@Cam> !damage Rat2 1
		<Ann> !done
		<@Cam> !as Rat3 done`)
	inOrder(t, tb.export(markdown), "Order: Rat2 (5) → Rat1 (5) → Ann (9) → Rat3 (12)\n", "Round 2\n\nOrder: Ann (9) → Rat3 (12)\n")
}

func TestLootIsCounted(t *testing.T) {
	tb := played(t, `<@Cam> !game tiered
		<@Cam> !new creature Rat count=3 hp=1
		<@Cam> !new item Claw for=Rat*
		<Ann> !fight
		<Ann> !join
		<@Cam> !add Rat*
		:dice 1 2 3 4
		<@Cam> !begin
		<@Cam> !damage Rat* 1
		<Ann> !search all
		<Ann> !pickup all`)
	need(t, tb.export(markdown), "puts Claw ×3 on the ground.", "picks up Claw ×3.")
}

func TestAHiddenFighter(t *testing.T) {
	tb := played(t, `<@Cam> !new npc Boss hp=987 hidden=yes
		<@Cam> !new npc Rat count=9
		<Ann> !fight
		<Ann> !join
		<@Cam> !add Boss Rat*
		<@Cam> !begin
		<@Cam> !set Boss hp=432
		<@Cam> !damage Boss 500
		<@Cam> !damage Rat1 5
		<@Cam> !end`)
	need(t, tb.export(markdown), "\n**Boss**'s hp: unhurt → bloodied. *(override by Cam)*\n", "- **Boss**: down\n")
	tb.eachStory(recap.Request{}, func(story string) { forbid(t, story, "!attack", "987", "432") })
	html := tb.export(recap.Request{Format: "html"})
	need(t, html, "Not drawn: Rat8 and Rat9.")
	needCount(t, html, ">down<", 1)
}

func TestAChronicleHasAParagraphForEachCombat(t *testing.T) {
	tb := played(t, `<@Cam> !game divine
		<@Cam> !new god Zeus rank=5 player=Ann
		<Bob> !new god Thor
		<Cy> !new god Gaia
		<Dee> !new god Ra
		<Ann> !craft Bolt combat=1
		<Bob> !craft Horn
		<Bob> !give Horn to Gaia
		<Cy> !spend 2 a mountain
		:wait 6d
		:wait 10h
		<Ann> !attack Thor # "Kneel."
		<Cy> !attack Ra
		:dice 1
		<Ann> !roll combat
		:wait 4h
		:dice 2 2
		<Dee> !roll combat
		:dice 6
		<Bob> !roll combat`)
	story := tb.export(recap.Request{Format: "markdown"})
	inOrder(t, story, "# The chronicle of", "After week 1:", "- **Zeus**: 17 ap, rank 5, holds Bolt\n", "- **Thor**: 17 ap, rank 1\n",
		"rank 1, holds Horn\n", "Made:", "**Zeus**: the artifact Bolt.", "**Gaia**: a mountain.", "## Week 2",
		"\n"+`**Zeus**: "Kneel." — **Zeus** attacks **Thor** (free). **Zeus** rolls 1 for the attackers. On Monday 11 January: Zeus 5 + Bolt 1`,
		"\n**Gaia** attacks **Ra** (free). On Monday 11 January: ", "So far this week:", "**Zeus**: rank 5, holds Bolt")
	forbid(t, story, "(!", "override")

	alone := tb.export(recap.Request{Format: "markdown", Fight: new(1)})
	needCount(t, alone, "## Week 2\n", 1)
	forbid(t, alone, "The week of", "Week 1", "Gaia")
}

func TestEveryValkyrieIsInTheCast(t *testing.T) {
	tb := played(t, `<@Cam> !game godwar
		<@Cam> !new god Thor
		<Ann> !new valkyrie Brynja supports=Thor
		<Bob> !new valkyrie Sigrun supports=Thor
		<Ann> !recruit Bjorn
		<Bob> !recruit Leif
		<@Cam> !set Bjorn combat=1
		<@Cam> !set Leif combat=9
		:wait 1d
		:dice 1
		<Ann> !skirmish Bjorn Leif
		<Bob> !support Thor`)
	inOrder(t, tb.export(markdown), "Cast: **Brynja** (Ann), **Sigrun** (Bob)\n", "- **Sigrun**: 1 xp, 0 acorns", "- **Brynja**: 0 xp", "the Einherjar Bjorn")
	need(t, tb.export(recap.Request{Format: "markdown", Since: "2027-01-05"}), "Cast: **Brynja** (Ann), **Sigrun** (Bob)\n")
}

// A fight that is left open cannot hold the rest of a long journal back in memory.
func TestAStoryTooLongToHoldLosesNothing(t *testing.T) {
	const rolls = 11_000
	tb := played(t, duelOpens+"<Ann> !attack with Bolt # \"mine\"\n<Cy> !fight Dee\n<Dee> !join\n"+strings.Repeat("<Cy> !roll 1d1\n", rolls)+
		"<Bob> !defend\n:dice 1 1\n<Ann> !roll")
	story := tb.export(markdown)
	inOrder(t, story, "## Fight 1: Volt against Bob\n", "## Fight 2: Cy against Dee\n", "## Fight 1: Volt against Bob, continued\n", "1+1 = 2")
	if mine, told := strings.Count(story, "mine"), strings.Count(story, "rolls 1d1"); mine != 1 || told != rolls {
		t.Errorf("the flavour is told %d times, and %d of %d rolls", mine, told, rolls)
	}
}

// The events of a journal in format 1 do not say which fight they are of.
func TestAnOldJournal(t *testing.T) {
	const path = "../../cmd/rollbot/testdata/formats/1.bolt"
	tb := table{transcript.OpenCopy(t, path, classic.Game(), tiered.Game(), divine.Game(), godwar.Game()), t}
	fight := func(number int) string {
		return tb.export(recap.Request{Format: "markdown", Fight: new(number), Filters: markdown.Filters})
	}
	need(t, fight(2), "## Week 1", "Zeus attacks Gaia (free). Zeus rolls 4 for the attackers.")
	need(t, fight(3), "Cast: **Ann**, with **Ann's Avatar**;", "Order: Wisp (3) → Ann (9) → Gravehound1 (18)", "| Ann | 100% (1 of 1) | 8 |")
	forbid(t, fight(3), "override", "Orc")
	needCount(t, fight(4), "override by Cam", 4) // The effect, the damage, the undo and the forced dice.
	forbid(t, fight(4), "**Ann** will attack")

	tb.play("<Cy> !fight Eve\n<Eve> !join\n<Bob> !dodge")
	inOrder(t, tb.export(markdown), "## Fight 4", "**Bob**'s dodge", "## Fight 5: Cy against Eve", "**Zeus**: rank 1, holds Bolt")
	forbid(t, fight(4), "Eve")
}

func TestACrowdIsToldOnceAndAnEarlyAnswerKeepsItsFlavour(t *testing.T) {
	tb := played(t, `<@Cam> !scene start
		<@Cam> !new npc Orc count=3 auto=attack
		<Ann> !fight
		<Ann> !join red
		<Bob> !join blue
		<Cy> !join blue
		<@Cam> !add Orc1, Orc2
		<@Cam> !kick Orc1, Orc2
		:dice 1 9 9
		<Ann> !begin
		<Ann> Ann spreads her arms. !wave everyone
		<Bob> !pass
		<Cy> !pass
		:dice 3 3
		<Ann> !roll
		<Cy> !dodge "Nope."
		:dice 6 6 6 6 1 2 3
		<Bob> !dodge`)
	story := strings.ReplaceAll(tb.export(recap.Request{Format: "markdown"}), "**", "")
	for _, want := range []string{"New (npc): Orc1–3.", "Orc1 and Orc2 join the fight.", "Ann *spreads her arms.* — Ann's Wave", `"Nope." — Cy's dodge`} {
		needCount(t, story, want, 1)
	}
}
