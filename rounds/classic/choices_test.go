package classic_test

import (
	"testing"

	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/classic"
)

func TestADuelByTaps(t *testing.T) {
	p := transcript.OpenPage(t, classic.Game(), "<Cy> !status")
	p.NeedOffered("Ann", []string{"Bob"}, "Start a fight.",
		"spar | Spar | a practice fight", "fight Bob | Challenge | Bob", "fight | Open a fight | anyone may join")
	p.Play("<Ann> !fight Bob", "<Bob> !status")
	p.NeedOffered("Bob", []string{"Ann"}, "Ann challenges you.", "join | Accept", "decline | Decline",
		"Start a fight.", "spar | Spar | a practice fight", "fight another | Open another fight | anyone may join")

	p.Play(":dice 3 5", "<Bob> !join", "<Bob> !attack with Blast")
	p.NeedAsked("Ann", "Choose your move for round 1.",
		"attack Bob with Blast | Attack | Blast | Bob | cost 3 · slot 7 · 3d6 | 72%",
		"attack Bob with Wave | Attack | Wave | Bob | cost 4 · slot 9 · 2d6 | 92%",
		"attack Bob with Jab | Attack | Jab | Bob | cost 1 · slot 4 · 1d6 | 72%",
		"attack Bob with fists | Attack | fists | Bob | slot 3 · 2 damage | 72%",
		"first-strike Bob with Jab | First strike | Jab | Bob | cost 1 · 1d6 · 10 disrupts · no dodge or counter | 72%",
		"first-strike Bob with fists | First strike | fists | Bob | 2 damage · 10 disrupts · no dodge or counter | 72%",
		"defend | Defend | attacks on you need 4 more", "rest | Rest | +0 stamina · no dodge or counter")
	p.Play("<Ann> !attack with Jab")
	p.NeedAsked("Ann", "Roll for your Jab.", "roll | Roll | Jab | needs 6 | 72%",
		"first-strike Bob | First strike | Jab | Bob | cost 1 · 1d6 · 10 disrupts · no dodge or counter | 72%")

	p.Play(":dice 4 5", "<Ann> !roll")
	p.NeedAsked("Bob", "Ann's Jab has hit you.", "dodge | Dodge | beat 9 | 17%", "take | Take the hit | keeps your reaction")
	p.NeedShown("phase: playing the moves", "current: Ann", "Ann: Powers: Jab, Blast, Wave", "Bob: Powers: Jab, Blast, Wave")

	p.Play("<@Cam> !damage Bob 20")
	p.NeedOffered("Bob", []string{"Ann"}, "Bob is not at full strength.", "recover | Recover",
		"Start a fight.", "rematch | Rematch | against Ann · at full strength", "fight | Open a fight | anyone may join")
}

func TestAPlayersSecondFighterIsReachedByASwitch(t *testing.T) {
	p := transcript.OpenPage(t, classic.Game(), "<Ann> !new char Ace", `<Ann> !new char "Ace, Jr"`,
		"<Ann> !fight", "<@Cam> !add Ace", "<Ann> !join", "<Ann> !begin", "<Ann> !defend")
	p.NeedAsked("Ace", "Choose your move for round 1.")
	p.NeedOffered("Ann", nil, "Ace is awaited.", "be Ace | Play as | Ace", "Take Ace, Jr out of the fight.", "leave | Yield")
	p.Play("<Ann> !be Ace", `<Ann> !attack "Ace, Jr" with fists`)
}

func TestOnlyACMIsToldOfASecretSheet(t *testing.T) {
	p := transcript.OpenPage(t, classic.Game(), "<@Cam> !new npc Orc hidden=yes", "<@Cam> !new npc Lich secret=yes", "<Ann> !fight", "<Ann> !join", "<Ann> !lock")
	p.NeedShown("phase: gathering fighters", "cast: Orc [unhurt ]", "Ann: Powers: Jab, Blast, Wave")
	p.NeedOffered("Ann", nil, "Those on one team are one side.", "join | Join a new team | Team", "Take Ann out of the fight.", "leave | Leave")
	p.NeedOffered("@Cam", nil, "Bring others in.", "add Orc | Add | Orc", "add Lich | Add | Lich",
		"Start a fight.", "spar | Spar | a practice fight", "fight another | Open another fight | anyone may join",
		"Call the fight off, with no result.", "end | End the fight")
	p.Play("<@Cam> !add Lich")
}

func TestChoicesNameOneOfSeveralFights(t *testing.T) {
	p := transcript.OpenPage(t, classic.Game(), "<Cy> !fight", "<Ann> !fight Bob", ":dice 3 5", "<Bob> !join", "<Bob> !defend", "<Ann> !attack", ":dice 1 2", "<Ann> !roll")
	p.Play("<Ann> !rest", "<Bob> !attack", ":dice 1 2", "<Bob> !roll", "<Bob> !attack", "<Ann> !pass")
	p.NeedAsked("Bob", "Roll for your fists.", "roll | Roll | fists | needs 6 | 72%")
	p.Play(":dice 1 2", "<Bob> !roll")
	p.NeedAsked("Ann", "Bob's fists have missed you. A counter that rolls lower lets it hit.",
		"counter with fists fight2 | Counter | fists | beat 3 · 2 damage | 92%", "take fight2 | Let it go | keeps your reaction")
	p.Play("<Ann> !take fight2")
}
