package classic

import "rollbot/rounds"

var glossary = []rounds.Definition{{
	Words: []string{"character", "characters", "powers"},
	Meaning: "Joining a fight gives you one. For your own, type !new char NAME, and then a line for each power, as in !new power Fire Bolt damage=2d6 speed=2 cost=2. " +
		"A lower speed goes sooner, and the cost is in stamina; both are 0 unless you give them. For other kinds, give heal=1d6, shield=2d6, poison=2 or stun=yes in place of damage. !powers lists yours.",
}, {
	Words:   []string{"stamina", "cap"},
	Meaning: "What powers are paid with, as they are rolled; fists are free. Wounds lower its cap, the most that you can hold, and !rest wins back 2.",
}, {
	Words:   []string{"slot", "slots"},
	Meaning: "Your place in the round: your initiative plus your power's speed, and 2 more if you move. The lowest goes first.",
}, {
	Words:   []string{"speed"},
	Meaning: "What a power adds to your slot, so a lower speed is faster. An instant power goes before all others.",
}, {
	Words:   []string{"initiative"},
	Meaning: "A d10 that I roll for everyone as each round starts. With your power's speed it makes your slot, so lower is better. !order shows them.",
}, {
	Words:   []string{"round", "rounds", "declare", "combat"},
	Meaning: "In each round all declare at once: !attack, !defend or !rest. Then each attacker must !roll in turn, and the target may !dodge a hit or !counter a miss.",
}, {
	Words:   []string{"reaction", "reactions"},
	Meaning: "A !dodge or a !counter. You have one in a round, and !take saves it for later.",
}, {
	Words:   []string{"move", "moving"},
	Meaning: "There is no map. To move as you attack, which adds 2 to your slot, type !attack NAME move; to do nothing else, !pass.",
}, {
	Words:   []string{"passive", "always", "permanent"},
	Meaning: "What is always on belongs on the character, and not on a power, as in !set NAME regen=1 or armor=2. !help char lists those terms.",
}, {
	Words:   []string{"area", "aoe", "target", "targets"},
	Meaning: "A power with accuracy=area takes several targets, or all, as in !attack all with Wave.",
}, {
	Words:   []string{"instant"},
	Meaning: "A power with speed=instant goes before all others, and you can !hold it until you need it.",
}, {
	Words:   []string{"duration", "turns", "lasts", "tick", "ticks"},
	Meaning: "A power's effect lasts for its rounds, as in rounds=3 or rounds=fight. Poison and regen tick as each round ends.",
}, {
	Words:   []string{"fists"},
	Meaning: "The power that everyone has: speed 0, no cost, and little damage. An !attack that names no power is made with them.",
}, {
	Words:   []string{"down"},
	Meaning: "At 0 hp, and so out of the fight. Afterwards, !recover or !rematch restores you.",
}}
