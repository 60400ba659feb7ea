package referee_test

import (
	"strings"
	"testing"

	"rollbot/internal/play"
	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/classic"
	"rollbot/rounds/tiered"
)

// smallTalk names moves, powers and commands without making any.
const smallTalk = `hey all
yes
no
attack him with my Blast
I dodge and roll away
blast Bob
just type !attack Bob
you can !dodge or !take, I think
is it !roll now?
Wait. !roll is what you type when it asks
Welcome! !join is the command, later
Try e.g. !defend
Hm. !attack Bob would be my pick
So... !rest?
((brb. !away was it?))
He said "go. !leave" and went
Done. !status
Look. !undo
Oh no. !set Bob hp=1
that cost 2d6! ouch
Ann: use Jab
rollbots are neat
rollbot is slow today
!!!
!?
!
!1
!...
/ shrug
// some comment, as in C
http://example.org/attack?with=Blast
:) *laughs* (really)
[Blast] @Bob w/ gusto
.roll 2d6
~attack Bob
@weather Oslo
¡attack Bob!
攻撃! ボブ`

// otherBots are commands that are not ours, though some are near.
const otherBots = `weather Oslo, seen Bob, tell Cy hello, quote add so be it, np, 8ball will I win, google dodge, wiki Blast, uptime, ping, karma Ann++,
topic, op, voice Eve, ban Eve, rock, look, list2d, late, border, burn, tun, sate, copyright, cloner, tablet, kin, spawned, why, hop, stat5,
trivia, hint, slap Bob, hug Ann, beer, tea, imdb Hit, yt punch, translate guard, remind 5m tea, wield axe, acorns, drink, order pizza, last Eve,
who is Eve, turn off the lights, init 6`

func TestTalkAndOtherBotsCommandsGetSilenceAndMoveNothing(t *testing.T) {
	table := transcript.OpenSeeded(t, 1, classic.Game(), tiered.Game())
	do := func(line string) *play.Result {
		result, err := table.Do(line)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	for _, line := range []string{"<Ann> !fight Bob", "<Bob> !join", "<Ann> !attack with Jab", "<Dee> !create Shade"} {
		do(line)
	}
	state := func() string { return do("<@Cam> !status").Replies[0].Text + do("<@Cam> !list").Replies[0].Text }
	before := state()

	var log []string
	for _, nick := range []string{"Ann", "Bob", "Dee", "Stranger", "@Cam"} {
		for talk := range strings.SplitSeq(smallTalk, "\n") {
			log = append(log, "<"+nick+"> "+talk, "* "+strings.TrimPrefix(nick, "@")+" "+talk)
		}
		for command := range strings.SplitSeq(strings.ReplaceAll(otherBots, "\n", " "), ", ") {
			log = append(log, "<"+nick+"> !"+command)
		}
	}
	for _, nick := range []string{"Dee", "Stranger"} {
		for _, verb := range []string{"yes", "no", "punch Bob", "guard", "cast Blast", "blast Bob", "jab", "wait"} {
			log = append(log, "<"+nick+"> !"+verb)
		}
	}
	log = append(log, "<Stranger> !stats 2026", "<Stranger> !me too", "<Stranger> !hp laserjet")
	var answered []string
	for _, line := range log {
		if result := do(line); result.Replies != nil {
			answered = append(answered, line)
		}
	}
	// Bob is awaited, and is told his choices once.
	if len(answered) != 1 || answered[0] != "<Bob> !weather Oslo" {
		t.Errorf("of %d lines, these were answered: %q", len(log), answered)
	}
	if after := state(); after != before {
		t.Errorf("the table went from %s to %s", before, after)
	}
}
