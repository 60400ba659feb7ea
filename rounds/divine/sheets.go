package divine

import (
	"slices"

	"rollbot/parser"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

var (
	startAP  = rounds.IntSetting(rounds.Rule{Name: "start_ap", Default: "15", Summary: "The AP of a new god."}, 0, rounds.MaxAmount)
	weeklyAP = rounds.IntSetting(rounds.Rule{Name: "weekly_ap", Default: "4", Summary: "The income of a new god."}, 0, rounds.MaxAmount)
)

func godKind() *rounds.Kind {
	return &rounds.Kind{
		Name: "god", Aliases: []string{"char"}, Summary: "A player makes one.", Playable: true, Kept: true,
		New: func() rounds.Record { return &god{} },
		Fields: append(slices.Insert(standingFields(wounded), 1,
			slow.Field(rounds.Field{Name: actionPoints.Key, Earned: true, Summary: "Action points; at first the house rule start_ap."}),
			rounds.IntField(rounds.Field{Name: "income", Earned: true, Summary: "AP gained at each rollover; at first the house rule weekly_ap."},
				0, rounds.MaxAmount, func(g *god) *int { return &g.Income }),
			capField(),
		), rounds.PlayerField),
		Permit: func(c *rounds.Call, _ rounds.Record, edit rounds.Edit) error {
			if edit.Made {
				return slow.OnlyOne(c, "god")
			}
			return nil
		},
		Settle:   settleGod,
		Deleting: deleting,
	}
}

func exarchKind() *rounds.Kind {
	return &rounds.Kind{
		Name: "exarch", Summary: "A god's servant, for whom that god pays. A player's costs 4 AP, and acts after !be.",
		Playable: true, Kept: true, HeldBy: []string{"god"},
		StandIn: func(t *rounds.Table, r rounds.Record) rounds.Record { return t.Sheet(t.Root(r).ID) },
		New:     func() rounds.Record { return &exarch{} },
		Fields:  standingFields(discorporate),
		Charge: func(t *rounds.Table, r rounds.Record) error {
			return t.Game.Engine.(rounds.Seller).Charge(t, r, exarchPrice)
		},
		Settle:   settleBeing,
		Deleting: deleting,
	}
}

// standingFields returns the fields of a being whose state between well and dead is hurt.
func standingFields(hurt state) []*rounds.Field {
	return []*rounds.Field{
		rounds.IntField(rounds.Field{Name: "rank", Default: "1", Earned: true, Summary: "What it adds to its side."},
			0, rounds.MaxAmount, func(b being) *int { return &b.core().Rank }),
		rounds.IntField(rounds.Field{Name: "combats", Default: "0", Earned: true, Quiet: true, Summary: "How many it has been in this week."},
			0, rounds.MaxAmount, func(b being) *int { return &b.core().Combats }),
		rounds.FlagField(rounds.Field{Name: "barred", Default: "no", Earned: true, Summary: "Kept from attacking and aiding until the rollover."},
			func(b being) *bool { return &b.core().Barred }),
		rounds.ValueField(rounds.Field{
			Name: "state", Default: string(well), Earned: true, Quiet: true, Summary: "well, " + string(hurt) + " or dead.",
			Options: []string{string(well), string(hurt), string(dead)},
		},
			func(text string) (state, error) { return parser.Choice(text, well, hurt, dead) },
			func(s state) string { return string(s) }, func(b being) *state { return &b.core().State }),
	}
}

func settleGod(t *rounds.Table, r rounds.Record, edit rounds.Edit) error {
	g := r.(*god)
	if edit.Made {
		g.Rollovers = worldOf(t).Rollovers
		if !edit.Sets("ap") {
			g.AP = startAP.In(t)
		}
		if !edit.Sets("income") {
			g.Income = weeklyAP.In(t)
		}
	}
	if edit.Sets("secret") {
		g.Rollovers = worldOf(t).Rollovers // No income is owed for the weeks in which it was secret.
	}
	if edit.Sets("state") {
		g.FreshWound = g.State == wounded
	}
	g.Purse().Settle(t, edit)
	g.SettleApproval(t, &g.Sheet, edit)
	syncCalendar(t) // A change of house rules comes this way too.
	return settleBeing(t, g, edit)
}

func settleBeing(t *rounds.Table, r rounds.Record, _ rounds.Edit) error {
	if !r.(being).core().present() {
		return vanish(t, r)
	}
	return nil
}

func deleting(t *rounds.Table, r rounds.Record) error {
	returnLoans(t, r.(being))
	return vanish(t, r)
}

// vanish ends all that a being has to do with combats, present and pledged.
func vanish(t *rounds.Table, r rounds.Record) error {
	id := r.Head().ID
	refund(t, func(p pledge) bool { return p.From == id || p.To == id })
	if fight := combatOf(t, r.(being)); fight != nil {
		fight.remove(t, r.(being))
	}
	return nil
}
