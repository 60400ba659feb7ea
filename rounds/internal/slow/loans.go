package slow

import (
	"cmp"
	"fmt"
	"rollbot/internal/lists"
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/offer"
	"slices"
	"strings"
)

// LoanWords are for a game's Words.Newer.
var LoanWords = []string{"repay", "pay back", "give back", "forgive", "loans", "debts"}

// Lendable is a kind of thing that a game lends besides its currency.
type Lendable struct {
	// Own, Borrowed and Lent name one that the actor may lend, must give back, or is owed.
	Own, Borrowed, Lent *rounds.Arg
	Lend                func(call *rounds.Call, thing rounds.Record, to Payer) error
	Return, Forgive     func(call *rounds.Call, thing rounds.Record) error
	// Owed names those that a payer must give back, with their lenders.
	Owed func(*rounds.Table, Payer) []Debt
}

// Debt is something that is owed, in words.
type Debt struct {
	To   rounds.ID
	What string
}

// loans are those that one payer has taken, from the oldest.
type loans struct {
	Open []loan `json:"open,omitempty"`
}

type loan struct {
	From   rounds.ID `json:"from"`
	Amount int       `json:"amount"`
}

func loansOf(t *rounds.Table, borrower Payer) *loans {
	return rounds.State[loans](t, fmt.Sprintf("loans/%d", borrower.Head().ID))
}

func (l *loans) owed(to Payer) int {
	return lists.First(l.Open, func(one loan) bool { return one.From == to.Head().ID }).Amount
}

func (l *loans) change(to Payer, by int) {
	at := slices.IndexFunc(l.Open, func(one loan) bool { return one.From == to.Head().ID })
	if at < 0 {
		at, l.Open = len(l.Open), append(l.Open, loan{From: to.Head().ID})
	}
	if l.Open[at].Amount += by; l.Open[at].Amount == 0 {
		l.Open = slices.Delete(l.Open, at, at+1)
	}
}

func isKnown(t *rounds.Table, id rounds.ID) bool {
	sheet := t.Sheet(id).Head()
	return !sheet.Deleted && (!sheet.Secret || t.Secrets)
}

// Debts words what a payer owes, as in "2 AP to Thor". One to a sheet that is gone has lapsed.
func (c *Currency) Debts(t *rounds.Table, borrower Payer) []Debt {
	debts := lists.Map(loansOf(t, borrower).Open, func(l loan) Debt { return Debt{l.From, c.count(l.Amount)} })
	if c.Things != nil {
		debts = append(debts, c.Things.Owed(t, borrower)...)
	}
	return lists.Filter(debts, func(d Debt) bool { return isKnown(t, d.To) })
}

// Owing words some debts, as in "owes 2 AP to Thor". It is empty for none.
func Owing(t *rounds.Table, debts []Debt) string {
	if len(debts) == 0 {
		return ""
	}
	return "owes " + rounds.Some(lists.Map(debts, func(d Debt) string { return d.What + " to " + t.Sheet(d.To).Head().Name }), "and")
}

