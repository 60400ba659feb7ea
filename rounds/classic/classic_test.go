package classic_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"rollbot/internal/play"
	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/classic"
)

func TestTranscripts(t *testing.T) {
	transcript.Run(t, "testdata/*.play", classic.Game())
}

func TestRandomPlay(t *testing.T) {
	moves := []string{
		"<{awaited}> !attack {fighter} {power} {|move}",
		"<{awaited}> !attack {fighter} Blast",
		"<{awaited}> !roll",
		"<{awaited}> !roll",
		"<{awaited}> !{dodge|take|counter|counter Jab}",
		"<{awaited}> !{defend|rest|pass|hold|use Mend|use Mend on Bob}",
		"<{player}> !first-strike {fighter} {|Jab|Blink}",
		"<{Ann|Bob}> !{hold|release Cy}",
		"<@Cam> !as {awaited} {roll|take|attack Ann|attack all Wave}",
	}
	transcript.Random{
		Game: classic.Game(),
		SetUp: []string{
			"<Ann> !fight", "<Ann> !join", "<Bob> !join", "<Cy> !join red",
			"<@Cam> !new npc Orc count=2 hp=8 hidden=yes",
			"<@Cam> !new power Blink speed=instant cost=1 for=Ann", "<@Cam> !new power Blink speed=instant for=Bob",
			"<@Cam> !new power Mend heal=1d6 speed=2 for=Cy", "<@Cam> !new power Blast speed=5 cost=2 for=Orc*",
			"<Ann> !begin",
		},
		Words: map[string][]string{
			"player":  {"Ann", "Bob", "Cy", "Dee"},
			"fighter": {"Ann", "Bob", "Cy", "Ann", "Bob", "Dee", "Orc1", "Orc2"},
			"power":   {"", "Jab", "Blast", "Wave", "Blink"},
		},
		Lines: append(slices.Repeat(moves, 5),
			"<{player}> !{fight|fight Bob|spar|rematch}", "<{player}> !join {|red}", "<{player}> !join", "<@Cam> !begin",
			"<Ann> !hold Blink\n<@Cam> !skip\n<Ann> !release {fighter}",
			"<@Cam> !end\n<Ann> !recover\n<Bob> !recover\n<Ann> !fight\n<Ann> !join\n<Bob> !join\n<{player}> !join\n<Ann> !begin",
			"<{player}> !{leave|recover|recover|away|next|skip|status|end}",
			"<{player}> !auto {roll|dodge|counter|attack|off|off}",
			"<@Cam> !add {Orc*|Ann|Bob}", "<@Cam> !{kick|skip|skip} {fighter}", "<@Cam> !as Orc* auto {attack|attack off}",
			"<@Cam> !{damage|heal|heal} {fighter} {3|2d6|30}",
			"<@Cam> !set {fighter} {hp=0|hp=9|stamina=0|team=red|team=none|player=Dee|maxhp=5}",
			"<@Cam> !set {fighter}.{Jab|Blast|Blink} {speed=0|speed=9|speed=instant|cost=9|accuracy=area|damage=1/(1d2-1)}",
			"<@Cam> !delete {Dee|Orc2|Ann.Blink|Bob.Blast|Cy.Jab}",
			"<@Cam> !mod {fighter} {hit|dodge|counter|initiative}={+4|-4}",
			"<@Cam> !effect {fighter} Dazed rounds={0|1|2} hit=-1",
			"<@Cam> !{undo|undo 3|redo|pause|resume|force 6 6 9}",
			"<@Cam> !rule {stamina_cap health|stamina_cap none|defend_dodges off|skip_after 5m|skip_after off}",
			":wait {1m|4m|2h}", ":restart",
		),
		Stuck: "fight phase", Idle: []string{"none", "joining"}, Unstick: []string{"<@Cam> !skip", "<Eve> !next"},
	}.Play(t)
}

