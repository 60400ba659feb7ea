package discord

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rollbot/internal/testkit/discordtest"
)

// playOut has two fight by buttons alone, from the message that first asks either for a move. It returns the one that tells the end.
func (b *bench) playOut(asking discordtest.Message, both ...*discordtest.User) discordtest.Message {
	b.t.Helper()
	where := "^#" + asking.Channel.Name
	for moves := 0; !strings.Contains(asking.Content, "wins"); moves++ {
		if moves == 400 {
			b.t.Fatalf("the duel does not end:\n%s", b.Story())
		}
		// Whoever is asked is named at the start of the last line.
		prompt := asking.Content[strings.LastIndex(asking.Content, "\n")+1:]
		player := both[max(0, slices.IndexFunc(both, func(u *discordtest.User) bool {
			return strings.HasPrefix(prompt, u.Mention()) || strings.HasPrefix(prompt, "**"+u.Nick)
		}))]
		pressed := asking
		if asking.Offers("Choose…") {
			player.Press(asking, "Choose…")
			pressed = b.Expect(where + ", to " + player.Nick + ": ")
		}
		player.Press(pressed, pressed.Labels()[moves%2*min(1, strings.Count(pressed.Content, "Choose a move"))])
		next := b.Expect(where + ": ")
		if next.Pinged != nil && !next.Offers("") {
			b.t.Fatalf("%s asks, and has no buttons", next)
		}
		b.AwaitBare(asking)
		b.AwaitBare(pressed)
		asking = next
	}
	return asking
}

func TestADuelInAThreadByButtonsAlone(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	thread := b.AddChannel("duel", discordtest.PublicThread, b.Arena)
	b.bob.Say(thread, "Anyone for a fight?")
	b.ann.Slash(thread, "play")
	b.ann.Press(b.Expect("^#duel, to Ann: "), "Challenge")
	challenge := b.Expect(`^#duel: \*\*Ann\*\* challenges \*\*Bob\*\*`)
	if !slices.Equal(challenge.Pinged, []string{b.bob.ID}) {
		t.Errorf("the challenge pings %v", challenge.Pinged)
	}
	for _, other := range []*discordtest.User{b.ann, b.cam} {
		other.Press(challenge, "Accept")
		b.Expect("^#duel, to " + other.Nick + ": .*Nothing was done")
	}
	b.bob.Press(challenge, "Accept")
	b.playOut(b.Expect("^#duel: .*Round 1"), b.ann, b.bob)
	b.bob.Press(challenge, "Decline")
	b.Expect("^#duel, to Bob: .*Nothing was done")
	b.needShown("^#arena", 0)
	b.ask(b.cam, "!ladder", `\{By rating\n1\\\. \*\*(Ann|Bob)\*\* 1016`)
}

func TestADuelOfSecretMovesByButtonsAlone(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.ask(b.cam, "!game fencing", "sets the game")
	b.bob.Press(b.ask(b.ann, "!fight "+b.bob.Mention()+" goal=1", "challenges"), "Accept")
	asking := b.Expect("Round 1")
	if !slices.Equal(asking.Labels(), []string{"Choose…"}) || len(asking.Pinged) == 0 {
		t.Errorf("%s has %q, and pings %v", asking, asking.Labels(), asking.Pinged)
	}
	b.ann.Press(asking, "Choose…")
	b.ann.Press(b.Expect("to Ann: .*Choose a move"), "Feint")
	chosen := b.Expect(`^#arena: \*\*Ann\*\* has chosen`)
	b.Expect("to Ann: .*will use Feint")
	b.cam.Press(chosen, "Choose…")
	if own := b.Expect("to Cam: "); own.Offers("Feint") || own.Offers("Change") {
		t.Errorf("the CM is offered %q", own.Labels())
	}
	b.ann.Slash(b.Arena, "use", "power=Lunge")
	b.Expect("to Ann: .*will use Lunge")
	b.needShown(`^(#arena:|#arena, to (Bob|Cam)|Bob|Cam).*(Feint|Lunge)`, 0)
	b.bob.Press(chosen, "Choose…")
	b.bob.Press(b.Expect("to Bob: .*Choose a move"), "Feint")
	b.Expect(`^#arena: .*uses \*\*Lunge\*\*.*uses \*\*Feint\*\*.*wins`)
}

