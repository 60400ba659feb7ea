package referee_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"rollbot/internal/live"
	"rollbot/internal/play"
	"rollbot/internal/recap"
	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/classic"
)

// campaign is seeded random play of two duels, beside a CM who prepares in private.
type campaign struct {
	*testing.T
	table  *play.Table
	source *rand.Rand
}

// Everything secret has Zq in its name, or 777 in its numbers.
var (
	secret = regexp.MustCompile(`(?i)zq|777`)
	// Seeds, hashes and addresses may hold any digits.
	random = regexp.MustCompile(`[0-9a-f]{32,}|0x[0-9a-f]+`)
	choice = regexp.MustCompile(`\{([^}]*)\}`)

	preparations = []string{
		"new npc Zq{a|b|c} hp=777{1|2} hidden={yes|no}", "new power Zq{d|e} damage=7779", "new power Zqf damage=7779 for={Eve|Zqa}", "set {Zq*|all npc} hp-=1",
		"set Zqa about=Zqg", "copy Zqa as Zq{h|i}", "spawn Zqb 2", "delete Zq{a|c}", "list", "show Zqa", "save Zqb", "bring Zqb as Zqj", "new char Zqk player=Eve",
	}
	inTheRoom = []string{
		"<{Eve|Ann|@Cam}> !{list|list npc|status|show|show Eve|show Z|show Z*|get Z hp|library|add Z|recap|catchup|balance|help npc}",
		"<Eve> !{set Z* hp=1|copy Z as Mine|be Z|new power Zap|delete Zap|save Z}",
		"<@Cam> !{undo|redo|recover all|set all npc team=red|damage Z* 1|as Z* auto off|new power Sting|delete Z|rule sheets open}",
	}
	moves = "<{A|B}> !{attack|attack Blast|rest|roll|roll|roll|take|dodge|skip|lock|unlock|leave|fight B|fight B|join|join|recover|decline}"
)

func (c campaign) play(template string) (line string, result *play.Result) {
	line = choice.ReplaceAllStringFunc(template, func(match string) string {
		options := strings.Split(strings.Trim(match, "{}"), "|")
		return options[c.source.IntN(len(options))]
	})
	result, err := c.table.Do(line)
	if err := cmp.Or(err, c.table.Check()); err != nil {
		c.Fatalf("%s: %v", line, err)
	}
	for _, reply := range result.Replies {
		if reply.To != "Cam" && secret.MatchString(random.ReplaceAllString(reply.Text, "")) {
			c.Fatalf("%s: %s was told %s", line, reply.To, reply.Text)
		}
	}
	return line, result
}

// standing is all that can be seen of a duel, but for its tag.
func (c campaign) standing(players []string) (seen string) {
	for _, line := range []string{"!show " + players[0], "!show " + players[1], "!get " + players[0] + " initiative", "!get " + players[1] + " slot"} {
		_, result := c.play("<Checker> " + line)
		seen += result.Replies[0].Text
	}
	return seen
}

func TestRandomCampaignKeepsSecretsAndFightsApart(t *testing.T) {
	duels, undone := [][]string{{"Ann", "Bob"}, {"Cy", "Dee"}}, 0
	for seed := range uint64(12) {
		c := campaign{t, transcript.OpenSeeded(t, seed, classic.Game()), rand.New(rand.NewPCG(seed, 2))}
		for _, line := range []string{"<@Cam> !scene start", "<Eve> !new char Eve", "<Ann> !fight Bob", "<Cy> !fight Dee", "<Bob> !join", "<Dee> !join"} {
			c.play(line)
		}
		for range 100 {
			c.play("<@Cam to rollbot> " + preparations[c.source.IntN(len(preparations))])
			c.play(inTheRoom[c.source.IntN(len(inTheRoom))])
			side := c.source.IntN(2)
			before := c.standing(duels[1-side])
			own := strings.NewReplacer("{A|B}", "{"+strings.Join(duels[side], "|")+"}", "fight B", "fight "+duels[side][1])
			_, status := c.play("<" + duels[side][0] + "> !status")
			line, _ := c.play(strings.ReplaceAll(own.Replace(moves), "|join", "|dodge"))
			if tag := regexp.MustCompile(`^\[fight (\d+)`).FindStringSubmatch(status.Replies[0].Text); tag != nil && strings.Contains(status.Replies[0].Text, duels[side][0]) && c.source.IntN(4) == 0 {
				if _, result := c.play("<@Cam> !undo fight" + tag[1]); result.Status == play.OK {
					undone++
				}
			}
			if after := c.standing(duels[1-side]); after != before {
				t.Fatalf("seed %d: %s changed the other duel from\n%s\nto\n%s", seed, line, before, after)
			}
		}
		c.needNoSecretPublished()
	}
	if undone == 0 {
		t.Error("no fight was ever undone by itself")
	}
}

func (c campaign) needNoSecretPublished() {
	published := new(bytes.Buffer)
	err := c.table.Referee().View(1, c.table.Now(), func(table live.Snapshot) error {
		board, boardErr := table.Board()
		players, err := table.Shared(false)
		fmt.Fprintf(published, "%+v %+v", board.Panels, players.Panels)
		return cmp.Or(boardErr, err)
	})
	for _, format := range []string{"json", "html", "csv"} {
		_, exportErr := c.table.Referee().Library().Export(c.Context(), published, recap.Request{Room: "#table", Format: format}, nil)
		err = cmp.Or(err, exportErr)
	}
	text := random.ReplaceAllString(published.String(), "")
	if at := regexp.MustCompile(`(?i)zq|777[0-9]`).FindStringIndex(text); at != nil || err != nil {
		c.Fatalf("%v: %s", err, text[max(0, append(at, 0)[0]-200):append(at, 0)[0]+100])
	}
}
