package slow

import (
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

// Commands returns //spend, //ledger and those of loans. ready is that of a payment, and must
// include NeedActor. units may be run into an amount. someone and something are for the examples.
func (c *Currency) Commands(ready func(*rounds.Call) error, someone, something string, units ...string) []*rounds.Command {
	n, story := &rounds.Arg{Name: "N", Form: rounds.Number, Units: units}, &rounds.Arg{Name: "TEXT", Form: rounds.Text}
	audited := KindArg(c.Payer, true)
	amount := []*rounds.Arg{n}
	for _, word := range lists.Distinct([]string{parser.Fold(c.Many), parser.Fold(c.One)}) {
		amount = append(amount, &rounds.Arg{Name: word, Form: rounds.Keyword, Optional: true})
	}
	some := slices.Concat([]*rounds.Arg{{Name: n.Name, Form: n.Form, Units: units, Optional: true}}, amount[1:])
	return append(c.loanCommands(ready, someone, some), []*rounds.Command{{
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
	}}...)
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
