package slow

import (
	"fmt"
	"regexp"
	"strings"

	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

const maxStoryLen = 250

// Currency is what a game's players pay in.
type Currency struct {
	// One and Many are its names, as in "1 acorn" and "2 acorns".
	One, Many string
	// Aliases are other words that a player may start its name with, in lower case.
	Aliases []string
	// Key names the field that holds it.
	Key string
	// Event is the kind under which loans and payments are told.
	Event rounds.EventKind
	// More tells someone who cannot pay how to get more.
	More func(*rounds.Table) string
	// Payer is the noun for a sheet that has a purse. In lower case it is that sheet's kind.
	Payer string
	// MayPay, if set, may refuse a payment. borrower is nil unless it is a loan.
	MayPay func(t *rounds.Table, payer, borrower Payer) error
	// Things, if set, can be lent too.
	Things *Lendable
}

// Payer is a sheet that has a purse, and pays for all that it holds.
type Payer interface {
	rounds.Record
	Purse() Purse
}

func (c *Currency) pay(t *rounds.Table, payer, borrower Payer, price int, reason string) error {
	if c.MayPay != nil {
		if err := c.MayPay(t, payer, borrower); err != nil {
			return err
		}
	}
	return payer.Purse().Pay(t, price, reason)
}

func (c *Currency) count(amount int) string {
	if amount == 1 {
		return "1 " + c.One
	}
	return fmt.Sprint(amount, " ", c.Many)
}

// Field declares the field that holds the currency. The kind's Settle must call Purse.Settle.
func Field(f rounds.Field) *rounds.Field {
	field := rounds.IntField(f, 0, rounds.MaxAmount, func(p Payer) *int { return p.Purse().Amount })
	set := field.Set
	field.Set = func(t *rounds.Table, r rounds.Record, a parser.Assignment) error {
		r.(Payer).Purse().open(t)
		return set(t, r, a)
	}
	return field
}

// Purse is what one sheet has of a currency. Each change goes into its ledger.
// Whether its owner may pay just now is for the game to say.
type Purse struct {
	Currency *Currency
	Owner    *rounds.Sheet
	Amount   *int
}

// Gain changes the amount, with no questions asked.
func (p Purse) Gain(t *rounds.Table, amount int, reason string) {
	if amount != 0 {
		p.open(t)
		*p.Amount += amount
		p.enter(t, amount, reason)
	}
}

// Pay takes a price, or refuses if the purse is short.
func (p Purse) Pay(t *rounds.Table, price int, reason string) error {
	if price > *p.Amount {
		return rounds.Refusef("That costs %s, and %s has %d. %s", p.Currency.count(price), p.Owner.Name, *p.Amount, p.Currency.More(t))
	}
	p.Gain(t, -price, reason)
	return nil
}

// Receipt follows a payment, as in "(2 AP, 8 left)".
func (p Purse) Receipt(price int) string {
	if price == 0 {
		return "(free)"
	}
	return fmt.Sprintf("(%s, %d left)", p.Currency.count(price), *p.Amount)
}

var preposition = regexp.MustCompile(`(?i)^(on|to|for) `)

// Purpose fits what a player typed to the end of a clause. If it could pass for
// further sentences of the bot's, it is quoted.
func Purpose(story string) string {
	story = parser.Shorten(story, maxStoryLen)
	switch {
	case strings.ContainsAny(story, ".:([→"):
		return ": " + speech.Typed(story)
	case preposition.MatchString(story):
		return " " + story
	}
	return ": " + story
}
