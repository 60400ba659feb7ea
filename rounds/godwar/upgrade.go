package godwar

import (
	"cmp"
	"strconv"

	"rollbot/internal/contract"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

// oldValkyrie is what the events of formats 1 and 2, which stored no standings, have told of a Valkyrie.
type oldValkyrie struct {
	rounds.Ref
	xp, acorns int
	supports   string
}

// oldValkyries has each under her own id, and under those of her Einherjar.
type oldValkyries map[rounds.ID]*oldValkyrie

func upgradeStandings() contract.Upgrader {
	return slow.Upgrader(oldValkyries{}.follow)
}

func (all oldValkyries) follow(e rounds.Event) (members []rounds.Member) {
	if e.View != nil {
		for _, m := range e.View.Members {
			all[m.ID] = cmp.Or(all[m.ID], &oldValkyrie{})
			*all[m.ID] = oldValkyrie{m.Ref, m.Gauges[0].Value, m.Gauges[1].Value, m.Team}
			members = append(members, all[m.ID].standing())
		}
		return members
	}
	v, target := all[e.Actor.ID], cmp.Or(e.Targets...)
	if e.Kind == skirmished && e.Result() != rounds.Won {
		v = all[target.ID]
	}
	switch {
	case e.Kind == rounds.SheetMade && e.What == "valkyrie":
		v = &oldValkyrie{Ref: target}
		all[target.ID] = v
		for _, field := range []string{"xp", acorns.Key, "supports"} {
			v.set(field, contract.OldField(e.New, field))
		}
	case v == nil, e.Kind == rounds.SheetDeleted:
		return nil
	case e.Kind == rounds.SheetEdited && target.ID == v.ID:
		v.Ref = target
		v.set(e.What, e.New)
	case e.Kind == rounds.SheetMade, e.Kind == rounds.SheetEdited, e.Kind == recruited:
		all[target.ID] = v
	case e.Kind == rounds.Booked:
		v.set(acorns.Key, e.New)
	case e.Kind == supported:
		v.supports = target.Name
	case e.Kind == skirmished:
		v.xp += e.Amount
	}
	return []rounds.Member{v.standing()}
}

func (v *oldValkyrie) set(field, value string) {
	number, _ := strconv.Atoi(value)
	switch {
	case field == "xp":
		v.xp = number
	case field == acorns.Key:
		v.acorns = number
	case field == "supports" && value == rounds.None:
		v.supports = ""
	case field == "supports":
		v.supports = value
	}
}

func (v *oldValkyrie) standing() rounds.Member {
	return standingOf(v.Ref, v.xp, v.acorns, v.supports)
}
