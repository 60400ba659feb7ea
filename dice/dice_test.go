package dice_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"rollbot/dice"
	"rollbot/parser"
)

func parse(t testing.TB, text string) dice.Expr {
	t.Helper()
	roll, err := parser.ParseRoll(text, dice.Expr{Root: &dice.Pool{Count: 2, Sides: 6}}, nil)
	if err != nil || roll.Remark != "" {
		t.Fatalf("%s: %v, with the remark %q", text, err, roll.Remark)
	}
	return roll.Expr
}

// script gives its faces in order, and then ones.
type script struct {
	faces []int
	drawn int
}

func (s *script) Draw(int) int {
	s.drawn++
	if s.drawn > len(s.faces) {
		return 1
	}
	return s.faces[s.drawn-1]
}

func TestRoll(t *testing.T) {
	for _, test := range []struct {
		expr  string
		faces []int
		want  string
	}{
		{"2d6", []int{4, 3}, "4+3 = 7"},
		{"1d20", []int{12}, "12"},
		{"2d6+3*4", []int{5, 6}, "[5+6] + 3 * 4 = 23"},
		{"(1d4-10)/2", []int{3}, "(3 - 10) / 2 = -4"},
		{"7/-2", nil, "7 / -2 = -4"},
		{"-6/2", nil, "-6 / 2 = -3"},
		{"1d8[fire]+2[cold]", []int{5}, "5 fire + 2 cold = 7"},
		{"4dF", []int{3, 3, 2, 1}, "[+1 +1 0 -1] = 1"},
		{"4d6k3", []int{6, 1, 4, 5}, "[6+4+5, dropped 1] = 15"},
		{"4d6kl", []int{6, 1, 4, 5}, "[1, dropped 6 4 5] = 1"},
		{"5d6dh1dl2", []int{6, 1, 4, 5, 2}, "[4+5, dropped 6 1 2] = 9"},
		{"2d6k5", []int{1, 2}, "[1+2] = 3"},
		{"2d6d2", []int{1, 2}, "[none, dropped 1 2] = 0"},
		{"d20+3 adv", []int{4, 15}, "[15, not 4] + 3 = 18"},
		{"2d6+1d4 dis", []int{6, 6, 1, 2, 4}, "[1+2, not 6+6] + 4 = 7"},
		{"2d6!", []int{6, 6, 6, 1, 2}, "6!+6!+1+6!+2 = 21"},
		{"2d6e5", []int{6, 5, 1}, "6+5!+1 = 12"},
		{"2d6!!k1", []int{5, 6, 2}, "[(6!+2), dropped 5] = 8"},
		{"2d6!k1", []int{5, 6, 2}, "[6!, dropped 5 2] = 6"},
		{"2d6r<3", []int{1, 2, 2, 5, 6}, "1→2→5+2→6 = 11"},
		{"2d6ro1", []int{1, 5, 1}, "1→1+5 = 6"},
		// Rerolls come before explosions, and an exploded die is not rerolled.
		{"2d6!r1", []int{6, 1, 6, 1, 2}, "6!+1+1→6!+2 = 15"},
		{"3d6min2max5", []int{1, 6, 3}, "1→2+6→5+3 = 10"},
		{"1d6!!max10", []int{6, 6, 1}, "(6!+6!+1)→10 = 10"},
		{"4d10t7f1", []int{7, 6, 1, 10}, "[7✓ 6 1✗ 10✓] = 1"},
		{"2d6>7", []int{4, 3}, "4+3 = 7, failure"},
		{"2d6 vs 7", []int{4, 3}, "4+3 = 7, success"},
		{"2x1d6+1>=4", []int{2, 3}, "2 + 1 = 3, failure; 3 + 1 = 4, success (1 of 2 succeed)"},
	} {
		source := &script{faces: test.faces}
		roll, err := parse(t, test.expr).Roll(source, dice.MaxDice)
		if err != nil {
			t.Errorf("%s: %v", test.expr, err)
		} else if got := roll.Show(400); got != test.want || source.drawn != len(test.faces) {
			t.Errorf("%s drew %d dice and gave %s, want %s", test.expr, source.drawn, got, test.want)
		}
	}
}

