package godwar

import (
	"rollbot/internal/contract"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

var eventTraits = contract.EventTraits{
	Roles:     map[rounds.EventKind]contract.Role{supported: contract.Introduces, recruited: contract.Claims},
	Upgraders: []func() contract.Upgrader{upgradeStandings},
}

// Retell implements contract.Narrator.
func (engine) Retell(e rounds.Event, form contract.Form) string {
	switch {
	case form == contract.LedgerItem:
		return acorns.LedgerItem(e)
	case form == contract.MadeItem && e.Kind == recruited:
		return "the Einherjar " + e.Targets[0].Name
	}
	return ""
}

// Settle has nothing to play on, and only records the standings.
func (engine) Settle(t *rounds.Table) {
	slow.RecordStandings(t, valkyrieStanding,
		rounds.SheetMade, rounds.SheetEdited, rounds.Booked, rounds.FightEnded, supported, skirmished)
}

func valkyrieStanding(t *rounds.Table, root rounds.Record) []rounds.Member {
	v, ok := root.(*valkyrie)
	if !ok {
		return nil
	}
	var supports string
	if g := v.god(t); g != nil && !g.Secret {
		supports = g.Name
	}
	return []rounds.Member{standingOf(v.Ref(), v.XP, v.Acorns, supports)}
}

func standingOf(who rounds.Ref, xp, acorns int, supports string) rounds.Member {
	m := rounds.Member{Ref: who, Team: supports, Gauges: gauges(xp, acorns)}
	if supports != "" {
		m.Notes = []string{"supports " + supports}
	}
	return m
}

func gauges(xp, acorns int) []rounds.Gauge {
	return []rounds.Gauge{{Name: "xp", Value: xp}, {Name: "acorns", Value: acorns}}
}
