package godwar

import "rollbot/rounds"

var glossary = []rounds.Definition{{
	Words:   []string{"acorn", "acorns"},
	Meaning: "What a Valkyrie wins when her god wins a war. She may !spend or !lend them, and !ledger shows hers.",
}, {
	Words:   []string{"rating"},
	Meaning: "A god's strength in a war: the Challenged statistic with its modifier, added up over all its supporters' Einherjar. The higher wins.",
}, {
	Words:   []string{"allfather"},
	Meaning: "The CM, who brings the gods and sets two of them at war.",
}}
