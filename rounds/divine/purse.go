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
	Payer: "god",
	MayPay: func(t *rounds.Table, payer, borrower slow.Payer) error {
		if to, ok := borrower.(*god); ok {
			return cmp.Or(needPresent(t, to), payer.(*god).maySpend(t, nil), to.needPeace(t))
		}
		return payer.(*god).maySpend(t, nil)
	},
}

// Purse implements slow.Payer.
func (g *god) Purse() slow.Purse {
	return slow.Purse{Currency: actionPoints, Owner: g.Head(), Amount: &g.AP}
}

// spend pays a price. fight is the combat that it pays for aid in, or nil.
func (g *god) spend(t *rounds.Table, fight *combat, price int, reason string) error {
	if err := g.maySpend(t, fight); err != nil {
		return err
	}
	return g.Purse().Pay(t, price, reason)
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
