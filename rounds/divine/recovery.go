package divine

import (
	"cmp"

	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

const (
	healPrice         = 1
	reviveExarchPrice = 1
	reviveGodPrice    = 3
)

var (
	healedArg  = slow.KindArg("god", true)
	revivedArg = beingArg(rounds.Arg{})
	remadeArg  = &rounds.Arg{Name: "EXARCH", Optional: true, Noun: "exarch of yours", Among: ownExarchs}
)

var recoveryCommands = []*rounds.Command{{
	Name: "heal", Args: []*rounds.Arg{healedArg},
	Summary:  "Ends your god's wound for 1 AP, once a rollover has passed.",
	Examples: []string{"heal"},
	Ready:    actionPoints.NeedActor, Run: heal,
}, {
	Name: "revive", Args: []*rounds.Arg{revivedArg},
	Summary:  "Brings back your discorporate exarch for 1 AP, or a dead god for 3.",
	Examples: []string{"revive Fenrir"},
	Ready:    actionPoints.NeedActor, Run: revive,
}, {
	Name: "remake", Args: []*rounds.Arg{remadeArg},
	Summary:  "Makes your dead exarch anew for 4 AP, at rank 1 and with its artifacts.",
	Examples: []string{"remake Fenrir"},
	Ready:    actionPoints.NeedActor, Run: remake,
}}

// cure says how a wounded god gets well.
func (g *god) cure(t *rounds.Table) string {
	if g.FreshWound {
		return speech.Format("It can !heal after the rollover, %s.", nextRollover(t))
	}
	return speech.Own("!heal ends that, for 1 AP.")
}

func heal(c *rounds.Call) error {
	g := godOf(c.Table, own(c))
	if named := rounds.Given[*god](c, healedArg); named != nil && named != g {
		return rounds.Refusef("A god heals only itself. You can !lend %s the AP for it.", named.Name)
	}
	if err := cmp.Or(needPresent(c.Table, g), g.needPeace(c.Table)); err != nil {
		return err
	}
	switch {
	case g.State != wounded:
		return rounds.Refusef("%s is not wounded. !show says how it stands.", g.Name)
	case g.FreshWound:
		return rounds.Refusef("%s's wound is too fresh. %s", g.Name, g.cure(c.Table))
	}
	if err := g.Purse().Pay(c.Table, healPrice, "healing"); err != nil {
		return err
	}
	restore(c.Table, g, g, "heals", healPrice)
	return nil
}

func revive(c *rounds.Call) error {
	target := rounds.Given[being](c, revivedArg)
	name, price := target.Head().Name, reviveGodPrice
	g, isGod := own(c).(*god)
	_, isExarch := target.(*exarch)
	switch {
	case !isGod:
		return rounds.Refusef("Only a god revives. Type !be %s first.", godOf(c.Table, own(c)).Name)
	case target.core().present():
		return rounds.Refusef("%s is %s, and needs no reviving. !status shows who does.", name, target.core().State)
	case being(g) == target, isExarch && (target.core().State == dead || godOf(c.Table, target) != g):
		return needPresent(c.Table, target) // It says who can do what.
	case isExarch:
		price = reviveExarchPrice
	case c.NeedApproved(g) != nil:
		return c.NeedApproved(g)
	}
	if err := g.spend(c.Table, nil, price, "reviving "+name); err != nil {
		return err
	}
	restore(c.Table, g, target, "revives "+name, price)
	return nil
}

func remake(c *rounds.Call) error {
	g, e := godOf(c.Table, own(c)), rounds.Given[*exarch](c, remadeArg)
	if e == nil {
		fallen := lists.Filter(g.exarchs(c.Table), func(e *exarch) bool { return e.State == dead })
		if len(fallen) != 1 {
			return rounds.Refusef("%s has %s. Name one, as in !remake Fenrir", g.Name, rounds.Count(len(fallen), "dead exarch"))
		}
		e = fallen[0]
	}
	switch e.State {
	case discorporate:
		return needPresent(c.Table, e)
	case well:
		return rounds.Refusef("%s is well, and only the dead are remade. !new exarch NAME makes another.", e.Name)
	}
	if err := g.spend(c.Table, nil, exarchPrice, "remaking "+e.Name); err != nil {
		return err
	}
	e.standing = standing{Rank: 1}
	restore(c.Table, g, e, "remakes "+e.Name+" at rank 1", exarchPrice)
	return nil
}

func restore(t *rounds.Table, g *god, target being, did string, price int) {
	target.core().State = well
	t.Narrate(rounds.Event{Kind: restored, Actor: g.Ref(), Targets: []rounds.Ref{target.Head().Ref()}, Amount: price}, "%s %s %s.", g, did, g.Purse().Receipt(price))
	if target.core().Barred {
		t.Sayf("%s stays barred until the rollover.", target.Head())
	}
}
