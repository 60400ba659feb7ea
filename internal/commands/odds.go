package commands

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"rollbot/dice"
	"rollbot/internal/speech"
	"rollbot/internal/table"
	"rollbot/parser"
	"rollbot/rounds"
)

var oddsArg = &rounds.Arg{Name: "DICE [>= N]", Form: rounds.Text, Optional: true}

var oddsCommands = []*Command{{
	Name: "odds", Aliases: []string{"chance"}, Args: []*rounds.Arg{oddsArg},
	Summary:  "Gives the exact chance of a test; or, with none, the mean, spread, range and shape of a roll.",
	Examples: []string{"odds 2d6>=6", "odds 4d6k3"},
	Scope:    NoTable,
	Uses:     []Use{{Reach: table.Lookup, Run: odds}},
}}

func odds(c *Context) error {
	requests, err := newDiceReader(c).Rolls(c.Text(oddsArg))
	if err != nil {
		return err
	}
	if len(requests) > maxOdds {
		return rounds.Refusef("That is %d rolls. Ask about %d at most.", len(requests), maxOdds)
	}
	if first := requests[0]; first.Bare && first.Remark != "" {
		return rounds.Refusef("%s is no dice, and no macro of yours. Try !odds 2d6>=6", parser.Quote(first.Remark))
	}
	scores := scoreRule.In(c.Table)
	answer, estimated, err := explainOdds(context.Background(), requests, scores, dice.Quick)
	if err != nil || !estimated {
		c.Sayf("%s", answer)
		return err
	}
	return c.Background(rounds.ToRoom, func(ctx context.Context) (string, error) {
		answer, _, err := explainOdds(ctx, requests, scores, dice.Thorough)
		return answer, err
	})
}

// maxOdds is how many rolls one question may hold.
const maxOdds = 4

// explainOdds shares an effort among some rolls, and reports whether it was too little.
func explainOdds(
	ctx context.Context, requests []parser.Roll, scores scoreTable, effort dice.Effort,
) (answer string, estimated bool, err error) {
	effort /= dice.Effort(len(requests))
	var answers []string
	for _, request := range requests {
		expr := request.Expr
		odds, err := expr.OddsContext(ctx, effort)
		points, sampled := "", false
		if err == nil {
			points, sampled, err = scores.explainOdds(ctx, expr, effort)
		}
		if err != nil {
			return "", false, fmt.Errorf("%s: %w", parser.Quote(expr.String()), err)
		}
		estimated = estimated || odds.Samples > 0 || sampled
		lead := parser.Shorten(expr.String(), speech.LineWidth/2) + ": "
		answers = append(answers, lead+describeOdds(expr, odds)+points+notationNote(request))
	}
	return strings.Join(answers, ". "), estimated, nil
}

func describeOdds(expr dice.Expr, odds dice.Odds) string {
	var text string
	if expr.Test != nil {
		text = describeChance(odds.Chance(*expr.Test), odds.Samples == 0 && !odds.Endless)
	} else {
		text = describeShape(odds)
	}
	if expr.Repeats > 1 {
		text += ", for each roll"
	}
	if odds.Samples > 0 {
		return asEstimate(text, odds.Samples)
	}
	return text
}

func asEstimate(figures string, samples int) string {
	return fmt.Sprintf("about %s (estimated by sampling %d rolls)", figures, samples)
}

func describeChance(chance *big.Rat, exact bool) string {
	const longestFraction = 40
	percent := new(big.Rat).Mul(chance, big.NewRat(100, 1)).FloatString(2) + "%"
	switch {
	case exact && chance.IsInt():
	case percent == "0.00%":
		percent = "<0.01%"
	case percent == "100.00%":
		percent = ">99.99%"
	}
	if exact && !chance.IsInt() && len(chance.String()) <= longestFraction {
		percent += " (" + chance.String() + ")"
	}
	return percent
}

func describeShape(odds dice.Odds) string {
	low, high := odds.Range()
	reach := fmt.Sprintf("range %d to %d", low, high)
	switch {
	case odds.Samples > 0:
		reach = fmt.Sprintf("seen from %d to %d", low, high)
	case odds.Endless:
		reach = fmt.Sprintf("nearly always %d to %d, but explosions have no limit", odds.Quantile(thinTail), odds.Quantile(1-thinTail))
	}
	return fmt.Sprintf("mean %s, spread %s, %s; %s", decimal(odds.Mean()), decimal(odds.Spread()), reach, histogram(odds))
}

// decimal gives a number to two places at most.
func decimal(n float64) string {
	return strconv.FormatFloat(math.Round(n*100)/100+0, 'f', -1, 64)
}

// thinTail is the share of rolls at each end that a histogram may leave out,
// which would otherwise squeeze the rest into a few bars.
const thinTail = 0.0005

func histogram(odds dice.Odds) string {
	const mostBars = 20
	low, high := odds.Range()
	if uint64(high-low) >= mostBars {
		low, high = odds.Quantile(thinTail), odds.Quantile(1-thinTail)
	}
	chances := odds.Histogram(low, high, mostBars)
	heights := []rune("·▁▂▃▄▅▆▇█")
	var bars strings.Builder
	for _, chance := range chances {
		bars.WriteRune(heights[int(math.Ceil(chance/slices.Max(chances)*8-1e-9))])
	}
	return fmt.Sprintf("%d %s %d", low, bars.String(), high)
}
