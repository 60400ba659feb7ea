package slow

import (
	"cmp"
	"slices"
	"strings"

	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

// NeedActor is the Ready of a command that is for a Payer, or for a character that one holds.
func (c *Currency) NeedActor(call *rounds.Call) error {
	switch actor := call.Character(); {
	case actor == nil:
		return rounds.Refusef("You have no %s. !new %s NAME makes one.", c.Payer, strings.ToLower(c.Payer))
	case !call.KindOf(actor).Playable:
		return rounds.Refusef("%s is no %s, and acts for none. !list shows those there are.", actor.Head().Name, c.Payer)
	}
	return nil
}

func payerOf(call *rounds.Call) Payer {
	return rounds.Load[Payer](call.Table, call.Root(call.Character()).ID)
}

// KindArg returns an argument that names any sheet of a kind, given the noun for one.
func KindArg(noun string, optional bool) *rounds.Arg {
	all := func(c *rounds.Call) []rounds.Record { return c.All(strings.ToLower(noun)) }
	return &rounds.Arg{Name: strings.ToUpper(noun), Noun: noun, Optional: optional, Among: all}
}

// Commands returns //lend, //spend and //ledger. ready is that of the first two, and must
// include NeedActor. units may be run into an amount. someone and something are for the examples.
func (c *Currency) Commands(ready func(*rounds.Call) error, someone, something string, units ...string) []*rounds.Command {
	n, story := &rounds.Arg{Name: "N", Form: rounds.Number, Units: units}, &rounds.Arg{Name: "TEXT", Form: rounds.Text}
	borrower, audited := KindArg(c.Payer, false), KindArg(c.Payer, true)
	amount := []*rounds.Arg{n}
	for _, word := range lists.Distinct([]string{parser.Fold(c.Many), parser.Fold(c.One)}) {
		amount = append(amount, &rounds.Arg{Name: word, Form: rounds.Keyword, Optional: true})
	}
	return []*rounds.Command{{
		Name: "lend", Args: append(slices.Clip(amount), borrower),
		Summary:  "Moves " + c.Many + " to another " + c.Payer + ".",
		Examples: []string{"lend 2 to " + someone},
		Ready:    ready,
		Run: func(call *rounds.Call) error {
			return c.lend(call, rounds.Given[Payer](call, borrower), call.Number(n))
		},
	}, {
		Name: "spend", Args: append(slices.Clip(amount), story),
		Summary:  "Pays " + c.Many + " for anything else in the story.",
		Examples: []string{"spend 3 on " + something},
		Ready:    ready,
		Run:      func(call *rounds.Call) error { return c.spend(call, call.Number(n), call.Text(story)) },
	}, {
		Name: "ledger", Aliases: []string{c.Key}, Args: []*rounds.Arg{audited, pageWord, pageArg}, Lookup: true,
		Summary:  "Shows a " + c.Payer + "'s " + c.Many + ", with the gains and payments: ten to a page, from the latest.",
		Examples: []string{"ledger " + someone, "ledger " + someone + " 2", "ledger"},
		Run: func(call *rounds.Call) error {
			if named := rounds.Given[Payer](call, audited); named != nil {
				return named.Purse().showLedger(call)
			}
			if err := c.NeedActor(call); err != nil {
				return err
			}
			return payerOf(call).Purse().showLedger(call)
		},
	}}
}

func (c *Currency) lend(call *rounds.Call, borrower Payer, amount int) error {
	t, lender := call.Table, payerOf(call)
	from, to := lender.Purse(), borrower.Purse()
	if lender == borrower {
		return rounds.Refusef("That is %s's own purse. Name another %s.", to.Owner.Name, c.Payer)
	}
	if err := cmp.Or(t.NeedApproved(lender), c.pay(t, lender, borrower, amount, "lent to "+to.Owner.Name)); err != nil {
		return err
	}
	if *to.Amount+amount > rounds.MaxAmount {
		return rounds.Refusef("%s has %d, and can hold at most %s. Lend less.", to.Owner.Name, *to.Amount, c.count(rounds.MaxAmount))
	}
	to.Gain(t, amount, "lent by "+from.Owner.Name)
	t.Narrate(rounds.Event{Kind: c.Event, Actor: from.Owner.Ref(), Targets: []rounds.Ref{to.Owner.Ref()}, Amount: -amount},
		"%s lends %s to %s. %[1]s has %[4]d, and %[3]s %[5]d.", from.Owner, c.count(amount), to.Owner, *from.Amount, *to.Amount)
	return nil
}

func (c *Currency) spend(call *rounds.Call, amount int, story string) error {
	t, payer, by := call.Table, payerOf(call), call.Character().Head()
	if err := c.checkStory(t, amount, story); err != nil {
		return err
	}
	if err := c.pay(t, payer, nil, amount, story); err != nil {
		return err
	}
	t.Narrate(rounds.Event{Kind: c.Event, Actor: by.Ref(), Amount: -amount, What: story},
		"%s spends %s%s (%d left).", by, c.count(amount), Purpose(story), *payer.Purse().Amount)
	return nil
}
