package tiered_test

import (
	"slices"
	"testing"

	"rollbot/internal/testkit/transcript"
	"rollbot/rounds/tiered"
)

func TestTranscripts(t *testing.T) {
	transcript.Run(t, "testdata/*.play", tiered.Game())
}

func TestRandomPlay(t *testing.T) {
	moves := []string{
		"<@Cam> !as {awaited} attack {avatar} {|Sword|Sword|Spear}",
		"<@Cam> !as {awaited} {done|done|move 20|act leap vs 12|prepare Spear|prepare Shield}",
		"<{player}> !attack {avatar} {|Sword} {||by Wolf}",
		"<@Cam> !as {Kai|Orc1|Orc2} react {avatar}",
		"<{player}> !react {avatar}",
		"<@Cam> !as {awaited} {use Potion|use Potion on Wolf|prepare Spear at Orc1|prepare Spear at Wolf|wield Spear|attack Wolf}",
		"<{player}> !{wear|remove|attune|unattune|drop|pickup|pickup|prepare} {item}",
	}
	transcript.Random{
		Game: tiered.Game(),
		SetUp: []string{
			"<Ann> !new char Kai tier=2", "<Ann> !new avatar Wolf hp=12", "<Ann> !new item Spear damage=1d6 reaction=strike",
			"<Ann> !new avatar Crow hp=6", "<Ann> !new item Sword attack=1d4 actions=1 for=Crow",
			"<@Cam> !new creature Orc count=2 hp=9 hidden=yes vacant=yes", `<@Cam> !new item Shield ac=8 worn=yes reaction="guard 4" for=Orc*`,
			"<@Cam> !new item Spear reaction=strike extra=2 for=Orc*", "<@Cam> !new creature Deer tier=5 hp=4 vacant=yes", "<@Cam> !new item Sword",
			"<@Cam> !set Wolf.Spear stun=yes poison=1 rounds=3", "<@Cam> !new item Potion uses=3 heal=2 shield=1d4 for=Wolf",
			"<@Cam> !new item Potion uses=2 cure=yes regen=1 rounds=2 for=Orc*",
			"<Ann> !fight", "<Ann> !join", "<Bob> !join", "<Cy> !join red", "<@Cam> !add Orc*", "<Ann> !begin",
		},
		Words: map[string][]string{
			"player": {"Ann", "Ann", "Bob", "Cy"},
			"avatar": {"Wolf", "Crow", "Bob", "Cy", "Orc1", "Orc2", "Deer"},
			"item":   {"Sword", "Armour", "Spear", "Shield", "Tier 1"},
		},
		Lines: append(slices.Repeat(moves, 5),
			"<{player}> !{give 2 Gold to Bob|give Gold to Wolf|drop 3 Gold|pickup 1 Gold|pickup Gold|ground}", "<@Cam> !place {|1} {Orc1|Wolf}.{Gold|Potion}",
			"<@Cam> !new item Gold quantity=9 for={ground|Wolf|Orc1} yield={yes|no}",
			"<@Cam> !set {Wolf|Orc1}.{Spear|Potion} {pierce=yes|crit=5|drain=50%|recoil=1d6|chance=50%|reflect=100%|quantity=3|quantity-=1}",
			"<{player}> !give {item} to {avatar}", "<{player}> !{search|harvest} {Orc1|Orc2|all}", "<{player}> !pickup all {|by Wolf}",
			"<{player}> !invade {Orc1|Orc2|Deer|Wolf}", "<@Cam> !as {awaited} invade {Orc1|Orc2|Deer|Wolf}",
			"<{player}> !{fight|join|join red|leave|away|next|skip|status|loadout|auto attack|auto off}", "<@Cam> !{begin|loadout|pause|resume|skip}",
			"<@Cam> !end\n<@Cam> !set {avatar} hp=5\n<Ann> !fight\n<Ann> !join\n<Bob> !join\n<@Cam> !add {avatar}\n<@Cam> !begin",
			"<@Cam> !{add|add|kick} {avatar}", "<@Cam> !{damage|heal} {avatar} {3|2d6|30}",
			"<@Cam> !set {avatar} {hp=0|hp=9|hp=9|team=red|team=none|soul=none|soul=Kai|soul=Bob|tier=5|tier=1|player=Cy|auto=attack}",
			"<@Cam> !set {Wolf|Orc1}.Spear {reaction=none|reaction=[[1/(1d2-1)]]|attack=1/(1d2-1)|worn=yes}",
			"<@Cam> !delete {Cy|Crow|Orc2|Wolf.Spear|Orc1.Shield|Tier*}", "<@Cam> !new item Sword for={avatar}",
			"<@Cam> !mod {avatar} {hit|ac|initiative}={+4|-4}", "<@Cam> !effect {avatar} Dazed rounds={0|1|2} ac=-1",
			"<@Cam> !set {Wolf|Orc1|Orc2}.{Spear|Potion} {stun=2|stun=no|poison=1d4|type=fire|armor=2|regen=1|boost=-9|slot=body|attuned=yes|rounds=fight}",
			"<@Cam> !effect {avatar} Hex {stun=yes|poison=3|shield=4|weak=fire} {|rounds=1|rounds=0}",
			"<@Cam> !set {Kai|Bob|Orc1} {auto=tactics|target=random|target=spread}", "<@Cam> !recover {all|Bob}",
			"<@Cam> !{undo|undo 3|redo|force 20 1}", "<@Cam> !rule {skip_after 5m|skip_after off|tier_dice 1 2 3 4 1d100}",
			":wait {1m|4m|2h}", ":restart",
		),
		Stuck: "fight phase", Idle: []string{"none", "joining"}, Unstick: []string{"<@Cam> !skip", "<Dee> !next"},
	}.Play(t)
}

func BenchmarkBalanceFourAgainstSix(b *testing.B) {
	transcript.Benchmark(b, tiered.Game(), "<@Cam> !balance",
		"<Ann> !fight", "<Ann> !join", "<Bob> !join", "<Cy> !join", "<Dee> !join",
		"<@Cam> !new creature Goblin count=6 hp=14", "<@Cam> !new item Club damage=1d6 for=Goblin*",
		"<@Cam> !new item Hide ac=11 worn=yes for=Goblin*", "<@Cam> !add Goblin*")
}
