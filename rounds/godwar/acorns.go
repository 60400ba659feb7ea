package godwar

import (
	"rollbot/internal/speech"
	"rollbot/rounds"
	"rollbot/rounds/internal/slow"
)

var acorns = &slow.Currency{One: "acorn", Many: "acorns", Key: "acorns", Event: transacted, More: func(*rounds.Table) string {
	return speech.Own("Another Valkyrie can !lend some, and a won war brings more.")
}}

func (v *valkyrie) purse() slow.Purse {
	return slow.Purse{Currency: acorns, Owner: v.Head(), Amount: &v.Acorns}
}

// Currency names what a table's own kinds of sheet cost.
func (engine) Currency() string {
	return acorns.Many
}

// Charge has the Valkyrie at the top of a new sheet's holders pay for it.
func (engine) Charge(t *rounds.Table, bought rounds.Record, price int) error {
	if price <= 0 {
		return nil
	}
	v, ok := t.Sheet(t.Root(bought).ID).(*valkyrie)
	if !ok {
		return rounds.Refusef("%s costs acorns, which only a Valkyrie has. Make it for one, with for=VALKYRIE.", bought.Head().Name)
	}
	return v.purse().Buy(t, bought.Head(), price)
}

var (
	amountArg   = &rounds.Arg{Name: "N", Form: rounds.Number}
	unitsArg    = &rounds.Arg{Name: "acorns", Form: rounds.Keyword, Optional: true}
	unitArg     = &rounds.Arg{Name: "acorn", Form: rounds.Keyword, Optional: true}
	borrowerArg = valkyrieArg(false)
	storyArg    = &rounds.Arg{Name: "TEXT", Form: rounds.Text}
	auditedArg  = valkyrieArg(true)
)

func valkyrieArg(optional bool) *rounds.Arg {
	return &rounds.Arg{Name: "VALKYRIE", Noun: "Valkyrie", Optional: optional, Among: func(c *rounds.Call) []rounds.Record { return c.All("valkyrie") }}
}

var acornCommands = []*rounds.Command{{
	Name: "lend", Args: []*rounds.Arg{amountArg, unitsArg, unitArg, borrowerArg},
	Summary:  "Moves acorns to another Valkyrie.",
	Examples: []string{"lend 2 to Sigrun"},
	Ready:    needValkyrie, Run: lend,
}, {
	Name: "spend", Args: []*rounds.Arg{amountArg, unitsArg, unitArg, storyArg},
	Summary:  "Pays acorns for anything in the story.",
	Examples: []string{"spend 3 on a cask of mead"},
	Ready:    needValkyrie,
	Run: func(c *rounds.Call) error {
		return own(c).purse().Spend(c.Table, own(c).Head(), c.Number(amountArg), c.Text(storyArg))
	},
}, {
	Name: "ledger", Aliases: []string{"acorns"}, Args: slow.LedgerArgs(auditedArg), Lookup: true,
	Summary:  "Shows a Valkyrie's acorns, and her gains and payments: ten to a page, from the latest.",
	Examples: []string{"ledger Sigrun", "ledger Sigrun 2", "ledger"},
	Run:      showLedger,
}}

func lend(c *rounds.Call) error {
	from, to := own(c), rounds.Given[*valkyrie](c, borrowerArg)
	if from == to {
		return rounds.Refusef("Those acorns are %s's already. Name another Valkyrie.", to.Name)
	}
	return from.purse().Lend(c.Table, to.purse(), c.Number(amountArg))
}

func showLedger(c *rounds.Call) error {
	if v := rounds.Given[*valkyrie](c, auditedArg); v != nil {
		return v.purse().ShowLedger(c)
	}
	if err := needValkyrie(c); err != nil {
		return err
	}
	return own(c).purse().ShowLedger(c)
}
