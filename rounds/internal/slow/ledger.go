package slow

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"rollbot/internal/lists"
	"rollbot/parser"
	"rollbot/rounds"
)

const (
	pageLength   = 10
	maxReasonLen = 60
)

// leaf is up to pageLength entries of a ledger. Only the latest leaf changes:
// a full one is filed away, so that no command rewrites the whole ledger.
type leaf struct {
	// Carried is the balance before its first entry.
	Carried int     `json:"carried,omitempty"`
	Entries []entry `json:"entries,omitempty"`
	// Filed counts the leaves before it.
	Filed int `json:"filed,omitempty"`
}

type entry struct {
	At     time.Time `json:"at"`
	Amount int       `json:"amount"`
	Reason string    `json:"reason"`
}

// after returns the balance after the leaf's first n entries.
func (l *leaf) after(n int) int {
	return l.Carried + lists.Sum(l.Entries[:n], func(e entry) int { return e.Amount })
}

func (l *leaf) balance() int {
	return l.after(len(l.Entries))
}

func (p Purse) latest(t *rounds.Table) *leaf {
	return rounds.State[leaf](t, fmt.Sprintf("ledger/%d", p.Owner.ID))
}

// leaf counts from 0, the oldest.
func (p Purse) leaf(t *rounds.Table, number int) *leaf {
	if latest := p.latest(t); number == latest.Filed {
		return latest
	}
	return p.filed(t, number)
}

func (p Purse) filed(t *rounds.Table, number int) *leaf {
	return rounds.State[leaf](t, fmt.Sprintf("ledger/%d/%d", p.Owner.ID, number))
}

// open precedes a change. A stored sheet may hold an amount and have no ledger yet.
func (p Purse) open(t *rounds.Table) {
	if latest := p.latest(t); len(latest.Entries) == 0 {
		latest.Carried = *p.Amount
	}
}

// enter records a change that has been made.
func (p Purse) enter(t *rounds.Table, amount int, reason string) {
	reason = parser.Shorten(reason, maxReasonLen)
	if t.Label != "" {
		reason = parser.Shorten(t.Label, maxReasonLen) + " (" + reason + ")"
	}
	latest := p.latest(t)
	if len(latest.Entries) == pageLength {
		*p.filed(t, latest.Filed) = *latest
		*latest = leaf{Carried: latest.balance(), Filed: latest.Filed + 1}
	}
	latest.Entries = append(latest.Entries, entry{t.Now, amount, reason})
	t.Emit(rounds.Event{Kind: rounds.Booked, Actor: p.Owner.Ref(), Amount: amount, What: reason, New: strconv.Itoa(*p.Amount)})
}

// Settle enters what an edit of the owner's sheet did to the amount.
func (p Purse) Settle(t *rounds.Table, edit rounds.Edit) {
	if !edit.Made && !edit.Sets(p.Currency.Key) {
		return
	}
	switch change := *p.Amount - p.latest(t).balance(); {
	case change == 0:
	case edit.Made:
		p.enter(t, change, "to start with")
	case t.Speaker == 0:
		p.enter(t, change, "set")
	default:
		p.enter(t, change, "set by "+t.Nick(t.Speaker))
	}
}

// Check reports an amount that the ledger does not account for.
func (p Purse) Check(t *rounds.Table) error {
	latest := p.latest(t)
	if *p.Amount < 0 || len(latest.Entries) > 0 && latest.balance() != *p.Amount {
		return fmt.Errorf("%s has %s, and its ledger %d", p.Owner.Name, p.Currency.count(*p.Amount), latest.balance())
	}
	for number := range latest.Filed {
		if filed := p.leaf(t, number); len(filed.Entries) != pageLength || filed.balance() != p.leaf(t, number+1).Carried {
			return fmt.Errorf("leaf %d of %s's ledger does not lead to the next", number, p.Owner.Name)
		}
	}
	return nil
}

// LedgerItem words a rounds.Booked event without its actor.
func (c *Currency) LedgerItem(e rounds.Event) string {
	change := "+" + c.count(e.Amount)
	if e.Amount < 0 {
		change = "-" + c.count(-e.Amount)
	}
	return fmt.Sprintf("%s, %s (now %s)", change, e.What, e.New)
}

var (
	// The word keeps "God1 page 2" from being read as the name God12.
	pageWord = &rounds.Arg{Name: "page", Form: rounds.Keyword, Optional: true}
	pageArg  = &rounds.Arg{Name: "N", Form: rounds.Number, Optional: true}
)

// showLedger carries out a //ledger. Page 1 has the latest entries.
func (p Purse) showLedger(c *rounds.Call) error {
	total, page := p.Entries(c.Table), max(1, c.Number(pageArg))
	pages := max(1, (total+pageLength-1)/pageLength)
	if page > pages {
		return rounds.Refusef("%s's ledger has %s. Type !ledger %s page %d", p.Owner.Name, rounds.Count(pages, "page"), rounds.Typed(p.Owner.Name), pages)
	}

	end := total - (page-1)*pageLength
	start := max(0, end-pageLength)
	var entries []entry
	for i := start; i < end; i++ {
		entries = append(entries, p.leaf(c.Table, i/pageLength).Entries[i%pageLength])
	}
	lines, before := dated(c.Table, entries), *p.Amount
	if total > 0 {
		before = p.leaf(c.Table, start/pageLength).after(start % pageLength)
	}
	if before != 0 {
		lines = append(lines, fmt.Sprintf("%d from before", before))
	}

	c.Sayf("%s has %s.", p.Owner, rounds.Bold(p.Currency.count(*p.Amount)))
	if owing := Owing(c.Table, p.Currency.Debts(c.Table, rounds.Load[Payer](c.Table, p.Owner.ID))); owing != "" {
		c.Sayf("%s %s.", p.Owner, owing)
	}
	if lines != nil {
		c.Sayf("%s.", strings.Join(lines, "; "))
	}
	switch {
	case page < pages:
		c.Sayf("Page %d of %d; for older ones, !ledger %s page %d", page, pages, rounds.Typed(p.Owner.Name), page+1)
	case pages > 1:
		c.Sayf("Page %d of %d.", page, pages)
	}
	return nil
}

// dated words entries from the latest, with each day named once.
func dated(t *rounds.Table, entries []entry) []string {
	var lines []string
	var lastDay string
	for _, e := range slices.Backward(entries) {
		line := fmt.Sprintf("%+d %s", e.Amount, e.Reason)
		if day := t.Day(e.At); day != lastDay {
			line, lastDay = day+": "+line, day
		}
		lines = append(lines, line)
	}
	return lines
}