func TestATournamentMatchByButtonsAlone(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	opened := b.ask(b.cam, "!tourney open", "tournament")
	for _, u := range []*discordtest.User{b.ann, b.bob} {
		u.Press(opened, "What can I do?")
		u.Press(b.Expect("to "+u.Nick), "Enter")
		opened = b.Expect("^#arena: .*" + u.Nick)
	}
	called := b.ask(b.cam, "!tourney start", "Ann.*Bob|Bob.*Ann")
	if len(called.Pinged) != 2 {
		t.Errorf("%s pings %v", called, called.Pinged)
	}
	b.ann.Press(called, "Choose…")
	b.ann.Press(b.Expect("to Ann"), "Fight")
	b.bob.Press(b.Expect("challenges"), "Accept")
	if end := b.playOut(b.Expect("Round 1"), b.ann, b.bob); !strings.Contains(end.Content, "champion") {
		t.Errorf("the match ends with %s", end)
	}
}

func TestManyTargetsAndAnAmount(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for _, line := range []string{"!game tracker", "!new npc Rat count=40 auto=off team=rats", "!fight", "!add Rat*"} {
		b.ask(b.cam, line, "^#arena: ")
	}
	b.ask(b.ann, "!join", "joins")
	asking := b.ask(b.cam, "!begin", "Round 1")
	for !strings.Contains(asking.Content, b.ann.Mention()) {
		asking = b.ask(b.cam, "!skip", "^#arena: ")
	}
	b.ann.Press(asking, "Hurt…")
	b.ann.Fill(b.ann.Press(b.Expect("to Ann: Hurt: choose whom"), "Hurt: Rat26 to Rat40Rat33"), "7")
	b.Expect(`^#arena: \*\*Ann\*\* uses \*\*Hurt\*\* on \*\*Rat33\*\*.*20 → 13`)
}

func TestGivingUpTakesTwoPresses(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.ask(b.ann, "!fight "+b.bob.Mention(), "challenges")
	b.bob.Press(b.ask(b.bob, "!join", "Round 1"), "Choose…")
	b.bob.Press(b.Expect("to Bob"), "Yield…")
	confirm := b.Expect(`to Bob: Yield\?`)
	b.needShown("wins", 0)
	b.bob.Press(confirm, "Yield")
	b.Expect("Ann wins")
}

func TestSlashCommands(t *testing.T) {
	t.Parallel()
	b := newBench(t, func(b *bench) { b.options.WebURL = "https://example.net" })
	rolled := b.ann.Slash(b.Arena, "roll", "dice=1d1+2")
	b.Expect(`^#arena: \*\*Ann\*\* rolls 1d1\+2: .*3`)
	b.AwaitSettled(rolled)
	b.ann.Slash(b.Arena, "roll", "dice=1d")
	b.Expect("^#arena, to Ann: ")
	b.ann.Slash(b.Arena, "seat")
	b.Expect("^#arena, to Ann: .*<https://example.net/")
	b.needShown("^#arena: ", 1)

	b.ann.Slash(b.Arena, "new", "name=Old Tom", "kind=char", "fields=hp=20")
	b.Expect(`^#arena: Ann makes Old Tom \(char\)`)
	b.ann.Slash(b.Arena, "rollbot", "line=!new power Fire Bolt damage=1d6")
	b.Expect("^#arena: Ann makes Fire Bolt")
	b.ann.Slash(b.Arena, "fight", "nick=<@!"+b.bob.ID+">")
	b.Expect(`challenges \*\*Bob`)
	b.bob.Slash(b.Arena, "join")
	b.Expect("Round 1")
	b.cam.Slash(b.Arena, "rollbot", "line=new npc Dragon secret=yes")
	b.Expect("^#arena, to Cam: .*Dragon")
	for _, test := range []struct {
		by              *discordtest.User
		command, option string
		want            []string
	}{
		{b.ann, "attack", "power=fir", []string{`"Fire Bolt"`}},
		{b.ann, "attack", "target=b", []string{`"Bob"`}},
		{b.ann, "rollbot", "line=!defe", []string{"defend"}},
		{b.ann, "show", "name=drag", nil},
		{b.cam, "show", "name=drag", []string{`"Dragon"`}},
		{b.ann, "new", "kind=po", []string{"power"}},
	} {
		if got := test.by.Complete(b.Arena, test.command, test.option); !slices.Equal(got, test.want) {
			t.Errorf("/%s %s suggests %q to %s, want %q", test.command, test.option, got, test.by.Nick, test.want)
		}
	}
	b.ann.Slash(b.Arena, "attack", "move=true", `power="Fire Bolt"`, `target="Bob"`)
	b.Expect(`^#arena: \[Ann\] \*\*Old Tom\*\* will .*attack \*\*Bob\*\* with Fire Bolt`)
	b.needShown("^#arena: .*Dragon", 0)
}

