package divine

import (
	"cmp"
	"slices"

	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

var actionPoints = &slow.Currency{
	One: "AP", Many: "AP", Aliases: []string{"action", "point", "points", "pts"}, Key: "ap", Event: transacted,
	More: func(t *rounds.Table) string {
		return speech.Format("Another god can !lend some, and the rollover is %s.", nextRollover(t))
	},
}

func (g *god) purse() slow.Purse {
	return slow.Purse{Currency: actionPoints, Owner: g.Head(), Amount: &g.AP}
}

// Currency names what a table's own kinds of sheet cost.
func (engine) Currency() string {
	return actionPoints.Many
}

// Charge has the god at the top of a new sheet's holders pay for it.
func (engine) Charge(t *rounds.Table, bought rounds.Record, price int) error {
	if price <= 0 {
		return nil
	}
	g, ok := t.Sheet(t.Root(bought).ID).(*god)
	if !ok {
		return rounds.Refusef("%s costs AP, which only a god has. Make it for one, with for=GOD.", bought.Head().Name)
	}
	if err := g.maySpend(t, nil); err != nil {
		return err
	}
	return g.purse().Buy(t, bought.Head(), price)
}

// spend pays for anything that has no part in an open combat.
func (g *god) spend(t *rounds.Table, price int, reason string) error {
	return g.spendIn(t, nil, price, reason)
}

// spendIn pays for aid in a combat, which may be one that holds the household.
func (g *god) spendIn(t *rounds.Table, fight *combat, price int, reason string) error {
	if err := g.maySpend(t, fight); err != nil {
		return err
	}
	return g.purse().Pay(t, price, reason)
}

// maySpend refuses a god whose AP is locked. fight is the combat that it would pay for, or nil.
func (g *god) maySpend(t *rounds.Table, fight *combat) error {
	switch {
	case g.State == dead:
		return rounds.Refusef("%s is dead, and its AP is frozen. Another god can !revive %s for %d AP.", g.Name, rounds.Typed(g.Name), reviveGodPrice)
	case g.State == wounded:
		return rounds.Refusef("%s is wounded, and can spend or lend no AP. %s", g.Name, g.cure(t))
	case fight != nil && slices.ContainsFunc(g.household(t), fight.holds):
		return nil
	}
	return g.needPeace(t)
}

func (g *god) needPeace(t *rounds.Table) error {
	if b := g.engaged(t); b != nil {
		return rounds.Refusef("%s is in a combat. Until it ends, %s cannot craft, lend, borrow or spend, other than to !aid or !summon in it.", b.Head().Name, g.Name)
	}
	return nil
}

var (
	amountArg   = &rounds.Arg{Name: "N", Form: rounds.Number, Units: []string{"ap"}}
	unitArg     = &rounds.Arg{Name: "ap", Form: rounds.Keyword, Optional: true}
	borrowerArg = godArg(false)
	storyArg    = &rounds.Arg{Name: "TEXT", Form: rounds.Text}
	auditedArg  = godArg(true)
)

var purseCommands = []*rounds.Command{{
	Name: "lend", Args: []*rounds.Arg{amountArg, unitArg, borrowerArg},
	Summary:  "Moves AP to another god.",
	Examples: []string{"lend 2 to Thor"},
	Ready:    needPresentActor, Run: lend,
}, {
	Name: "spend", Args: []*rounds.Arg{amountArg, unitArg, storyArg},
	Summary:  "Pays for anything else in the story.",
	Examples: []string{"spend 3 on a mountain range"},
	Ready:    needPresentActor, Run: spendOnStory,
}, {
	Name: "ledger", Aliases: []string{"ap"}, Args: slow.LedgerArgs(auditedArg), Lookup: true,
	Summary:  "Shows a god's AP, and its gains and payments: ten to a page, from the latest.",
	Examples: []string{"ledger Thor", "ledger Thor 2", "ledger"},
	Run:      showLedger,
}}

func lend(c *rounds.Call) error {
	from, to := godOf(c.Table, own(c)), rounds.Given[*god](c, borrowerArg)
	if from == to {
		return rounds.Refusef("That AP is %s's already. Name another god.", to.Name)
	}
	if err := cmp.Or(needPresent(c.Table, to), from.maySpend(c.Table, nil), to.needPeace(c.Table)); err != nil {
		return err
	}
	return from.purse().Lend(c.Table, to.purse(), c.Number(amountArg))
}

func spendOnStory(c *rounds.Call) error {
	g := godOf(c.Table, own(c))
	if err := g.maySpend(c.Table, nil); err != nil {
		return err
	}
	return g.purse().Spend(c.Table, own(c).Head(), c.Number(amountArg), c.Text(storyArg))
}

func showLedger(c *rounds.Call) error {
	g := rounds.Given[*god](c, auditedArg)
	if g == nil {
		b, err := actor(c)
		if err != nil {
			return err
		}
		g = godOf(c.Table, b)
	}
	return g.purse().ShowLedger(c)
}
