package divine

import "rollbot/rounds"

var glossary = []rounds.Definition{{
	Words:   []string{"ap", "action points"},
	Meaning: "Action points, with which a god pays to attack, aid, craft and summon. Its income comes at each rollover. !ledger shows yours.",
}, {
	Words:   []string{"week", "weeks"},
	Meaning: "Each ends with a rollover, which pays the gods their AP, refunds pledges, lifts bars, and starts the count of combats again.",
}, {
	Words:   []string{"combat", "combats"},
	Meaning: "!attack NAME opens one, and anyone may !aid either side. A side adds its ranks, its artifacts and a d6. The defender ends it with !roll combat.",
}, {
	Words:   []string{"defend", "dodge", "counter"},
	Meaning: "Whoever is attacked answers with !roll combat, once friends have had time to !aid.",
}, {
	Words:   []string{"pledge", "pledges"},
	Meaning: "Aid to someone who is in no combat. It is paid now, and joins their next one. !withdraw takes it back.",
}}
