package slow

import (
	"cmp"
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
}

func (c *Currency) count(amount int) string {
	if amount == 1 {
		return "1 " + c.One
	}
	return fmt.Sprint(amount, " ", c.Many)
}

// Field declares the field that holds the currency. The kind's Settle must call Purse.Settle.
func Field[R rounds.Record](f rounds.Field, purse func(R) Purse) *rounds.Field {
	field := rounds.IntField(f, 0, rounds.MaxAmount, func(r R) *int { return purse(r).Amount })
	set := field.Set
	field.Set = func(t *rounds.Table, r rounds.Record, a parser.Assignment) error {
		purse(r.(R)).open(t)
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

// Buy pays for a new sheet, and says so.
func (p Purse) Buy(t *rounds.Table, bought *rounds.Sheet, price int) error {
	if err := p.Pay(t, price, "the "+bought.Kind+" "+bought.Name); err != nil {
		return err
	}
	t.Narrate(rounds.Event{Kind: p.Currency.Event, Actor: p.Owner.Ref(), Amount: -price}, "%s pays for %s %s.", p.Owner, bought, p.Receipt(price))
	return nil
}

// Lend carries out a //lend.
func (p Purse) Lend(t *rounds.Table, to Purse, amount int) error {
	if err := cmp.Or(t.NeedApproved(p.Owner), p.Pay(t, amount, "lent to "+to.Owner.Name)); err != nil {
		return err
	}
	if *to.Amount+amount > rounds.MaxAmount {
		return rounds.Refusef("%s has %d, and can hold at most %s. Lend less.", to.Owner.Name, *to.Amount, p.Currency.count(rounds.MaxAmount))
	}
	to.Gain(t, amount, "lent by "+p.Owner.Name)
	t.Narrate(rounds.Event{Kind: p.Currency.Event, Actor: p.Owner.Ref(), Targets: []rounds.Ref{to.Owner.Ref()}, Amount: -amount},
		"%s lends %s to %s. %[1]s has %[4]d, and %[3]s %[5]d.", p.Owner, p.Currency.count(amount), to.Owner, *p.Amount, *to.Amount)
	return nil
}

// Spend carries out a //spend, by the owner or by one for whom it pays.
func (p Purse) Spend(t *rounds.Table, by *rounds.Sheet, amount int, story string) error {
	if err := p.Currency.checkStory(t, amount, story); err != nil {
		return err
	}
	if err := p.Pay(t, amount, story); err != nil {
		return err
	}
	t.Narrate(rounds.Event{Kind: p.Currency.Event, Actor: by.Ref(), Amount: -amount, What: story},
		"%s spends %s%s (%d left).", by, p.Currency.count(amount), Purpose(story), *p.Amount)
	return nil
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
