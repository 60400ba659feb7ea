package tiered_test

import (
	"testing"

	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/tiered"
)

func TestATurnAndItsSpoils(t *testing.T) {
	p := transcript.OpenPage(t, tiered.Game(), "<@Cam> !new creature Deer vacant=yes", "<Ann> !fight Bob",
		`<@Cam> !new item "Old Axe" damage=1d12 for=Ann`, "<@Cam> !new item Ring extra=1 attuned=yes for=Ann", ":dice 1 20", "<Bob> !join")
	p.NeedAsked("Ann", "Your turn: 2 actions left.",
		`attack "Bob's Avatar" with "Old Axe" | Attack | Old Axe | Bob's Avatar | 1d4+1d12+1 | 52%`,
		`attack "Bob's Avatar" with Sword | Attack | Sword | Bob's Avatar | 1d4+4+1 | 62%`,
		"move | Move | free · up to 30 | Distance", "wield Sword | Wield | Sword", `wield "Old Axe" | Wield | Old Axe`,
		"remove Armour | Take off | Armour", "done | End turn")

	p.Play("<@Cam> !set Bob's Avatar hp=1", ":dice 20 4", `<Ann> !attack "Bob's Avatar" with Sword`)
	p.NeedShown("phase: ", "cast: Ann's Avatar [20/20 hp]", "cast: Bob []", "cast: Deer [20/20 hp]",
		"Ann's Avatar: Worn: Armour; Attuned: Ring; Carried: Sword, Old Axe",
		"On the ground: Sword; Armour; Tier 1 soul crystal", "Vacant bodies: Deer (20/20 hp, AC 0)")
	p.NeedOffered("Bob", nil, "Bob needs a body.", "invade Deer | Possess | Deer",
		`new avatar "Bob's Avatar2" for=Bob | Make a new avatar | with no gear`, "Start a fight.", "fight | Open a fight | anyone may join")
	p.Play(`<Bob> !new avatar "Bob's Avatar2" for=Bob`)
	p.NeedOffered("Bob", []string{"Ann"}, "There are spoils.", "pickup all | Take everything", "pickup Sword | Take | Sword", "pickup Armour | Take | Armour",
		`pickup "Tier 1 soul crystal" | Take | Tier 1 soul crystal`, "Start a fight.", "fight Ann | Challenge | Ann", "fight | Open a fight | anyone may join")
}
