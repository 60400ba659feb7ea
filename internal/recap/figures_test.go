package recap_test

import (
	"testing"
	"time"

	"rollbot/internal/recap"
)

// declined makes a story one of several fights, which has the column for wins.
const declined = `<Ann> !fight Bob
	<Bob> !decline
	`

func TestATakenHitIsNoDodge(t *testing.T) {
	tb := played(t, duelOpens+`<Ann> !attack Bob with Bolt
		<Bob> !attack Volt with Jab
		:dice 6 6 2
		<Ann> !roll
		<Bob> !take
		:dice 4 4 1 1 3
		<Bob> !roll
		<Ann> !dodge`)
	need(t, tb.export(markdown), "| Volt | 100% (1 of 1) | 2 | 3 | 0 of 1 |", "| Bob | 100% (1 of 1) | 3 | 2 | – |")
	needCount(t, tb.export(recap.Request{Format: "bbcode"}), "dodges 0 of 1", 1)
}

func TestHarmToOneselfIsNotDealt(t *testing.T) {
	tb := played(t, duelOpens+`<@Cam> !new power Rage for=Volt self=yes poison=3 rounds=2 speed=1
		<Ann> !use Rage
		:dice 6 6
		<Bob> !rest
		<Ann> !roll
		<Ann> !rest
		<Bob> !rest`)
	need(t, tb.export(markdown), "damage from Rage", "| Volt | – | 0 |")
}

func TestWhoWinsAFight(t *testing.T) {
	const heroes = "<@Cam> !fight\n<Ann> !join\n<Bob> !join\n"
	const orc = "<@Cam> !new npc Orc\n" + heroes + "<@Cam> !add Orc\n"
	const bobFalls = "<@Cam> !begin\n<@Cam> !damage Bob 99\n"
	for name, test := range map[string]struct {
		script string
		rows   []string
	}{
		"declined and voided fights are none": {
			declined + heroes + "<@Cam> !begin\n<@Cam> !end\n" + heroes + bobFalls,
			[]string{"Ann | 1 of 1", "Bob | 0 of 1"},
		},
		"a fallen hero": {
			orc + bobFalls + "<@Cam> !damage Orc 99",
			[]string{"Ann | 1 of 1", "Bob | 1 of 1", "Orc | 0 of 1"},
		},
		"a fallen monster": {
			orc + "<@Cam> !new npc Imp\n<@Cam> !add Imp\n" + bobFalls + "<@Cam> !damage Imp 99\n<@Cam> !damage Ann 99",
			[]string{"Ann | 0 of 1", "Bob | 0 of 1", "Orc | 1 of 1", "Imp | 1 of 1"},
		},
		"a fallen team-mate": {
			"<@Cam> !fight\n<Ann> !join red\n<Bob> !join Red\n<Cy> !join\n" + bobFalls + "<@Cam> !damage Cy 99",
			[]string{"Ann | 1 of 1", "Bob | 1 of 1", "Cy | 0 of 1"},
		},
		"a free-for-all": {
			heroes + "<Cy> !join\n" + bobFalls + "<@Cam> !damage Cy 99",
			[]string{"Ann | 1 of 1", "Bob | 0 of 1", "Cy | 0 of 1"},
		},
		"heroes against a player's own NPC": {
			"<Ann> !new npc Dummy\n<Ann> !be Ann\n" +
				heroes + "<@Cam> !add Dummy\n" + bobFalls + "<@Cam> !damage Dummy 99",
			[]string{"Ann | 1 of 1", "Bob | 1 of 1", "Dummy | 0 of 1"},
		},
		"a fallen pet in a duel": {
			"<Ann> !new npc Pet\n<Ann> !be Ann\n<Ann> !fight Bob\n<@Cam> !add Pet\n<Bob> !join\n" +
				"<@Cam> !damage Pet 99\n<@Cam> !damage Bob 99",
			[]string{"Ann | 1 of 1", "Bob | 0 of 1", "Pet | 1 of 1"},
		},
		"one who flees": {
			orc + "<@Cam> !begin\n<Bob> !leave\n<@Cam> !damage Orc 99",
			[]string{"Ann | 1 of 1", "Bob | 0 of 1"},
		},
		"those who never fought": {
			orc + "<Bob> !leave\n<@Cam> !begin\n<Cy> !join\n" +
				"<@Cam> !damage Bob 1\n<@Cam> !damage Cy 1\n<@Cam> !damage Orc 99",
			[]string{"Ann | 1 of 1", "Bob | –", "Cy | –"},
		},
		"a soul whose avatar died": {
			"<@Cam> !game tiered\n<@Cam> !new creature Rat hp=3\n" + heroes + "<@Cam> !add Rat\n" +
				"<@Cam> !begin\n<@Cam> !damage Bob 999\n<@Cam> !damage Rat 99",
			[]string{"Ann | 1 of 1", "Bob | 1 of 1", "Rat | 0 of 1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			story := played(t, declined+test.script).export(markdown)
			for _, row := range test.rows {
				need(t, story, "| "+row+" |")
			}
		})
	}
}

