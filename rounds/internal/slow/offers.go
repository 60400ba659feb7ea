package slow

import (
	"rollbot/rounds"
	"rollbot/rounds/internal/offer"
)

// FirstSheetOffers let someone who has no character make their one sheet of a kind.
func FirstSheetOffers(c *rounds.Call, kind, noun string) []rounds.Question {
	if !offer.MayMake(c) || OnlyOne(c, kind) != nil {
		return nil
	}
	return offer.Question("new", "You have no "+noun+".", rounds.Choice{Command: "new " + kind, Verb: "Make a " + noun, Blank: "Name"})
}

// Entries counts the lines of the ledger, and so changes with each payment.
func (p Purse) Entries(t *rounds.Table) int {
	latest := p.latest(t)
	return latest.Filed*pageLength + len(latest.Entries)
}

// SpendingOffers are //spend, and the loans with each of some borrowers.
func SpendingOffers[R rounds.Record](t *rounds.Table, p Purse, borrowers []R) []rounds.Question {
	if *p.Amount == 0 {
		return nil
	}
	choices := []rounds.Choice{{Command: "spend", Verb: "Spend", Blank: "How many, and on what"}}
	for _, borrower := range borrowers {
		// The quotes keep the typed number from being read as part of the name.
		if to := borrower.Head(); to != p.Owner && t.NeedApproved(p.Owner) == nil && len(choices) <= offer.MostRivals {
			choices = append(choices, rounds.Choice{Command: `lend to "` + to.Name + `"`, Verb: "Lend", Target: to.Ref(), Blank: "How many"})
		}
	}
	open := loanChoices(t, p, borrowers)
	choices = append(choices, open...)
	return offer.Question(offer.Key("purse", p.Owner.ID, p.Entries(t), len(open)), p.Owner.Name+" has "+p.Currency.count(*p.Amount)+".", choices...)
}

// Price is the hint of a choice that costs so much.
func (c *Currency) Price(amount int) string {
	if amount == 0 {
		return "free"
	}
	return c.count(amount)
}
