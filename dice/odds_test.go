package dice_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"rollbot/dice"
)

// path follows one sequence of faces, and goes on with ones.
type path struct {
	faces, sides []int
	at           int
}

func (p *path) Draw(sides int) int {
	if p.at == len(p.faces) {
		p.faces, p.sides = append(p.faces, 1), append(p.sides, sides)
	}
	p.at++
	return p.faces[p.at-1]
}

// enumerate rolls an expression on every sequence of at most budget faces. It
// returns the chance of each total, and the chance of needing more faces.
func enumerate(expr dice.Expr, budget int) (chances map[int64]*big.Rat, unfinished *big.Rat) {
	chances, unfinished = map[int64]*big.Rat{}, new(big.Rat)
	for p := (&path{}); ; {
		p.at = 0
		roll, err := expr.Roll(p, budget)
		ways := int64(1)
		for _, sides := range p.sides {
			ways *= int64(sides)
		}
		sum := unfinished
		if err == nil {
			if chances[roll.Total()] == nil {
				chances[roll.Total()] = new(big.Rat)
			}
			sum = chances[roll.Total()]
		}
		sum.Add(sum, big.NewRat(1, ways))

		last := len(p.faces) - 1
		for last >= 0 && p.faces[last] == p.sides[last] {
			last--
		}
		if last < 0 {
			return chances, unfinished
		}
		p.faces, p.sides = p.faces[:last+1], p.sides[:last+1]
		p.faces[last]++
	}
}

func generate(r *rand.Rand, endless bool) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	pool := func() string {
		return pick("1", "2", "3") + "d" + pick("3", "4") + pick("", "", "ro1", "ro>2") + pick("", "", "min2", "max3") +
			pick("", "", "k1", "kl2", "d1", "dh1", "k2dh1") + pick("", "", "t3", "t3f1")
	}
	if endless {
		return pick("1", "2") + "d" + pick("4", "5") + pick("!", "!!", "r1", "r1ro2", "!ro1", "!!ro2", "e2") +
			pick("", "max3") + pick("", "k1", "d1", "kl2") + pick("", "", "t3") + pick("", "+1", "*2")
	}
	if r.IntN(4) == 0 {
		return strings.ReplaceAll(pick("P*1.5", "P*0.5+1d3*0.5", "P % 1d3", "-P % 3", "ceil(P/1d3)", "round(P/2-1d2/3)", "floor(P/2*1d3)", "abs(P-4)",
			"min(P, 1d4, 3)", "max(P/2, 1d3) adv", "{P, 1d4}k1", "{P, 1d3*1.5, 1d2}dl1 dis", "(1d3-1)d4k1+P", "(1+1)d3+P adv"), "P", pick("1d6", "2d3", "3d3k2", "2dF"))
	}
	return pick("", "-") + pool() + pick("", "+1d2", "*2dFk1", "/2", "-1d3*2", "/1d2", " adv", "+1 dis")
}

func TestOddsAgreeWithEnumeration(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for i := range 300 {
		endless := i%4 == 0
		text := generate(r, endless)
		expr := parse(t, text)
		odds, err := expr.Odds(dice.Thorough)
		if err != nil || odds.Samples != 0 {
			t.Fatalf("%s: %v, from %d samples", text, err, odds.Samples)
		}
		chances, unfinished := enumerate(expr, 22)
		slack, _ := unfinished.Float64()
		if !endless && slack != 0 || slack > 1e-6 {
			t.Fatalf("%s: enumeration leaves %g open", text, slack)
		}
		for total, want := range chances {
			got := odds.Chance(dice.Condition{Is: dice.Equal, Value: total})
			gap, _ := new(big.Rat).Sub(got, want).Float64()
			if !endless && got.Cmp(want) != 0 || gap < -1e-9 || gap > slack+1e-9 {
				t.Errorf("%s = %d: got %s, want %s", text, total, got.FloatString(12), want.FloatString(12))
			}
		}
	}
}

func TestOddsFigures(t *testing.T) {
	for _, test := range []struct {
		expr         string
		mean, spread float64
		sampled      bool
	}{
		{"2d6", 7, math.Sqrt(35.0 / 6), false},
		{"100d6", 350, math.Sqrt(3500.0 / 12), false},
		{"1d6!", 4.2, math.Sqrt(10.64), false},
		{"4d6k3", 15869.0 / 1296, 2.846844445311, false},
		{"5000d100", 252500, math.Sqrt(5000 * 9999.0 / 12), true},
	} {
		odds, err := parse(t, test.expr).Odds(dice.Thorough)
		if err != nil {
			t.Fatal(err)
		}
		tolerance := 1e-9
		if test.sampled {
			tolerance = test.spread / 10
		}
		if math.Abs(odds.Mean()-test.mean) > tolerance || math.Abs(odds.Spread()-test.spread) > tolerance || odds.Samples > 0 != test.sampled {
			t.Errorf("%s: mean %v and spread %v, from %d samples", test.expr, odds.Mean(), odds.Spread(), odds.Samples)
		}
	}
}

func ExampleOdds_Chance() {
	odds, _ := dice.Expr{Root: &dice.Pool{Count: 2, Sides: 6}}.Odds(dice.Quick)
	fmt.Println(odds.Chance(dice.Condition{Is: dice.AtLeast, Value: 6}))
	// Output: 13/18
}
