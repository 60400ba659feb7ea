package divine

import (
	"fmt"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/rounds"
)

var rivalArg = beingArg(rounds.Arg{Optional: true})

var balanceCommand = &rounds.Command{
	Name: "balance", Args: []*rounds.Arg{combatantArg, rivalArg}, CMOnly: true, Lookup: true,
	Summary:  "Gives the exact chances in someone's combat as it stands, or with two names in one that began now.",
	Examples: []string{"balance Zeus Gaia", "balance"},
	Run:      balance,
}

func balance(c *rounds.Call) error {
	f, err := weighedCombat(c)
	if err != nil {
		return err
	}
	_, attackWorking := f.Attackers.total(c.Table, f.Serial)
	_, defenceWorking := f.Defenders.total(c.Table, f.Serial)
	margins := f.margins(c.Table)
	c.Sayf("%s, against %s. Exact chance to win: %s; %s; a tie %s.", attackWorking, defenceWorking,
		prospects(f.Attackers.leader(c.Table), margins, 1), prospects(f.defender(c.Table), margins, -1),
		share(margins, func(margin int) bool { return margin == 0 }))
	return nil
}

// margins returns by how much the attackers would win, for each way that the missing dice can fall.
func (f *combat) margins(t *rounds.Table) []int {
	attack, _ := f.Attackers.total(t, f.Serial)
	defence, _ := f.Defenders.total(t, f.Serial)
	attackDice := []int{0}
	if f.Attackers.Die == 0 {
		attackDice = []int{1, 2, 3, 4, 5, 6}
	}
	var margins []int
	for _, die := range attackDice {
		for face := 1; face <= combatDie; face++ {
			margins = append(margins, attack+die-defence-face)
		}
	}
	return margins
}

// weighedCombat returns an open combat, or one that two beings would have.
func weighedCombat(c *rounds.Call) (*combat, error) {
	attacker, defender := rounds.Given[being](c, combatantArg), rounds.Given[being](c, rivalArg)
	switch {
	case defender == nil && len(worldOf(c.Table).Open) == 0:
		return nil, rounds.Refusef("There is no combat. Name two who might fight, as in !balance Zeus Gaia")
	case defender == nil:
		return namedCombat(c, combatantArg)
	case attacker == defender:
		return nil, rounds.Refusef("A combat needs two. Name someone else as well.")
	}
	if f := combatOf(c.Table, attacker); f != nil && f.holds(defender) && f.sideOf(attacker) != f.sideOf(defender) {
		return f, nil
	}

	f := &combat{Serial: worldOf(c.Table).Combats + 1}
	f.Attackers.Members, f.Defenders.Members = []rounds.ID{attacker.Head().ID}, []rounds.ID{defender.Head().ID}
	for _, s := range []*side{&f.Attackers, &f.Defenders} {
		for i := 0; i < len(s.Members); i++ { // It grows as pledges are found.
			for _, p := range worldOf(c.Table).Pledges {
				if aider := beingOf(c.Table, p.From); p.To == s.Members[i] && !f.holds(aider) && needFit(c.Table, aider) == nil {
					s.Members = append(s.Members, p.From)
				}
			}
		}
	}
	return f, nil
}

// prospects tells of the side for which margins of one sign are wins.
func prospects(leader being, margins []int, sign int) string {
	var worse []string
	for _, least := range []int{woundMargin, deathMargin} {
		if reached := func(margin int) bool { return sign*margin >= least }; slices.ContainsFunc(margins, reached) {
			worse = append(worse, fmt.Sprintf("by %d or more %s", least, share(margins, reached)))
		}
	}
	told := leader.Head().Name + " " + rounds.Bold(share(margins, func(margin int) bool { return sign*margin > 0 }))
	if worse != nil {
		told += " (" + strings.Join(worse, ", ") + ")"
	}
	return told
}

func share(margins []int, counts func(int) bool) string {
	found := len(lists.Filter(margins, counts))
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*float64(found)/float64(len(margins))), ".0") + "%"
}
