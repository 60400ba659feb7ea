package divine

import (
	"slices"

	"rollbot/internal/contract"
	"rollbot/internal/lists"
	"rollbot/rounds"
	"rollbot/rounds/internal/offer"
	"rollbot/rounds/internal/slow"
)

// Ask implements rounds.Chooser. Only defenders are awaited.
func (engine) Ask(t *rounds.Table, id rounds.ID) rounds.Question {
	b := beingOf(t, id)
	f := combatOf(t, b)
	if f == nil || f.defender(t) != b {
		return rounds.Question{}
	}
	q := rounds.Question{Key: offer.Key("defend", f.Number), Text: f.Attackers.leader(t).Head().Name + " has attacked you."}
	if offer.Reaches(t, b, rollerOrNil) {
		q.Choices = []rounds.Choice{{Command: "roll combat", Verb: "Roll", Hint: "ends the combat", Odds: f.chanceToWin(t, -1)}}
	}
	return q
}

// Shortcuts tell a defender who rolls freely which roll counts.
func (engine) Shortcuts(c *rounds.Call) contract.Shortcuts {
	if b, ok := rollerOrNil(c).(being); ok && combatOf(c.Table, b) != nil && combatOf(c.Table, b).defender(c.Table) == b {
		return contract.Shortcuts{Awaited: true, Yes: "roll combat"}
	}
	return contract.Shortcuts{}
}

func rollerOrNil(c *rounds.Call) rounds.Record {
	if actionPoints.NeedActor(c) != nil {
		return nil
	}
	return roller(c)
}

// chanceToWin is that of the side for which margins of one sign are wins.
func (f *combat) chanceToWin(t *rounds.Table, sign int) string {
	return share(f.margins(t), func(margin int) bool { return sign*margin > 0 })
}

// Offers implements rounds.Chooser.
func (engine) Offers(c *rounds.Call, _ []string) []rounds.Question {
	c.Budget.Finalize()
	if actionPoints.NeedActor(c) != nil {
		return slow.FirstSheetOffers(c, "god", "god")
	}
	t, b, g := c.Table, own(c), godOf(c.Table, own(c))
	gods := offer.Sheets[*god](t, "god")
	// Each move shows in the ledger, or else in one of the week's counts.
	moves := offer.Key(b.Head().ID, g.Rollovers, g.Purse().Entries(t), b.core().Combats, g.Crafts)
	others := othersThan(t, b, gods)
	offers := slices.Concat(
		rollOffers(c),
		offer.Question(offer.Key("recover", moves), "Make good a defeat.", recoveryChoices(t, b, gods)...),
		offer.Question(offer.Key("fight", moves), "Attack, or stand by someone.", slices.Concat(attackChoices(t, b, others), aidChoices(t, b, others), householdChoices(t, b))...),
	)
	if b.core().present() && g.maySpend(t, nil) == nil {
		borrowers := slices.DeleteFunc(gods, func(other *god) bool { return !other.present() || other.needPeace(t) != nil })
		offers = slices.Concat(offers, offer.Question(offer.Key("make", moves), "Make something.", makingChoices(c, g)...), slow.SpendingOffers(t, g.Purse(), borrowers))
	}
	return append(offers, offer.Question(offer.Key("be", b.Head().ID), "You act as "+b.Head().Name+".", switchChoices(c, b)...)...)
}

// othersThan returns those whom a being could attack or aid, with the leaders of the open combats first.
func othersThan(t *rounds.Table, b being, gods []*god) (others []being) {
	add := func(beings ...being) {
		for _, other := range beings {
			if len(others) < offer.MostRivals && other != b && other.core().present() && !other.Head().Secret && !slices.Contains(others, other) {
				others = append(others, other)
			}
		}
	}
	for _, f := range worldOf(t).Open {
		add(f.defender(t), f.Attackers.leader(t))
	}
	for _, g := range gods {
		add(g)
	}
	for _, g := range gods {
		if len(others) < offer.MostRivals {
			add(g.household(t)...)
		}
	}
	return others
}

func rollOffers(c *rounds.Call) []rounds.Question {
	b := roller(c)
	f := combatOf(c.Table, b)
	if f == nil || f.sideOf(b) != &f.Attackers || f.Attackers.Die != 0 {
		return nil
	}
	return offer.Question(offer.Key("roll", f.Number), "You may roll for the attack on "+f.defender(c.Table).Head().Name+".",
		rounds.Choice{Command: "roll combat", Verb: "Roll", Hint: "for the attackers", Odds: f.chanceToWin(c.Table, 1)})
}

// canPay reports whether the god could spend a price now. fight is the combat that it would pay for, or nil.
func (g *god) canPay(t *rounds.Table, fight *combat, price int) bool {
	return price <= g.AP && g.maySpend(t, fight) == nil
}

