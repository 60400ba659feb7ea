package godwar

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

// The spoils of each supporter of the winner.
var (
	warAcorns = rounds.IntSetting(rounds.Rule{Name: "war_acorns", Default: "25", Summary: "The acorns for each supporter of a war's winner."}, 0, rounds.MaxAmount)
	warXP     = rounds.IntSetting(rounds.Rule{Name: "war_xp", Default: "5", Summary: "The xp for each Einherjar that a supporter of a war's winner owns."}, 0, rounds.MaxAmount)
)

const checkLabel = "God War check"

// host returns all the Einherjar who fight for the god.
func (g *god) host(t *rounds.Table) []*einherjar {
	return lists.FlatMap(supporters(t, g.ID), func(v *valkyrie) []*einherjar { return v.warriors(t) })
}

// rating returns the god's Skirmish Rating, and the working.
func (g *god) rating(t *rounds.Table, stat string) (int, string) {
	const mostShown = 6
	modifier, host := g.Modifiers[stat], g.host(t)
	switch {
	case len(supporters(t, g.ID)) == 0:
		return modifier, "alone, on its modifier"
	case host == nil:
		return 0, "no Einherjar"
	}

	sum := 0
	var terms []string
	for _, e := range host {
		sum += e.Stats[stat]
		term := e.Name + " " + strconv.Itoa(e.Stats[stat])
		if modifier != 0 {
			term += fmt.Sprintf("%+d", modifier)
		}
		terms = append(terms, term)
	}
	working := strings.Join(terms, ", ")
	if len(host) > mostShown {
		working = fmt.Sprintf("%d from %d Einherjar, and %+d for each", sum, len(host), modifier)
	}
	return sum + modifier*len(host), working
}

func check(c *rounds.Call) error {
	w := warOf(c.Table)
	own, err := ownStory(c, "winner", "loser", "stat", "A", "B")
	if err != nil {
		return err
	}
	stat, roll, err := challenge(c.Table, nil, checkLabel)
	if err != nil {
		return err
	}
	gods, told := w.gods(c.Table), w.teller(c.Table)
	first, firstWorking := gods[0].rating(c.Table, stat)
	second, secondWorking := gods[1].rating(c.Table, stat)
	contest, result := " "+told.contest(stat), outcome{gods: gods, stat: stat}
	if second > first {
		told.one, told.other = told.other, told.one
	}
	if first != second {
		result.winner = told.one
	}
	if own = result.fill(own); own != "" {
		contest = ""
	}
	c.Narrate(rounds.Event{Kind: chronicled, Fight: w.Number, What: stat, Roll: &roll},
		"%s (%s: %s): %s.%s", checkLabel, roll.Dice, roll, rounds.Bold(stat), contest)
	c.Narrate(rounds.Event{Kind: chronicled, Fight: w.Number},
		"%s is rated %d (%s), and %s %d (%s).", gods[0], first, firstWorking, gods[1], second, secondWorking)

	if result.winner == nil {
		story := rounds.Bold("A tie") + ". " + cmp.Or(own, told.tell(stalemates)) + " Nobody falls, and nobody gains."
		w.close(c.Table, rounds.Event{Outcome: string(rounds.Draw), What: stat}, story)
		return nil
	}
	story := fmt.Sprintf("%s. %s %s %s", rounds.Bold(told.one.String()+" wins"),
		cmp.Or(own, told.tell(victories)), told.disgraceLosers(c.Table), told.rewardWinners(c.Table))
	w.close(c.Table, rounds.Event{Outcome: string(rounds.Won), What: stat, Targets: []rounds.Ref{told.one.Ref()}}, story)
	return nil
}

// disgraceLosers takes the other god's host from its Valkyries, and tells of it.
func (s teller) disgraceLosers(t *rounds.Table) string {
	fallen := s.other.host(t)
	for _, v := range supporters(t, s.other.ID) {
		slow.Notify(t, []*valkyrie{v}, fmt.Sprintf("%s lost the war with %s, and %s lost %d Einherjar to the Disgraced.", s.other, s.one, v, len(v.warriors(t))))
	}
	for _, e := range fallen {
		e.disgrace(t)
	}
	if fallen == nil {
		return "No warrior fought for " + s.other.Name + ", so none falls."
	}
	return s.tell(disgraces) + " " + rounds.Some(rounds.Names(fallen), "and") + "."
}

// fitting returns as much of a gain as a sheet has room for.
func fitting(had, gain int) int {
	return max(0, min(gain, rounds.MaxAmount-had))
}

// rewardWinners pays the supporters of the one god, and tells of it.
func (s teller) rewardWinners(t *rounds.Table) string {
	var gains []string
	for _, v := range supporters(t, s.one.ID) {
		won, xp := fitting(v.Acorns, warAcorns.In(t)), fitting(v.XP, warXP.In(t)*len(v.warriors(t)))
		v.Purse().Gain(t, won, "spoils of the war with "+s.other.Name)
		v.XP += xp
		gains = append(gains, fmt.Sprintf("%s gains %s and %d xp", v, rounds.Count(won, "acorn"), xp))
	}
	if gains == nil {
		return "No Valkyrie rode for " + s.one.Name + ", and the spoils lie where they fell."
	}
	return roster(gains) + "."
}
