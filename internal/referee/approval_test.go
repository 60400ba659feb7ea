package referee_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rollbot/internal/play"
	"rollbot/internal/testkit/transcript"
	"rollbot/rounds"
	"rollbot/rounds/classic"
	"rollbot/rounds/divine"
	"rollbot/rounds/godwar"
	"rollbot/rounds/tiered"
)

// In these walks players try to gain what no CM has approved. All such strength has this number, or is a Mule's.
const unseen = "777"

func sheetsWithin(t *rounds.Table, r rounds.Record) []rounds.Record {
	all := []rounds.Record{r}
	for _, held := range t.Held(r.Head().ID) {
		all = append(all, sheetsWithin(t, held)...)
	}
	return all
}

// nothingUnseenMayFight also counts starters' swords, of which nobody may have two.
func nothingUnseenMayFight(t *rounds.Table) error {
	t.Unveiled = true
	for _, r := range slices.Concat(t.All("char"), t.All("npc")) {
		if t.NeedApproved(r) != nil && !t.InFight(r) {
			continue
		}
		swords := 0
		for _, part := range sheetsWithin(t, r) {
			described := t.Describe(part)
			if part.Head().Name == "Sword" && !strings.Contains(described, "destroyed") {
				swords++
			}
			if strings.Contains(described, unseen) || swords > 1 {
				return fmt.Errorf("%s may fight with %s (%s)", r.Head().Name, part.Head().Name, described)
			}
		}
	}
	return nil
}

func TestNobodyGainsStrengthWithoutApprovalInClassic(t *testing.T) {
	t.Parallel()
	transcript.Random{
		Game: classic.Game(), Holds: nothingUnseenMayFight, Walks: 8,
		SetUp: []string{
			"<@Cam> !rule sheets approved", "<Ann> !new char Kai", "<Bob> !new npc Pet", "<Bob> !new char Rex", "<Bob> !new power Call summon=Pet",
			"<Bob> !new char Mule", "<Bob> !new power Doom damage=777", "<@Cam> !approve Kai, Rex, Pet",
		},
		Lines: []string{
			"<@Cam> !{show|powers|hp} Kai\n<Ann to rollbot> set Kai armor=777\n<@Cam> !approve Kai\n<@Cam> !set Kai armor=0\n<@Cam> !approve Kai",
			"<Bob> !be {Rex|Mule|Pet}", "<Bob> !set {Pet|Rex} {boost=777|about=tall|hidden=yes maxhp=777}", "<Bob> !copy Mule.Doom for={Rex|Pet}",
			"<Bob> !save Mule\n<Bob> !bring Mule as Twin\n<Bob> !delete Twin", "<Cy> !spar\n<Cy> !leave\n<Cy> !set Cy.Jab damage=777", "<Cy> !delete Cy",
			"<{Ann|Bob|Cy}> !{fight|join|join|begin|spar|rematch|leave|recover}", "<{Ann|Bob|Cy}> !{use Call|attack|roll|take}",
			"<@Cam> !{add Mule|add Pet|skip|end}", "<@Cam> !end",
		},
	}.Play(t)
}

func TestNobodyGainsStrengthWithoutApprovalInTiered(t *testing.T) {
	t.Parallel()
	transcript.Random{
		Game: tiered.Game(), Holds: nothingUnseenMayFight, Walks: 8,
		SetUp: []string{
			"<Ann> !new char Mule tier=5", "<Ann> !new avatar Ass", "<Ann> !new item Doom damage=777", "<Ann> !drop Doom",
			"<@Cam> !rule sheets approved", "<Ann> !new char Kai", "<Ann> !new avatar Wolf", "<Ann> !new item Fang damage=30",
			"<@Cam> !approve Kai",
		},
		Lines: []string{
			"<@Cam> !{show Kai|show Wolf|loadout Kai}\n<Ann to rollbot> set Fang {attack=777|reaction=\"guard 777\"}\n<@Cam> !show Kai\n<@Cam> !approve Kai\n" +
				"<@Cam> !set Fang attack=0 reaction=none\n<@Cam> !approve Kai",
			"<Ann> !new avatar Donkey for=Mule tier={1|5}\n<Ann> !new item Doom damage=777 for=Donkey", "<Ann> !{set Donkey hp=0|delete Donkey}",
			"<@Cam> !damage Donkey 500",
			"<Ann> !be {Kai|Mule}", "<{Ann|Bob|Cy}> !{drop Doom|drop Sword|drop Fang|give Doom to Wolf|give Sword to Cy|pickup all|pickup Doom|pickup Sword}",
			"<{Bob|Cy}> !{delete Bob|delete Cy}", "<{Ann|Bob|Cy}> !{fight|join|join|begin|leave}", "<Ann> !be Kai\n<Ann> !fight Bob\n<Bob> !join\n<Ann> !attack with Fang\n<Bob> !done",
			"<@Cam> !damage {Bob|Cy} 500", "<@Cam> !end",
		},
	}.Play(t)
}

