package classic_test

import (
	"regexp"
	"strconv"
	"testing"

	"rollbot/internal/play"
	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/classic"
)

var firstChance = regexp.MustCompile(`Chance to win: \S+ ([\d.]+)%`)

// Each hero of the pack fights its twin a thousand times. A sheet of plain
// attacks leaves little to choose, so the mark is for the five together.
func TestTacticsBeatPlainAttacks(t *testing.T) {
	heroes, total := []string{"Bastion", "Volt", "Cinder", "Nettle", "Lumen"}, 0.0
	table := transcript.OpenSeeded(t, 1, classic.Game())
	say := func(line string) string {
		result, err := table.Do("<@Cam> " + line)
		if err != nil || result.Status != play.OK {
			t.Fatalf("%s: %v %v", line, result, err)
		}
		return result.Replies[0].Text
	}
	say("!load foundry")
	for _, hero := range heroes {
		say("!set " + hero + " name=Wise" + hero + " auto=tactics")
	}
	for _, npc := range []string{"Drone*", "Crucible", "Slag"} {
		say("!delete " + npc)
	}
	say("!load foundry")
	for _, hero := range heroes {
		say("!set " + hero + " auto=attack")
		percent, _ := strconv.ParseFloat(firstChance.FindStringSubmatch(say("!balance Wise" + hero + " " + hero))[1], 64)
		t.Logf("%s: %.0f%%", hero, percent)
		total += percent
	}
	if mean := total / float64(len(heroes)); mean < 60 {
		t.Errorf("tactics win %.0f%% of the duels", mean)
	}
}
