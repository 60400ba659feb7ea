package rounds

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	"rollbot/dice"
	"rollbot/internal/budget"
)

// Chance returns the chance of rolling needed or more, for a prompt. It is
// empty for dice that can fail.
func (t *Table) Chance(expr dice.Expr, needed int) string {
	odds, ok := t.Odds(expr)
	if !ok {
		return ""
	}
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
	if n, err := strconv.Atoi(cmp.Or(string(d), "0")); err == nil {
		return float64(n)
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
}

// oddsCache spares each prompt from working out 2d6 again.
var oddsCache = struct {
	sync.Mutex
	known map[string]*knownOdds
}{known: map[string]*knownOdds{}}

// Odds returns the odds of some dice, as well as a prompt needs them. It reports
// false for dice that can fail, and for new ones once the budget is spent.
func (t *Table) Odds(expr dice.Expr) (dice.Odds, bool) {
	key := expr.String()
	odds, paid := t.odds[key]
	switch {
	case paid:
		return odds.Odds, odds.ok
	case t.Budget.Spent():
		return dice.Odds{}, false
	}
	// The price is the same from the cache, so that a restart changes no result.
	odds = cachedOdds(key, expr)
	t.Budget.Finalize()
	t.Budget.Spend(budget.Work(odds.Spent))
	if t.odds == nil {
		t.odds = map[string]*knownOdds{}
	}
	t.odds[key] = odds
	return odds.Odds, odds.ok
}

func cachedOdds(key string, expr dice.Expr) *knownOdds {
	const mostKept = 128
	oddsCache.Lock()
	odds, cached := oddsCache.known[key]
	oddsCache.Unlock()
	if cached {
		return odds
	}
	computed, err := expr.Odds(dice.Quick)
	odds = &knownOdds{computed, err == nil}
	oddsCache.Lock()
	defer oddsCache.Unlock()
	if len(oddsCache.known) >= mostKept {
		clear(oddsCache.known)
	}
	oddsCache.known[key] = odds
	return odds
}
