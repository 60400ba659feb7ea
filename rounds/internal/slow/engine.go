package slow

import (
	"fmt"
	"strings"

	"rollbot/internal/contract"
	"rollbot/rounds"
)

// Engine is the part of a contract.Engine and a rounds.Seller that slow games have alike.
type Engine struct {
	contract.Defaults
	currency *Currency
	traits   *contract.Traits
}

// NewEngine returns the engine of a game whose players pay in a currency.
func NewEngine(currency *Currency, traits contract.Traits) Engine {
	traits.Currency = currency.Many
	return Engine{currency: currency, traits: &traits}
}

// Traits implements contract.Engine.
func (g Engine) Traits() *contract.Traits {
	return g.traits
}

// Currency implements rounds.Seller.
func (g Engine) Currency() string {
	return g.currency.Many
}

// Charge has the Payer at the top of a new sheet's holders pay for it.
func (g Engine) Charge(t *rounds.Table, bought rounds.Record, price int) error {
	if price <= 0 {
		return nil
	}
	c, sheet := g.currency, bought.Head()
	payer, ok := t.Sheet(t.Root(bought).ID).(Payer)
	if !ok {
		return rounds.Refusef("%s costs %s, which only a %s has. Make it for one, with for=%s.",
			sheet.Name, c.Many, c.Payer, strings.ToUpper(c.Payer))
	}
	p := payer.Purse()
	if err := c.pay(t, payer, nil, price, "the "+sheet.Kind+" "+sheet.Name); err != nil {
		return err
	}
	paid := rounds.Event{Kind: c.Event, Actor: p.Owner.Ref(), Amount: -price}
	t.Narrate(paid, "%s pays for %s %s.", p.Owner, sheet, p.Receipt(price))
	return nil
}

// Tell words the lines of a ledger. A slow game's other events carry their own Text.
func (g Engine) Tell(e rounds.Event) (rounds.Telling, bool) {
	if e.Kind != rounds.Booked {
		return g.Defaults.Tell(e)
	}
	return rounds.Telling{Clause: fmt.Sprintf("%s's ledger: %s", e.Actor, g.currency.LedgerItem(e)), Minor: true}, true
}
