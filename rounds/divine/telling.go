package divine

import (
	"regexp"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
)

// These narrow a wielded event, as its What.
const (
	crafted = "craft"
	given   = "give"
)

var eventTraits = contract.EventTraits{
	Roles:     map[rounds.EventKind]contract.Role{modified: contract.Alters, wielded: contract.Gives},
	Verdicts:  []string{" win", " tie"},
	Upgraders: []func() contract.Upgrader{upgradeStandings},
}

var spentOn = regexp.MustCompile(`^(on|for) `)

// Retell implements contract.Narrator.
func (engine) Retell(e rounds.Event, form contract.Form) string {
	switch {
	case form == contract.LedgerItem:
		return actionPoints.LedgerItem(e)
	case form == contract.MadeItem && e.Kind == wielded && e.What == crafted:
		return "the artifact " + e.With.Name
	case form == contract.MadeItem && e.Kind == transacted:
		return spentOn.ReplaceAllString(e.What, "")
	}
	return ""
}

// householdStandings credits the artifacts of an exarch to its god.
func householdStandings(t *rounds.Table, root rounds.Record) (members []rounds.Member) {
	g, ok := root.(*god)
	if !ok {
		return nil
	}
	for _, e := range g.exarchs(t) {
		if !e.Secret {
			members = append(members, standingOf(e.Ref(), e.Rank, nil))
		}
	}
	public := lists.Filter(g.artifacts(t), func(a *artifact) bool { return !a.Secret })
	return append(members, standingOf(g.Ref(), g.Rank, rounds.Names(public)))
}

func standingOf(who rounds.Ref, rank int, artifacts []string) rounds.Member {
	const mostShown = 100
	m := rounds.Member{Ref: who, Notes: []string{speech.Format("rank %d", rank)}}
	if len(artifacts) > 0 {
		shown := speech.Tallied(artifacts[:min(len(artifacts), mostShown)])
		m.Notes = append(m.Notes, "holds "+rounds.Series(shown, "and"))
	}
	return m
}
