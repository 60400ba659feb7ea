package godwar_test

import (
	"testing"

	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/godwar"
)

func TestTheWindowOfAWar(t *testing.T) {
	p := transcript.OpenPage(t, godwar.Game(), "<@Cam> !new god Thor", "<@Cam> !new god Tyr", "<Ann> !new valkyrie Brynja")
	p.NeedOffered("Ann", nil, "Choose your god.", "support Thor | Support | Thor | no modifiers", "support Tyr | Support | Tyr | no modifiers",
		"You may recruit today.", "recruit | Recruit | Name")
	p.Play("<Ann> !support Thor", "<Ann> !recruit Bjorn", ":dice 1 2", "<@Cam> !war declare")
	const waits = "; The Allfather fights it then. Until the war ends, nobody changes god, recruits or trains."
	p.NeedShown("phase: at war", "Brynja: Einherjar: Bjorn; Recruits again from Tue 5 Jan 12:00 UTC",
		"The window for the battle: opens Wed 6 Jan 00:00 UTC, and closes Thu 7 Jan 12:00 UTC"+waits,
		"Riding for Thor: Brynja", "Riding for Tyr: nobody")

	p.Play(":wait 36h")
	p.NeedShown("phase: at war", "Brynja: Einherjar: Bjorn", "The window for the battle: open until Thu 7 Jan 12:00 UTC"+waits,
		"Riding for Thor: Brynja", "Riding for Tyr: nobody")
	p.NeedOffered("@Cam", nil, "Thor and Tyr are at war.", "war check | Fight the battle", "pause | Pause the clock",
		"end | End the war | with no result", "You have no Valkyrie.", "new valkyrie | Make a Valkyrie | Name")
}

func TestTheAllfatherIsOfferedGods(t *testing.T) {
	p := transcript.OpenPage(t, godwar.Game(), "<@Cam> !new valkyrie Rota", "<@Cam> !rule max_einherjar 0")
	p.NeedOffered("@Cam", nil, "This table has no gods yet.", "load aesir | Bring the Aesir")
	p.Play("<@Cam> !load aesir", "<@Cam> !war declare")
}
