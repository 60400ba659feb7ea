package rounds

import (
	"math/big"
	"sync"

	"rollbot/dice"
)

// Chance returns the chance of rolling needed or more, for a prompt. It is
// empty for dice that can fail.
func Chance(expr dice.Expr, needed int) string {
	odds, ok := quickOdds(expr)
	if !ok {
		return ""
	}
	chance := odds.Chance(dice.Condition{Is: dice.AtLeast, Value: int64(needed)})
	percent := new(big.Rat).Mul(chance, big.NewRat(100, 1)).FloatString(0)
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

// oddsCache spares each prompt from working out 2d6 again.
var oddsCache = struct {
	sync.Mutex
	known map[string]dice.Odds
}{known: map[string]dice.Odds{}}

func quickOdds(expr dice.Expr) (dice.Odds, bool) {
	const mostKept = 128
	key := expr.String()
	oddsCache.Lock()
	odds, ok := oddsCache.known[key]
	oddsCache.Unlock()
	if ok {
		return odds, true
	}

	odds, err := expr.Odds(dice.Quick)
	if err != nil {
		return odds, false
	}
	oddsCache.Lock()
	defer oddsCache.Unlock()
	if len(oddsCache.known) >= mostKept {
		clear(oddsCache.known)
	}
	oddsCache.known[key] = odds
	return odds, true
}