func TestCardsAndRecaps(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.ask(b.cam, "!rule skip_after 10m", "skip")
	b.ask(b.ann, "!fight "+b.bob.Mention(), "challenges")
	b.ask(b.bob, "!join", "Round 1")
	b.ask(b.cam, "!set Bob hp=5", "hp 20 → 5")
	if status := b.ask(b.cam, "!status", `\{.*\*\*Bob\*\* ▰▰▰▱▱▱▱▱▱▱ 5/20 hp.*<t:\d+:R>`); status.Pinged != nil || !status.Offers("Choose…") {
		t.Errorf("%s pings %v, and has %q", status, status.Pinged, status.Labels())
	}
	b.ask(b.ann, "!show "+b.bob.Mention(), `\{\*\*Bob\*\* \(char\)\n▰▰▰▱▱▱▱▱▱▱ hp 5/20\n`)
	recap := b.ask(b.ann, "!recap", "Fight 1, Ann against Bob")
	if recap.FileName != "fight-1-arena.html" || !strings.Contains(recap.File, "<title>") {
		t.Errorf("the recap comes with %q: %.80s", recap.FileName, recap.File)
	}

	b.Deny(b.Arena, discordtest.BotRole, discordtest.Embed|discordtest.Attach)
	b.ask(b.ann, "!show Bob", `^#arena: \*\*Bob\*\* \(char\)\n▰`)
	b.ask(b.ann, "!recap", "lack Attach Files")
	if refused := b.Answered(403); refused > 0 {
		t.Errorf("%d requests were forbidden", refused)
	}
}

func TestWhatPeopleTypeStaysText(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	sly := b.AddUser("# **x** <@" + b.cam.ID + "> \x11@everyone")
	said := b.ask(sly, "!roll 1d1 # ||no|| [a](https://example.net) `x` @here "+b.bob.Mention()+" <@&"+discordtest.Moderators+">", "rolls")
	for _, live := range []string{"||", "](", "https://", " `x", "@here", "@everyone", "**x**", "<@&", "<@" + b.cam.ID, "\x11"} {
		if strings.Contains(said.Content, live) {
			t.Errorf("%q holds %q", said.Content, live)
		}
	}
	if said.Pinged != nil {
		t.Errorf("%s pings %v", said, said.Pinged)
	}
	b.ask(b.ann, `!roll 2d1\*3`, `= 6`)
}

func TestALongReplyIsSplitWithItsButtonsLast(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for i := range 30 {
		b.ask(b.cam, fmt.Sprintf(`!new npc "Wyrm%d__%s__" hp=99`, i, strings.Repeat("🐉", 16)), "makes")
	}
	for _, line := range []string{"!fight", "!add Wyrm*", "!join"} {
		b.ask(b.cam, line, "^#arena: .*(Anyone|begin)")
	}
	first := b.ask(b.cam, "!begin", "Round 1")
	if last := b.Expect("^#arena: .*`!attack`"); first.Offers("") || !last.Offers("") || first.ID == last.ID {
		t.Errorf("the parts are %s %q, and %s %q", first, first.Labels(), last, last.Labels())
	}
}