// loanCommands take the arguments of an amount, of which the first is its number.
func (c *Currency) loanCommands(ready func(*rounds.Call) error, someone string, amount []*rounds.Arg) []*rounds.Command {
	n, needed, other, things := amount[0], KindArg(c.Payer, false), KindArg(c.Payer, true), cmp.Or(c.Things, &Lendable{})
	args := func(thing, payer *rounds.Arg) []*rounds.Arg {
		return slices.DeleteFunc(append(slices.Clip(amount), thing, payer), func(arg *rounds.Arg) bool { return arg == nil })
	}
	// either runs the command for a thing if one is named, and otherwise for an amount.
	either := func(thing *rounds.Arg, ofThing func(*rounds.Call, rounds.Record) error, ofAmount func(*rounds.Call) error) func(*rounds.Call) error {
		return func(call *rounds.Call) error {
			switch {
			case thing == nil || !call.Has(thing):
				return ofAmount(call)
			case call.Has(n):
				return rounds.Refusef("Name either some %s or one %s, and not both.", c.Many, strings.ToLower(thing.Name))
			}
			return ofThing(call, rounds.Given[rounds.Record](call, thing))
		}
	}
	return []*rounds.Command{{
		Name: "lend", Args: args(things.Own, needed),
		Summary:  "Lends to another " + c.Payer + ". It is remembered until it is repaid or forgiven.",
		Examples: []string{"lend 2 to " + someone},
		Ready:    ready,
		Run: either(things.Own,
			func(call *rounds.Call, thing rounds.Record) error {
				return things.Lend(call, thing, rounds.Given[Payer](call, needed))
			},
			func(call *rounds.Call) error { return c.lend(call, rounds.Given[Payer](call, needed), call.Number(n)) }),
	}, {
		Name: "repay", Aliases: []string{"pay back", "give back"}, Args: args(things.Borrowed, other),
		Summary:  "Pays a loan back: all of it, or N.",
		Examples: []string{"repay 1 to " + someone, "repay"},
		Ready:    ready,
		Run: either(things.Borrowed, things.Return,
			func(call *rounds.Call) error { return c.repay(call, rounds.Given[Payer](call, other), call.Number(n)) }),
	}, {
		Name: "forgive", Args: args(things.Lent, other),
		Summary:  "Makes a gift of what you have lent: all of it, or N.",
		Examples: []string{"forgive " + someone},
		Ready:    c.NeedActor,
		Run: either(things.Lent, things.Forgive,
			func(call *rounds.Call) error {
				return c.forgive(call, rounds.Given[Payer](call, other), call.Number(n))
			}),
	}, {
		Name: "loans", Aliases: []string{"debts"}, Args: []*rounds.Arg{other}, Lookup: true,
		Summary:  "Lists who owes what: everyone, or what one " + c.Payer + " owes and is owed.",
		Examples: []string{"loans " + someone, "loans"},
		Run: func(call *rounds.Call) error {
			call.Sayf("%s", cmp.Or(c.describeLoans(call.Table, rounds.Given[Payer](call, other)), "Nothing is owed."))
			return nil
		},
	}}
}

func (c *Currency) payers(t *rounds.Table) []Payer {
	return rounds.Only[Payer](t.All(strings.ToLower(c.Payer)))
}

// describeLoans tells of those that one payer has a part in, or with nil of all.
func (c *Currency) describeLoans(t *rounds.Table, of Payer) string {
	const mostShown = 20
	var told []string
	for _, borrower := range c.payers(t) {
		debts := lists.Filter(c.Debts(t, borrower), func(d Debt) bool { return of == nil || of == borrower || d.To == of.Head().ID })
		if len(debts) > 0 && len(told) == mostShown {
			told = append(told, speech.Own("For the rest, type !loans NAME."))
			break
		} else if len(debts) > 0 {
			told = append(told, borrower.Head().String()+" "+Owing(t, debts)+".")
		}
	}
	return strings.Join(told, " ")
}

// lend first pays back what the lender owes the borrower, so that two never owe each other.
func (c *Currency) lend(call *rounds.Call, borrower Payer, amount int) error {
	t, lender := call.Table, payerOf(call)
	from, to := lender.Purse(), borrower.Purse()
	repaid := min(amount, loansOf(t, lender).owed(borrower))
	verb, past := "lends", "lent"
	if repaid == amount {
		verb, past = "repays", "repaid"
	}
	switch {
	case amount == 0:
		return rounds.Refusef("Say how much, as in !lend 2 to %s", rounds.Typed(to.Owner.Name))
	case lender == borrower:
		return rounds.Refusef("That is %s's own purse. Name another %s.", to.Owner.Name, c.Payer)
	}
	if err := cmp.Or(t.NeedApproved(lender), c.pay(t, lender, borrower, amount, past+" to "+to.Owner.Name)); err != nil {
		return err
	}
	if *to.Amount+amount > rounds.MaxAmount {
		return rounds.Refusef("%s has %d, and can hold at most %s. Lend less.", to.Owner.Name, *to.Amount, c.count(rounds.MaxAmount))
	}
	to.Gain(t, amount, past+" by "+from.Owner.Name)
	loansOf(t, lender).change(borrower, -repaid)
	loansOf(t, borrower).change(lender, amount-repaid)
	t.Narrate(rounds.Event{Kind: c.Event, Actor: from.Owner.Ref(), Targets: []rounds.Ref{to.Owner.Ref()}, Amount: -amount},
		"%s %s %s to %s. %[1]s has %[5]d, and %[4]s %[6]d.", from.Owner, verb, c.count(amount), to.Owner, *from.Amount, *to.Amount)
	if repaid > 0 || loansOf(t, borrower).owed(lender) > amount {
		t.Sayf("%s", c.standing(t, lender, borrower))
	}
	return nil
}

