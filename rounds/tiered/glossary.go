package tiered

import "rollbot/rounds"

var glossary = []rounds.Definition{{
	Words:   []string{"character", "characters"},
	Meaning: "Joining a fight gives you one. For your own, type !new char NAME, then !new avatar NAME for its body, and then a line for each item, as in !new item Axe attack=2 damage=4.",
}, {
	Words:   []string{"initiative"},
	Meaning: "A d20 that I roll for everyone once in a fight. The lowest goes first in every round, and !order shows the order.",
}, {
	Words:   []string{"action", "actions"},
	Meaning: "A turn has one more than your tier. The second attack of a turn deals half damage, the third a third, and so on. !done ends the turn.",
}, {
	Words:   []string{"ac"},
	Meaning: "What an attack must beat. It comes from what an avatar wears; !loadout shows it.",
}, {
	Words:   []string{"tier"},
	Meaning: "A character's strength. It gives the dice that are added to attacks and damage, and the actions in a turn.",
}, {
	Words:   []string{"round", "rounds", "combat"},
	Meaning: "Everyone takes a turn, in the order of initiative. On yours, !attack or !act until your actions are spent, !move if you like, and then type !done.",
}}