func TestFaultsThatDependOnFaces(t *testing.T) {
	for _, test := range []struct {
		expr  string
		faces []int
		want  string
	}{
		{"1/(1d2-1)", []int{1}, "zero"},
		{"9223372036854775806+1d2", []int{2}, "too big"},
		{"1d6r1", nil, "10,000"},
		{"100x100d6!", []int{6}, "10,000"},
	} {
		source := &script{faces: test.faces}
		_, err := parse(t, test.expr).Roll(source, dice.MaxDice)
		if err == nil || !strings.Contains(err.Error(), test.want) || source.drawn > dice.MaxDice {
			t.Errorf("%s drew %d dice and gave %v, want %s", test.expr, source.drawn, err, test.want)
		}
	}
}

func TestShowShortensInSteps(t *testing.T) {
	roll, err := parse(t, "2x30d6+1").Roll(&script{faces: slices.Repeat([]int{2, 5, 5}, 20)}, dice.MaxDice)
	if err != nil {
		t.Fatal(err)
	}
	for width, want := range map[int]string{
		200: "[2+5+5+2+",
		100: "[2×10, 5×20] + 1 = 121; [2×10, 5×20] + 1 = 121",
		40:  "120 + 1 = 121; 120 + 1 = 121",
		1:   "121, 121",
	} {
		if got := roll.Show(width); !strings.HasPrefix(got, want) {
			t.Errorf("in %d bytes: got %s, want %s", width, got, want)
		}
	}
}

func TestStreamResumesAnywhere(t *testing.T) {
	seed := dice.NewSeed()
	whole := dice.NewStream(seed, 0)
	for n := range uint64(50) {
		if got, want := dice.NewStream(seed, n).Draw(1000), whole.Draw(1000); got != want {
			t.Fatalf("draw %d is %d when resumed, and %d in a run", n, got, want)
		}
	}
}

func TestStreamIsUniform(t *testing.T) {
	for _, sides := range []int{6, 7, 20, 1000} {
		const perFace = 2000
		stream, counts := dice.NewStream(dice.Seed{byte(sides)}, 0), make([]float64, sides+1)
		for range sides * perFace {
			counts[stream.Draw(sides)]++
		}
		var chiSquared float64
		for _, count := range counts[1:] {
			chiSquared += (count - perFace) * (count - perFace) / perFace
		}
		// Wilson and Hilferty's cube root is near normal; 3.3 is 0.1% in both tails.
		freedom := float64(sides - 1)
		if z := (math.Cbrt(chiSquared/freedom) - 1 + 2/(9*freedom)) / math.Sqrt(2/(9*freedom)); math.Abs(z) > 3.3 || counts[0] != 0 {
			t.Errorf("d%d: chi-squared is %.1f", sides, chiSquared)
		}
	}
}

// BenchmarkRoll covers parsing, rolling from the checkable stream, and rendering.
func BenchmarkRoll(b *testing.B) {
	for _, text := range []string{"1d20+5", "4d6kh3", "100d6"} {
		b.Run(text, func(b *testing.B) {
			stream := dice.NewStream(dice.Seed{}, 0)
			b.ReportAllocs()
			for b.Loop() {
				request, err := parser.ParseRoll(text, dice.Expr{}, nil)
				if err != nil {
					b.Fatal(err)
				}
				roll, err := request.Expr.Roll(stream, dice.MaxDice)
				if err != nil || roll.Show(760) == "" {
					b.Fatal(err)
				}
			}
		})
	}
}

func ExampleStream() {
	var seed dice.Seed
	for i := range seed {
		seed[i] = byte(i)
	}
	stream := dice.NewStream(seed, 0)
	fmt.Println(seed.Commitment())
	for range 10 {
		fmt.Print(stream.Draw(6), " ")
	}
	fmt.Println(dice.NewStream(seed, 3715).Draw(1_000_000))
	// Output:
	// 630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd
	// 5 1 5 1 1 4 6 3 6 5 354999
}

func TestFractionsAreExactUntilTheEnd(t *testing.T) {
	for text, want := range map[string]int64{
		"ceil(5/2)": 3, "floor(5/2*2)": 5, "5/2*2": 4, "round(5/2)": 3, "round(-5/2)": -2, "round(7/3)": 2, "abs(-7/2)": 4, "7*1.5": 10,
		"1*0.5+1*0.5": 1, "-7*0.5": -4, "10*0.1*3": 3, "ceil(7*0.5)": 4, "13 % 5": 3, "-1 % 5": 4, "min(4, 2, 9)": 2, "max(4, 2, 9)": 9, "{4, 2, 9}k2": 13,
	} {
		if roll, err := parse(t, text).Roll(nil, 0); err != nil || roll.Total() != want {
			t.Errorf("%s: got %v and %v, want %d", text, roll, err, want)
		}
	}
}
