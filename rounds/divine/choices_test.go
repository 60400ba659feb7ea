package divine_test

import (
	"testing"

	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/divine"
)

func TestWhoMayRoll(t *testing.T) {
	p := transcript.OpenPage(t, divine.Game(), "<Ann> !status")
	p.NeedOffered("Ann", nil, "You have no god.", "new god | Make a god | Name")
	p.Play("<Ann> !new god Odin", "<Bob> !new god Loki", "<Ann> !craft Spear +1", `<Ann> !lend to "Loki" 2`, "<Ann> !attack Loki")
	p.NeedShown("phase: in combat", "Odin: Artifacts: Spear +1",
		"Odin against Loki: Odin may roll for the attack; Loki may roll for the defence, which ends the combat")
	p.NeedOffered("Ann", nil, "You may roll for the attack on Loki.", "roll combat | Roll | for the attackers | 58.3%")

	p.Play(":dice 2", "<Ann> !roll combat")
	p.NeedOffered("Ann", nil)
	p.NeedAsked("Loki", "Odin has attacked you.", "roll combat | Roll | ends the combat | 50%")
	p.NeedShown("phase: in combat", "Odin: Artifacts: Spear +1",
		"Odin against Loki: The attackers have rolled 2; Loki may roll for the defence, which ends the combat")
}