func TestAWarThatEndsInPeaceIsNoFight(t *testing.T) {
	tb := played(t, `<@Cam> !game godwar
		<@Cam> !new god Thor combat=5
		<@Cam> !new god Loki
		<Ann> !new valkyrie Brynja
		<Ann> !support Thor
		<@Cam> !new einherjar Bjorn combat=3 for=Brynja
		:dice 1 2
		<@Cam> !war declare
		:wait 9d
		:dice 1 2
		<@Cam> !war declare
		:wait 40h
		:dice 1
		<@Cam> !war check`)
	need(t, tb.export(markdown), "peace", "| Brynja | 1 | 1 | 0 |")
}

func TestAFightWhoseOpeningIsUndoneIsNotListed(t *testing.T) {
	tb := played(t, declined)
	listed := func(want bool, script string) {
		t.Helper()
		tb.play(script)
		check, fights := forbid, 1
		if want {
			check, fights = need, 2
		}
		check(t, tb.export(recap.Request{Format: "text", List: true}), "fight 2")
		check(t, tb.play("<Ann> !recap"), "Fight 2")
		shelf, err := tb.library().RecentRecaps(1, recap.Live{Fights: 2, Zone: time.UTC}, 5)
		if err != nil || len(shelf) != fights {
			t.Errorf("after %q the shelf has %v (%v)", script, shelf, err)
		}
	}
	listed(false, "<Ann> !fight Bob\n<@Cam> !undo")
	listed(true, "<@Cam> !redo\n<Bob> !join\n<@Cam> !damage Bob 99")
	listed(false, "<@Cam> !undo 3")
	listed(true, "<@Cam> !redo 3")
	listed(true, "<@Cam> !undo")
	listed(false, "<@Cam> !undo 2")
	listed(true, "<@Cam> !redo 3")
}

func TestNothingWearsOffTheFallen(t *testing.T) {
	tb := played(t, `<Ann> !new char Volt
		<Ann> !new power Hex speed=1 damage=1 hit=-1 rounds=1
		<@Cam> !fight
		<Ann> !join
		<Bob> !join
		<Cy> !join
		:dice 1 5 9
		<@Cam> !begin
		<@Cam> !effect Bob Dazzled rounds=1
		<@Cam> !effect Cy Winded rounds=1
		<Ann> !attack Bob with Hex
		<Bob> !attack Cy with Jab
		<Cy> !attack Volt with Jab
		:dice 6 6
		<Ann> !roll
		<Bob> !take
		<@Cam> !damage Bob 99`)
	room := tb.play(":dice 1 1\n<Cy> !roll\n<Ann> !take\n<Ann> !rest\n<Cy> !rest")
	for _, told := range []string{room, tb.play("<Dee> !catchup"), tb.export(recap.Request{Format: "markdown"})} {
		need(t, told, "Winded wears off")
		forbid(t, told, "Hex wears off", "Dazzled wears off")
	}
}

func TestBBCodeSaysInWordsWhatWasUndone(t *testing.T) {
	bbcode := recap.Request{Format: "bbcode"}
	duel := played(t, duelOpens+"<Bob> !rest\n<@Cam> !undo").export(bbcode)
	need(t, duel, "(Undone:[/i] [b]Bob[/b] will rest.")
	combat := played(t, `<@Cam> !game divine
		<Ann> !new god Zeus
		<Bob> !new god Thor
		<Ann> !attack Thor
		<Bob> !roll combat
		<@Cam> !undo`).export(bbcode)
	need(t, combat, "(Undone:")
	forbid(t, duel+combat, "[s]")
}
