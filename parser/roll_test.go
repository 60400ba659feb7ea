package parser

import (
	"reflect"
	"strings"
	"testing"

	"rollbot/dice"
)

var twoDice = dice.Expr{Root: &dice.Pool{Count: 2, Sides: 6}}

func testMacros(name string) (string, bool) {
	text, ok := map[string]string{
		"axe": "1d12+3", "ash": "axe * 2", "luck": "d20 adv", "check": "2d6 vs 7 to be sure", "stats": "6x4d6k3",
		"loop": "1+loop", "wide": "wide+wide",
	}[name]
	return text, ok
}

// readings maps what is typed to how it is read, with any remark after " # ".
var readings = map[string]string{
	"":                          "2d6",
	"D20":                       "1d20",
	"d%":                        "1d100",
	"4df":                       "4dF",
	"-dice4-sides8":             "4d8",
	"-SIDES10 -dice1":           "1d10",
	"-dice3+1":                  "3d6+1",
	"-sides8 for luck":          "2d8 # for luck",
	"2d6 − 1 × ( 3 ÷ 2 )":       "2d6-1*(3/2)",
	"-1d4+ +2":                  "-1d4+2",
	"+2":                        "2d6+2",
	"-1 uphill":                 "2d6-1 # uphill",
	"adv":                       "2d6 adv",
	">=7":                       "2d6 >= 7",
	"4d6k3":                     "4d6kh3",
	"4d6d":                      "4d6dl1",
	"4d6 k3 r1":                 "4d6r1kh3",
	"4d6 dl1":                   "4d6dl1",
	"3d6mi2ma5":                 "3d6min2max5",
	"1d6e6":                     "1d6!",
	"1d6e5":                     "1d6!=5",
	"1d6!>=5":                   "1d6!>=5",
	"1d6! >= 5":                 "1d6! >= 5",
	"1d6!!+1":                   "1d6!!+1",
	"2d6rr<3ro3":                "2d6r<3ro3",
	"5d10cs>=7f1":               "5d10t7f1",
	"2d6vs6":                    "2d6 >= 6",
	"d20+3 vs 15 dis":           "1d20+3 dis >= 15",
	"6x4d6":                     "6x4d6",
	"6#4d6":                     "6x4d6",
	"6 4d6":                     "6x4d6",
	"1d8 [fire] + 2":            "1d8[fire]+2",
	"1d20+5 plead with him":     "1d20+5 # plead with him",
	"1d20 dodge":                "1d20 # dodge",
	"1d20 keep calm":            "1d20 # keep calm",
	"1d20 advance":              "1d20 # advance",
	"1d20 disarm":               "1d20 # disarm",
	"1d20 vs the troll":         "1d20 # vs the troll",
	"1d20 (stealth)":            "1d20 # (stealth)",
	"1d20, quietly":             "1d20 # quietly",
	"1d20 10 feet up":           "1d20 # 10 feet up",
	"defend the gate":           "2d6 # defend the gate",
	"(quietly)":                 "2d6 # (quietly)",
	"axe":                       "1d12+3",
	"AXE+2 hard":                "(1d12+3)+2 # hard",
	"ash":                       "(1d12+3)*2",
	"1d4+luck":                  "1d4+(1d20 adv)",
	"check+1":                   "2d6+1 >= 7",
	"stats":                     "6x4d6kh3",
	"3x axe":                    "3x(1d12+3)",
	"10000d1000000":             "10000d1000000",
	"100x100d6":                 "100x100d6",
	"9223372036854775807-1d6+1": "9223372036854775807-1d6+1",
	strings.Repeat("(", 32) + "1" + strings.Repeat(")", 32): strings.Repeat("(", 32) + "1" + strings.Repeat(")", 32),
}

func TestParseRoll(t *testing.T) {
	for text, want := range readings {
		roll, err := ParseRoll(text, twoDice, testMacros)
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		if got := strings.TrimSuffix(roll.Expr.String()+" # "+roll.Remark, " # "); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

// refusals maps what is typed to part of its error.
var refusals = map[string]string{
	"2d6q":                          `"q" at character 4`,
	"2dfoo":                         `"oo" at character 4`,
	"2d":                            "how many sides",
	"d0":                            "at least one side",
	"d00":                           "at least one side",
	"0d6":                           "no dice",
	"d6!5":                          "e5",
	"1d6!!!":                        "already",
	"1d20 r2d2's":                   "no dice, macro or name",
	"1d20 d6":                       "operator",
	"1d20 5":                        "operator",
	"1d20+5 k3":                     "straight after",
	"1d20+":                         "stops short",
	"1d20 + str":                    "macro",
	"sword+2":                       "macro",
	"(1d6":                          "bracket",
	"1d6)":                          "bracket",
	"1d6[fire":                      "label",
	"1.5":                           "whole",
	"2d6x3":                         "multiply",
	"2d6>=":                         "number",
	"5 adv":                         "need dice",
	"d20 adv dis":                   "already",
	"5d10f1":                        "target",
	"1d6min5max2":                   "min is above max",
	"1d1!":                          "every face",
	"1d6r<7":                        "every face",
	"1d4rr<3!>=3":                   "every face",
	"1d6+3/(2-2)":                   `"3/(2-2)": that divides by zero`,
	"1d6/(1d1-1)":                   "zero",
	"9223372036854775807+1d6":       "too big",
	"9999999999999999999999d6":      "too big",
	"10001d6":                       "10,000",
	"5001d6 adv":                    "10,000",
	"6000d6+6000d6":                 "10,000",
	"100x101d6":                     "10,000",
	"d1000001":                      "1,000,000",
	"101x1d6":                       "repeats",
	"0x1d6":                         "at least once",
	"2x stats":                      "one repeat",
	"loop":                          "32",
	"wide":                          "32",
	strings.Repeat("1+", 500) + "1": "1,000 bytes",
	strings.Repeat("(", 33) + "1" + strings.Repeat(")", 33): "32",
}

func TestParseRollRefuses(t *testing.T) {
	for text, want := range refusals {
		if roll, err := ParseRoll(text, twoDice, testMacros); err == nil {
			t.Errorf("%q was read as %s # %s", text, roll.Expr, roll.Remark)
		} else if !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestParseDiceTakesOneNumber(t *testing.T) {
	for _, text := range []string{"", "lots", "2d6 fire", "2x1d6", "2d6>=7"} {
		if expr, err := ParseDice(text, nil); err == nil {
			t.Errorf("%q was read as %s", text, expr)
		}
	}
}

// FuzzRoll checks that whatever parses can be rolled and shown, and that
// printing it and parsing that gives the same expression.
func FuzzRoll(f *testing.F) {
	for _, seeds := range []map[string]string{readings, refusals, borrowed, noRemarks} {
		for text := range seeds {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		rolls, err := (&Reader{Usual: twoDice, Macros: testMacros}).Rolls(Clean(text))
		if err != nil {
			return
		}
		first := rolls[len(rolls)-1]
		printed := first.Expr.String()
		if len(printed) <= maxNotationBytes {
			second, err := ParseRoll(printed, twoDice, nil)
			if err != nil || second.Remark != "" || !reflect.DeepEqual(first.Expr, second.Expr) {
				t.Fatalf("%q prints as %q, which reads as %+v (%v)", text, printed, second, err)
			}
		}
		roll, err := first.Expr.Roll(dice.NewStream(dice.Seed{}, 0), dice.MaxDice)
		if err == nil && (roll.Drawn() > dice.MaxDice || roll.Show(760) == "") {
			t.Fatalf("%q drew %d dice", text, roll.Drawn())
		}
	})
}
