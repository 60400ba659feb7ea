package rounds

import (
	"cmp"
	"strconv"
	"strings"

	"rollbot/dice"
	"rollbot/internal/budget"
	"rollbot/internal/cache"
)

// Chance returns the chance of rolling needed or more, for a prompt. It is
// empty for dice that can fail.
func (t *Table) Chance(expr dice.Expr, needed int) string {
	odds := t.oddsOf(expr)
	if !odds.ok {
		return ""
	}
	return odds.chances.Of(needed, func() string { return percentage(odds.Odds, needed) })
}

func percentage(odds dice.Odds, needed int) string {
	chance := odds.Chance(dice.Condition{Is: dice.AtLeast, Value: int64(needed)})
	hundredths := strings.Replace(chance.FloatString(2), ".", "", 1)
	percent := cmp.Or(strings.TrimLeft(hundredths, "0"), "0")
	switch {
	case odds.Samples > 0:
		return "about " + percent + "%"
	case percent == "0" && chance.Sign() > 0:
		return "<1%"
	case percent == "100" && !chance.IsInt():
		return ">99%"
	default:
		return percent + "%"
	}
}

// Mean returns the mean of some dice, or 0 if they can fail. Once the budget is
// spent, dice that would take more work count as 0 too.
func (t *Table) Mean(d Dice) float64 {
	t.Budget.Spend(budget.Look)
	if !strings.Contains(string(d), "d") { // A failed Atoi allocates.
		if n, err := strconv.Atoi(cmp.Or(string(d), "0")); err == nil {
			return float64(n)
		}
	}
	const shortDice = 16
	mean, known := t.means[d]
	if known || len(d) > shortDice && t.Budget.Spent() {
		return mean
	}
	t.Budget.Spend(budget.Notation(len(d)))
	expr := d.Expr()
	mean, plain := expr.PlainMean()
	if !plain {
		mean = 0
		if odds, ok := t.Odds(expr); ok {
			mean = odds.Mean()
		}
	}
	if t.means == nil {
		t.means = map[Dice]float64{}
	}
	t.means[d] = mean
	return mean
}

type knownOdds struct {
	dice.Odds
	ok bool
	// chances are by the number that is needed.
	chances cache.Memo[int, string]
}

// oddsCache spares each prompt from working out 2d6 again.
var oddsCache cache.Memo[string, *knownOdds]

// Odds returns the odds of some dice, as well as a prompt needs them. It reports
// false for dice that can fail, and for new ones once the budget is spent.
func (t *Table) Odds(expr dice.Expr) (dice.Odds, bool) {
	odds := t.oddsOf(expr)
	return odds.Odds, odds.ok
}

func (t *Table) oddsOf(expr dice.Expr) *knownOdds {
	key := expr.String()
	odds, paid := t.odds[key]
	switch {
	case paid:
		return odds
	case t.Budget.Spent():
		return &knownOdds{}
	}
	// The price is the same from the cache, so that a restart changes no result.
	odds = oddsCache.Of(key, func() *knownOdds {
		computed, err := expr.Odds(dice.Quick)
		return &knownOdds{Odds: computed, ok: err == nil}
	})
	t.Budget.Finalize()
	t.Budget.Spend(budget.Work(odds.Spent))
	if t.odds == nil {
		t.odds = map[string]*knownOdds{}
	}
	t.odds[key] = odds
	return odds
}
