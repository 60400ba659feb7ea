package divine

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"rollbot/internal/speech"
	"rollbot/parser"
	"rollbot/rounds"
)

const (
	// A ledger keeps its latest entries. The journal has them all.
	keptEntries  = 10
	maxReasonLen = 60
	maxStoryLen  = 250
)

// ledger accounts for a god's AP, which always equals its balance.
type ledger struct {
	// Carried is the sum of the entries that are no longer kept.
	Carried int     `json:"carried,omitempty"`
	Entries []entry `json:"entries,omitempty"`
}

type entry struct {
	At     time.Time `json:"at"`
	Amount int       `json:"amount"`
	Reason string    `json:"reason"`
}

func (g *god) ledger(t *rounds.Table) *ledger {
	return rounds.State[ledger](t, "ledger/"+strconv.FormatUint(uint64(g.ID), 10))
}

func (l *ledger) balance() int {
	balance := l.Carried
	for _, e := range l.Entries {
		balance += e.Amount
	}
	return balance
}

func (l *ledger) enter(t *rounds.Table, amount int, reason string) {
	if amount == 0 {
		return
	}
	if len(l.Entries) == keptEntries {
		l.Carried, l.Entries = l.Carried+l.Entries[0].Amount, l.Entries[1:]
	}
	l.Entries = append(l.Entries, entry{t.Now, amount, parser.Shorten(reason, maxReasonLen)})
}

// gain changes the god's AP, with no questions asked.
func (g *god) gain(t *rounds.Table, amount int, reason string) {
	g.AP += amount
	g.ledger(t).enter(t, amount, reason)
}

// spend pays for anything that has no part in an open combat.
func (g *god) spend(t *rounds.Table, price int, reason string) error {
	return g.spendIn(t, nil, price, reason)
}

// spendIn pays for aid in a combat, which may be one that holds the household.
func (g *god) spendIn(t *rounds.Table, fight *combat, price int, reason string) error {
	switch g.State {
	case dead:
		return rounds.Refusef("%s is dead, and its AP is frozen. Another god can !revive %s for %d AP.", g.Name, rounds.Typed(g.Name), reviveGodPrice)
	case wounded:
		return rounds.Refusef("%s is wounded, and can spend or lend no AP. %s", g.Name, g.cure(t))
	}
	if fight == nil || !slices.ContainsFunc(g.household(t), fight.holds) {
		if err := g.needPeace(t); err != nil {
			return err
		}
	}
	return g.pay(t, price, reason)
}

func (g *god) pay(t *rounds.Table, price int, reason string) error {
	if price > g.AP {
		return rounds.Refusef("That costs %d AP, and %s has %d. Another god can !lend some, and the rollover is %s.", price, g.Name, g.AP, nextRollover(t))
	}
	g.gain(t, -price, reason)
	return nil
}

func (g *god) needPeace(t *rounds.Table) error {
	if b := g.engaged(t); b != nil {
		return rounds.Refusef("%s is in a combat. Until it ends, %s cannot craft, lend, borrow or spend, other than to !aid or !summon in it.", b.Head().Name, g.Name)
	}
	return nil
}

// receipt follows a payment, as in "(2 AP, 8 left)".
func (g *god) receipt(price int) string {
	if price == 0 {
		return "(free)"
	}
	return fmt.Sprintf("(%d AP, %d left)", price, g.AP)
}

var (
	amountArg   = &rounds.Arg{Name: "N", Form: rounds.Number}
	unitArg     = &rounds.Arg{Name: "ap", Form: rounds.Keyword, Optional: true}
	borrowerArg = godArg(false)
	storyArg    = &rounds.Arg{Name: "TEXT", Form: rounds.Text}
	auditedArg  = godArg(true)
)

var purseCommands = []*rounds.Command{{
	Name: "lend", Args: []*rounds.Arg{amountArg, unitArg, borrowerArg},
	Summary:  "Moves AP to another god.",
	Examples: []string{"lend 2 to Thor"},
	Ready:    needPresentActor, Run: lend,
}, {
	Name: "spend", Args: []*rounds.Arg{amountArg, unitArg, storyArg},
	Summary:  "Pays for anything else in the story.",
	Examples: []string{"spend 3 on a mountain range"},
	Ready:    needPresentActor, Run: spendOnStory,
}, {
	Name: "ledger", Aliases: []string{"ap"}, Args: []*rounds.Arg{auditedArg}, Lookup: true,
	Summary:  "Shows a god's AP, and its latest gains and payments.",
	Examples: []string{"ledger Thor", "ledger"},
	Run:      showLedger,
}}

func lend(c *rounds.Call) error {
	from, to, amount := godOf(c.Table, own(c)), rounds.Given[*god](c, borrowerArg), c.Number(amountArg)
	if from == to {
		return rounds.Refusef("That AP is %s's already. Name another god.", to.Name)
	}
	if err := needPresent(c.Table, to); err != nil {
		return err
	}
	if err := from.spend(c.Table, amount, "lent to "+to.Name); err != nil {
		return err
	}
	if err := to.needPeace(c.Table); err != nil {
		return err
	}
	to.gain(c.Table, amount, "lent by "+from.Name)
	c.Narrate(rounds.Event{Kind: transacted, Actor: from.Ref(), Targets: []rounds.Ref{to.Ref()}, Amount: -amount},
		"%s lends %d AP to %s. %[1]s has %[4]d, and %[3]s %[5]d.", from, amount, to, from.AP, to.AP)
	return nil
}

func spendOnStory(c *rounds.Call) error {
	b, amount, story := own(c), c.Number(amountArg), c.Text(storyArg)
	g := godOf(c.Table, b)
	if err := g.spend(c.Table, amount, story); err != nil {
		return err
	}
	c.Narrate(rounds.Event{Kind: transacted, Actor: b.Head().Ref(), Amount: -amount, What: story},
		"%s spends %d AP%s (%d left).", b.Head(), amount, purpose(story), g.AP)
	return nil
}

var preposition = regexp.MustCompile(`(?i)^(on|to|for) `)

// purpose fits what a player typed to the end of a clause. If it could pass for
// further sentences of the bot's, it is quoted.
func purpose(story string) string {
	story = parser.Shorten(story, maxStoryLen)
	switch {
	case strings.ContainsAny(story, ".:([→"):
		return ": " + speech.Typed(story)
	case preposition.MatchString(story):
		return " " + story
	}
	return ": " + story
}

func showLedger(c *rounds.Call) error {
	g := rounds.Given[*god](c, auditedArg)
	if g == nil {
		b, err := actor(c)
		if err != nil {
			return err
		}
		g = godOf(c.Table, b)
	}
	book := g.ledger(c.Table)
	var lines []string
	var lastDay string
	for _, e := range slices.Backward(book.Entries) {
		line := fmt.Sprintf("%+d %s", e.Amount, e.Reason)
		if day := c.Day(e.At); day != lastDay {
			line, lastDay = day+": "+line, day
		}
		lines = append(lines, line)
	}
	if book.Carried != 0 {
		lines = append(lines, fmt.Sprintf("%d from before", book.Carried))
	}
	c.Sayf("%s has %s.", g, rounds.Bold(fmt.Sprint(g.AP, " AP")))
	if lines != nil {
		c.Sayf("%s.", strings.Join(lines, "; "))
	}
	return nil
}