// standing says which of two owes the other how much of the currency.
func (c *Currency) standing(t *rounds.Table, one, other Payer) string {
	if loansOf(t, one).owed(other) == 0 {
		one, other = other, one
	}
	if owed := loansOf(t, one).owed(other); owed > 0 {
		return fmt.Sprintf("%s owes %s %s.", one.Head(), other.Head(), c.count(owed))
	}
	return "They are even."
}

// partner returns the other party to a loan, who needs no naming if there is only one, and how much of it is meant.
func (c *Currency) partner(t *rounds.Table, named Payer, amount int, owed func(Payer) int) (Payer, int, error) {
	partners := lists.Filter(c.payers(t), func(p Payer) bool { return (named == nil || p == named) && owed(p) > 0 })
	switch {
	case len(partners) == 0:
		return nil, 0, rounds.Refusef("There is no such loan of %s. !loans shows who owes what.", c.Many)
	case len(partners) > 1:
		return nil, 0, rounds.Refusef("Say which loan: that with %s.", rounds.Named(partners, "or"))
	case amount > owed(partners[0]):
		return nil, 0, rounds.Refusef("That loan is only of %s. Name that much, or no number.", c.count(owed(partners[0])))
	}
	return partners[0], cmp.Or(amount, owed(partners[0])), nil
}

func (c *Currency) repay(call *rounds.Call, named Payer, amount int) error {
	lender, amount, err := c.partner(call.Table, named, amount, loansOf(call.Table, payerOf(call)).owed)
	if err != nil {
		return err
	}
	return c.lend(call, lender, amount)
}

func (c *Currency) forgive(call *rounds.Call, named Payer, amount int) error {
	t, lender := call.Table, payerOf(call)
	borrower, amount, err := c.partner(t, named, amount, func(p Payer) int { return loansOf(t, p).owed(lender) })
	if err != nil {
		return err
	}
	loansOf(t, borrower).change(lender, -amount)
	t.Narrate(rounds.Event{Kind: c.Event, Actor: lender.Head().Ref(), Targets: []rounds.Ref{borrower.Head().Ref()}},
		"%s forgives %s %s.", lender.Head(), borrower.Head(), c.count(amount))
	t.Sayf("%s", c.standing(t, lender, borrower))
	return nil
}

// loanChoices are for paying back what a payer owes, and forgiving what some others owe it.
func loanChoices[R rounds.Record](t *rounds.Table, p Purse, others []R) (choices []rounds.Choice) {
	own := rounds.Load[Payer](t, p.Owner.ID)
	for _, other := range rounds.Only[Payer](rounds.Records(others)) {
		if owed := loansOf(t, own).owed(other); owed > 0 && owed <= *p.Amount && t.NeedApproved(own) == nil {
			choices = append(choices, offer.At(rounds.Choice{Command: "repay", Verb: "Repay", Hint: p.Currency.count(owed)}, other))
		} else if lent := loansOf(t, other).owed(own); lent > 0 {
			choices = append(choices, offer.At(rounds.Choice{Command: "forgive", Verb: "Forgive", Hint: p.Currency.count(lent), Final: true}, other))
		}
	}
	return offer.Few(choices)
}