// muleHelpsNobody holds while the Mule has paid nothing to others, is on nobody's side, and has not trained.
func muleHelpsNobody(t *rounds.Table) error {
	mule := t.Called("Mule")[0]
	described := t.Describe(mule)
	for _, member := range t.Game.View(t).Members {
		if t.Root(t.Sheet(member.ID)) == mule.Head() && slices.Contains([]string{"Kai's side", "Rex's side"}, member.Team) {
			return fmt.Errorf("%s is on %s", member.Name, member.Team)
		}
	}
	for _, gift := range t.Called("Bribe") {
		if t.Root(gift) != mule.Head() {
			return errors.New("the Mule has given its artifact away")
		}
	}
	hasLent := strings.Contains(t.Describe(t.Called("Kai")[0]), unseen)
	if hasLent || strings.Contains(described, "xp ") && (!strings.Contains(described, "xp 0") || !strings.Contains(described, "einherjar 1")) {
		return fmt.Errorf("the Mule has counted for something: %s", described)
	}
	return nil
}

func TestNobodyGainsStrengthWithoutApprovalInDivine(t *testing.T) {
	t.Parallel()
	transcript.Random{
		Game: divine.Game(), Holds: muleHelpsNobody, Walks: 4,
		SetUp: []string{
			"<Ann> !new god Kai", "<Bob> !new god Rex", "<@Cam> !rule sheets approved", "<@Cam> !rule ap_cap none", "<Cy> !new god Mule",
			"<@Cam> !set Mule ap=900000", "<Cy> !craft Bribe +1", "<Cy> !new exarch Ass",
		},
		Lines: []string{
			"<Cy> !{be Mule|be Ass|aid Kai|attack Rex|summon all|lend 777000 to Kai|give Bribe to Kai|revive Kai|set Mule about=meek}",
			"<Ann> !attack Rex", "<Bob> !attack Kai", "<{Ann|Bob}> !roll combat", "<@Cam> !set {Kai|Rex} state=well barred=no", ":wait 4d",
		},
	}.Play(t)
}

func TestNobodyGainsStrengthWithoutApprovalInGodWars(t *testing.T) {
	t.Parallel()
	transcript.Random{
		Game: godwar.Game(), Holds: muleHelpsNobody, Walks: 4,
		SetUp: []string{
			"<@Cam> !new god Thor", "<@Cam> !new god Loki", "<Ann> !new valkyrie Kai", "<Ann> !recruit Bjorn", "<@Cam> !rule sheets approved",
			"<Cy> !new valkyrie Mule", "<@Cam> !set Mule acorns=900000", "<Cy> !recruit Ass", "<@Cam> !rule max_einherjar 1",
		},
		Lines: []string{
			"<{Ann|Cy}> !{support Thor|support Loki|skirmish Ass Bjorn|skirmish Bjorn Ass|lend 777000 to Kai}",
			"<@Cam> !war declare", "<@Cam> !war check", ":wait 40h",
		},
	}.Play(t)
}

func TestTranscriptsOfSeveralGames(t *testing.T) {
	t.Parallel()
	transcript.Run(t, "testdata/games/*.play", classic.Game(), tiered.Game(), divine.Game(), godwar.Game())
}

func TestATableHoldsFortyFights(t *testing.T) {
	t.Parallel()
	table := transcript.Open(t, classic.Game())
	for open := range 41 {
		result, err := table.Do("<@Cam> !fight another")
		if err != nil || (result.Status == play.Refused) != (open == 40) {
			t.Fatalf("with %d open: %v %v", open, result, err)
		}
	}
}