// The powers are made up anew as play goes on, from every term.
func TestRandomPlayWithTerms(t *testing.T) {
	moves := []string{
		"<{awaited}> !{attack|attack|use|use|first-strike} {power} {fighter}",
		"<{awaited}> !{use|hold|use all|attack all} {power}",
		"<{awaited}> !roll", "<{awaited}> !roll", "<{awaited}> !{take|take|dodge|counter One|counter Two}",
		"<{player}> !release {|fighter}", "<@Cam> !{skip|skip|next}",
		"<@Cam> !set {fighter}.{power} {term} {term}", "<@Cam> !set {fighter}.{power} {newer} {newer}",
	}
	setUp := []string{"<@Cam> !new npc Wolf hp=9", "<@Cam> !new npc Imp hp=9", "<@Cam> !new npc Orc hp=90 hidden=yes auto=tactics",
		"<@Cam> !condition Hex burn=1 silence=yes rounds=3", "<@Cam> !condition Mark"}
	for _, name := range []string{"Ann", "Bob", "Cy"} {
		setUp = append(setUp, "<"+name+"> !new char "+name+" hp=70 stamina=30")
	}
	for _, name := range []string{"Ann", "Bob", "Cy", "Orc", "Wolf"} {
		setUp = append(setUp,
			"<@Cam> !new power One speed=1 accuracy=auto stun=yes poison=1d4 rounds=3 for="+name,
			"<@Cam> !new power Two speed=instant accuracy=area shield=1d6 initiative=-2 for="+name,
			"<@Cam> !new power Three speed=6 accuracy=area damage=3 delay=3 summon=Wolf for="+name)
	}
	transcript.Random{
		Game:  classic.Game(),
		SetUp: append(setUp, "<@Cam> !set Wolf player=Ann", "<@Cam> !set Bob team=red", "<@Cam> !fight", "<@Cam> !add Ann Bob Cy Orc", "<@Cam> !begin"),
		Words: map[string][]string{
			"player": {"Ann", "Bob", "Cy"}, "fighter": {"Ann", "Bob", "Cy", "Orc", "Wolf"}, "|fighter": {"", "", "Ann", "Bob"},
			"power": {"One", "Two", "Three"},
			"term": {
				"{hit|dodge|counter|initiative|boost|armor}={0|2|-3}", "{resist|weak|immune|type}={fire|none}", "{regen|poison|shield|heal}={none|2|1d6|1/(1d2-1)}",
				"stun={no|yes|2|5}", "sap={none|3|-1d4}", "delay={0|1|9}", "{cure|self|self|ruling}={yes|no|no}", "summon={none|Wolf|Imp}", "rounds={1|2|fight}",
				"uses={none|1|2}", "cooldown={0|1}", "below={none|none|50%}", "speed={0|2|7|instant}", "damage={none|0|4|30}", "accuracy={auto|area}",
			},
			"newer": {
				"{pierce|dispel|taunt|silence|self}={yes|no}", "spent={no|no|no|yes}", "hits={0|3}", "crit={0|7}", "charge={0|0|1|2}", "save={0|8}",
				"{drain|chance|reflect|finish}={none|50%|100%}", "recoil={none|1d4|99}", "revive={none|5|50%}", "upkeep={none|0|4}",
				"requires={none|none|One|Mark}", "applies={none|Hex|Mark}", "immune={all|none}",
			},
		},
		Lines: append(slices.Repeat(moves, 5),
			"<@Cam> !set {fighter} {initiative=3|slot=5|slot+=9|hp=0|hp=60|regen=1d4|armor=2|weak=fire|team=none|target=random|target=spread}",
			"<@Cam> !effect {fighter} {Hex|One} {stun=yes|poison=9|shield=1d4|regen=1|rounds=0} {|rounds=2}",
			"<@Cam> !as {fighter} {pass|leave|auto tactics|auto attack|auto off}", "<@Cam> !{add|kick} {fighter}", "<@Cam> !delete {Imp|Cy.One|Bob.Two}",
			"<@Cam> !end\n<@Cam> !recover all\n<@Cam> !fight\n<@Cam> !add Ann Bob Cy Orc\n<@Cam> !begin",
			"<{player}> !{next|status|away}", "<@Cam> !set {Ann|Bob|Cy}.Two upkeep=0 dodge=1", "<{player}> !drop Two", "<@Cam> !condition Mark {off|armor=1}",
			"<@Cam> !end\n<Ann> !new power Potion heal=3 spent=yes uses=2 for=Ann\n<Ann> !use Potion\n<Ann> !give Potion to Bob\n"+
				"<@Cam> !recover all\n<@Cam> !fight\n<@Cam> !add Ann Bob Cy Orc\n<@Cam> !begin", "<@Cam> !{undo|undo 3|redo}", ":wait 4m", ":restart",
		),
		Stuck: "fight phase", Idle: []string{"none", "joining"}, Unstick: []string{"<@Cam> !skip", "<@Cam> !next"},
	}.Play(t)
}

func TestFiveAgainstSevenIsShortAndRings(t *testing.T) {
	log, err := os.ReadFile("testdata/crowd.log")
	if err != nil {
		t.Fatal(err)
	}
	table := transcript.Open(t, classic.Game())
	nicks := map[string]string{"Volt": "Ann", "Bastion": "Bob", "Cinder": "Cyra", "Nettle": "Dee", "Lumen": "Eli"}
	do := func(line string) *play.Result {
		result, err := table.Do(line)
		if err != nil || result != nil && result.Status != play.OK {
			t.Fatalf("%s: %v %v", line, result, err)
		}
		return result
	}
	var letters, lettersBefore, lines, commands int
	for line := range strings.Lines(string(log)) {
		line = strings.TrimSpace(line)
		begun := commands > 0 || line == "<Ann> !begin"
		if said, ok := strings.CutPrefix(line, "<rollbot> "); ok {
			if begun {
				lettersBefore += utf8.RuneCountInString(said)
			}
			continue
		}
		result := do(line)
		if result == nil || !begun {
			continue
		}
		commands, lines = commands+1, lines+len(result.Replies)
		for _, reply := range result.Replies {
			letters += utf8.RuneCountInString(reply.Text)
			if strings.Index(reply.Text, "Round ") > 0 {
				t.Errorf("a round starts in mid-line: %s", reply.Text)
			}
		}
		_, waiting, _ := strings.Cut(do("<@Cam> !get fight waiting").Replies[0].Text, " = ")
		if up, last := nicks[waiting], result.Replies[len(result.Replies)-1].Text; up != "" && !strings.HasPrefix(line, "<"+up) && !strings.HasPrefix(last, up) {
			t.Errorf("%s is up, but the line is %q", up, last)
		}
	}
	t.Logf("%d characters a round, against %d; %.2f lines a command", letters/3, lettersBefore/3, float64(lines)/float64(commands))
	if 10*letters > 7*lettersBefore || 2*lines > 3*commands {
		t.Error("want 30% fewer characters than the yardstick, and at most 1.5 lines a command")
	}
}

func BenchmarkBalanceFourAgainstSix(b *testing.B) {
	transcript.Benchmark(b, classic.Game(), "<@Cam> !balance",
		"<Ann> !fight", "<Ann> !join", "<Bob> !join", "<Cy> !join", "<Dee> !join",
		"<@Cam> !new npc Goblin count=6 hp=14", "<@Cam> !new power Bite speed=2 cost=1 damage=1d6 for=Goblin*", "<@Cam> !add Goblin*")
}
