package commands

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"rollbot/dice"
)

// explainOdds gives the odds of a roll's points, to follow those of its total.
// They are exact for dice with no modifiers, and sampled for the rest.
func (table scoreTable) explainOdds(
	ctx context.Context, expr dice.Expr, effort dice.Effort,
) (text string, sampled bool, err error) {
	if table == nil || expr.Dice() == 0 {
		return "", false, nil
	}
	lead := ". Points: "
	if expr.Test != nil {
		lead = fmt.Sprintf(". Points %s %d: ", expr.Test.Is, expr.Test.Value)
	}
	// pointsOfDie rolls up to two dice for each range.
	if expr.Dice()*2*len(table) <= dice.MaxDice {
		if points, ok := table.pointsOf(expr.Root); ok {
			expr.Root = points
			odds, err := expr.OddsContext(ctx, effort)
			if err != nil {
				return "", false, err
			}
			return lead + describeOdds(expr, odds), odds.Samples > 0, nil
		}
	}
	text, err = table.estimateOdds(ctx, expr, effort)
	return lead + text, true, err
}

// pointsOf returns dice whose total has the odds of a node's points. It reports
// false if the node has a modifier or a function.
func (table scoreTable) pointsOf(node dice.Node) (dice.Node, bool) {
	switch n := node.(type) {
	case dice.Number, dice.Decimal:
		return dice.Number{}, true
	case dice.Group:
		return table.pointsOf(n.Inner)
	case dice.Negation:
		return table.pointsOf(n.Of)
	case dice.Binary:
		left, leftIsPlain := table.pointsOf(n.Left)
		right, rightIsPlain := table.pointsOf(n.Right)
		return dice.Binary{Op: '+', Left: left, Right: right}, leftIsPlain && rightIsPlain
	case *dice.Pool:
		die, sum := table.pointsOfDie(n.Sides), dice.Node(dice.Number{})
		for range n.Count {
			sum = dice.Binary{Op: '+', Left: sum, Right: die}
		}
		_, plain := dice.Expr{Root: n}.PlainMean()
		return sum, plain && !n.Fate
	}
	return nil, false
}

// pointsOfDie goes down through the faces at which the points change. A die that
// has reached one of them scores its points, unless it passes on to the next; a
// smaller die, which counts 0 or 1, has the chance of that.
func (table scoreTable) pointsOfDie(sides int) dice.Node {
	starts := []int{1}
	for _, r := range table {
		starts = append(starts, r.low, r.high+1)
	}
	starts = slices.DeleteFunc(starts, func(face int) bool { return face < 1 || face > sides })
	slices.Sort(starts)
	starts = slices.Compact(starts)

	pointsAt := func(i int) dice.Node { return dice.Number{Value: int64(table.points(int64(starts[i])))} }
	points := pointsAt(len(starts) - 1)
	for i := len(starts) - 2; i >= 0; i-- {
		beyond := dice.Condition{Is: dice.Above, Value: int64(starts[i+1] - starts[i])}
		passes := &dice.Pool{Count: 1, Sides: sides - starts[i] + 1, Success: &beyond}
		gain := dice.Binary{Op: '-', Left: points, Right: pointsAt(i)}
		points = dice.Binary{Op: '+', Left: pointsAt(i), Right: dice.Binary{Op: '*', Left: passes, Right: gain}}
	}
	return points
}

// estimateOdds scores trial rolls. Their seed is fixed, so that a question always gets the same answer.
func (table scoreTable) estimateOdds(ctx context.Context, expr dice.Expr, effort dice.Effort) (string, error) {
	const mostSamples = 100_000
	expr.Repeats = 1
	source, costOfTerms := dice.NewStream(dice.Seed{}, 0), 20+len(expr.String())
	seen, samples := map[int64]int64{}, 0
	for left := int(effort); left > 0 && samples < mostSamples; samples++ {
		roll, err := expr.Roll(source, dice.MaxDice)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return "", err
		}
		var points int64
		for _, face := range roll.Kept()[0] {
			points += int64(table.points(face))
		}
		seen[points]++
		left -= 2*roll.Drawn() + costOfTerms
	}

	var sum, passed int64
	for points, times := range seen {
		sum += points * times
		if expr.Test != nil && meets(points, *expr.Test) {
			passed += times
		}
	}
	if expr.Test != nil {
		return asEstimate(describeChance(big.NewRat(passed, int64(samples)), false), samples), nil
	}
	totals, mean := slices.Sorted(maps.Keys(seen)), decimal(float64(sum)/float64(samples))
	return asEstimate(fmt.Sprintf("mean %s, seen from %d to %d", mean, totals[0], totals[len(totals)-1]), samples), nil
}

// meets asks the odds of a constant, which is certain to meet a test or to fail it.
func meets(points int64, test dice.Condition) bool {
	odds, _ := dice.Expr{Root: dice.Number{Value: points}}.Odds(dice.Quick) // A constant cannot fail.
	return odds.Chance(test).Sign() > 0
}