func attackChoices(t *rounds.Table, b being, others []being) (choices []rounds.Choice) {
	g, price := godOf(t, b), b.core().Combats
	if needFit(t, b) != nil || price > 0 && !g.canPay(t, nil, price) {
		return nil
	}
	for _, other := range others {
		if rival := godOf(t, other); rival != g && (g.Player == 0 || rival.Player != g.Player) && combatOf(t, other) == nil {
			choices = append(choices, offer.At(rounds.Choice{Command: "attack", Verb: "Attack", Hint: actionPoints.Price(price)}, other))
		}
	}
	return choices
}

func aidChoices(t *rounds.Table, b being, others []being) (choices []rounds.Choice) {
	if needFit(t, b) != nil {
		return nil
	}
	_, bound := pledgeOf(t, b)
	price := aidPrice(t, b)
	for _, friend := range others {
		switch fight := combatOf(t, friend); {
		case !godOf(t, b).canPay(t, fight, price):
		case fight != nil:
			choices = append(choices, offer.At(rounds.Choice{Command: "aid", Verb: "Aid", Hint: actionPoints.Price(price)}, friend))
		case !bound:
			choices = append(choices, offer.At(rounds.Choice{Command: "aid", Verb: "Pledge", Hint: offer.Hint(actionPoints.Price(price), "for their next combat")}, friend))
		}
	}
	return choices
}

// householdChoices call on a god's exarchs, and take pledges back.
func householdChoices(t *rounds.Table, b being) (choices []rounds.Choice) {
	g, friend := godOf(t, b), b
	if engaged := g.engaged(t); engaged != nil && combatOf(t, b) == nil {
		friend = engaged
	}
	if friend.core().present() && g.canPay(t, combatOf(t, friend), summonPrice) {
		for _, e := range offer.Few(summonable(t, friend)) {
			choices = append(choices, offer.At(rounds.Choice{Command: "summon", Verb: "Summon", Hint: actionPoints.Price(summonPrice)}, e))
		}
	}
	if slices.ContainsFunc(g.household(t), func(member being) bool { _, bound := pledgeOf(t, member); return bound }) {
		choices = append(choices, rounds.Choice{Command: "withdraw", Verb: "Withdraw a pledge", Hint: "with a refund"})
	}
	return choices
}

func recoveryChoices(t *rounds.Table, b being, gods []*god) (choices []rounds.Choice) {
	g := godOf(t, b)
	if g.State == wounded && !g.FreshWound && g.AP >= healPrice && g.needPeace(t) == nil {
		return []rounds.Choice{{Command: "heal", Verb: "Heal", Hint: actionPoints.Price(healPrice)}}
	}
	add := func(command, verb string, price int, target being) {
		if g.canPay(t, nil, price) {
			choices = append(choices, offer.At(rounds.Choice{Command: command, Verb: verb, Hint: actionPoints.Price(price)}, target))
		}
	}
	for _, e := range g.exarchs(t) {
		if e.State == dead {
			add("remake", "Remake", exarchPrice, e)
		} else if e.State == discorporate && b == being(g) {
			add("revive", "Revive an exarch", reviveExarchPrice, e)
		}
	}
	for _, other := range gods {
		if other.State == dead && b == being(g) && t.NeedApproved(g) == nil {
			add("revive", "Revive a god", reviveGodPrice, other)
		}
	}
	return offer.Few(choices)
}

func makingChoices(c *rounds.Call, g *god) (choices []rounds.Choice) {
	if price := artifactAP.In(c.Table); g.Crafts < craftsPerWeek.In(c.Table) && price <= g.AP {
		hint := actionPoints.Price(price)
		if artifactMax.In(c.Table) > 0 {
			hint = offer.Hint(hint, "end the name in +1 for a bonus in combat")
		}
		choices = append(choices, rounds.Choice{Command: "craft", Verb: "Craft an artifact", Hint: hint, Blank: "Name"})
	}
	// A CM's new sheets go to whichever they made last, and cost nothing.
	if !c.CM && exarchPrice <= g.AP && offer.MayMake(c) {
		choices = append(choices, rounds.Choice{Command: "new exarch", Verb: "Make an exarch", Hint: actionPoints.Price(exarchPrice), Blank: "Name"})
	}
	return choices
}

func switchChoices(c *rounds.Call, active being) []rounds.Choice {
	gods := rounds.Only[*god](c.Owned(c.Speaker))
	beings := lists.FlatMap(gods, func(g *god) []being { return g.household(c.Table) })
	others := lists.Filter(beings, func(b being) bool { return b != active && !b.Head().Secret })
	return lists.Map(rounds.Records(offer.Few(others)), offer.PlayAs)
}
