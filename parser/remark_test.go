package parser

import (
	"strings"
	"testing"
)

func tableReader() *Reader {
	macros := map[string]string{
		"axe": "1d12+3", "kh": "3", "x2": "4", "floor": "5", "dice9": "6", "both": "1d20+9 to hit; 1d8+2 damage",
		"old": "1d20+1 sw8", "older": "1d1 ie then 2d6", "bonus": "+2", "sneak": "stealth d20+5",
	}
	return &Reader{
		Usual:  twoDice,
		Macros: func(name string) (string, bool) { text, ok := macros[name]; return text, ok },
		IsName: func(word string) bool { return word == "Orc2" || word == "C3-D2" },
	}
}

// borrowed maps notation from other bots to how it is read.
var borrowed = map[string]string{
	"stealth d20+5":                       "1d20+5 # stealth",
	"(Attack) 1d20 + 5 with feeling":      "1d20+5 # Attack with feeling",
	"to hit Orc2: 1d20":                   "1d20 # to hit Orc2",
	"adv d20+5":                           "1d20+5 adv",
	"[[1d20+5]]":                          "1d20+5",
	"[[1d4+1]]*2":                         "(1d4+1)*2",
	"I swing [[1d20 vs 9]] at it":         "1d20 >= 9 # I swing at it",
	"d 20":                                "1d20",
	"2 d 6":                               "2d6",
	"2 d6":                                "2x1d6",
	"１ｄ２０＋３ 攻撃！":                          "1d20+3 # 攻撃！",
	"1d20 – 2":                            "1d20-2",
	"1d20 — 2nd try":                      "1d20 # — 2nd try",
	"DICE15":                              "1d15",
	"1d20 adv +5":                         "1d20+5 adv",
	"1+1d20 dis * 2 vs 9":                 "1+1d20*2 dis >= 9",
	"adv +5":                              "2d6+5 adv",
	"d20+5 advantage":                     "1d20+5 adv",
	"d20+5 with disadvantage":             "1d20+5 dis",
	"disadvantage":                        "2d6 dis",
	"1d20 adv - quietly":                  "1d20 adv # - quietly",
	"2d20 kl":                             "2d20kl1",
	"4d6 dl 1 strength":                   "4d6dl1 # strength",
	"4d6 k 3":                             "4d6kh3",
	"3d10 t8 ie10":                        "3d10!t8",
	"3d6 ir1":                             "3d6r1",
	"d20 max 5 feet":                      "1d20 # max 5 feet",
	"2d6+5 x3":                            "3x2d6+5",
	"d20+4 dc 18":                         "1d20+4 >= 18",
	"d20 vs DC18 x3":                      "3x1d20 >= 18",
	"1d8+3 slashing + 1d6 fire":           "1d8+3[slashing]+1d6[fire]",
	"1d8 cold + 1d6 fire + 2 vs 9":        "1d8[cold]+1d6[fire]+2 >= 9",
	"7 (1d8 + 3) slashing damage":         "1d8+3 # slashing damage",
	"Hit: 7 (1d8 + 3) plus 3 (1d6) fire":  "(1d8+3)+1d6 # Hit fire",
	"1d20+9; 1d8+2":                       "1d20+9 | 1d8+2",
	"1d20 to hit, if so, 1d8 and d4 & d6": "1d20 # to hit, if so | 1d8 | 1d4 | 1d6",
	"hit d20;fire and ice 2d6":            "1d20 # hit | 2d6 # fire and ice",
	"d20, axe":                            "1d20 | 1d12+3",
	"d20, axe raised":                     "1d20 # axe raised",
	"2d6*1.5":                             "2d6*1.5",
	"2d6*1.5 fire + 1d4":                  "2d6*1.5[fire]+1d4",
	"2d6*.5":                              "2d6*0.5",
	"(1+2)d6k2":                           "(1+2)d6kh2",
	"1d100 % 10":                          "1d100 % 10",
	"{1d8,1d6 adv}k1>=5":                  "{1d8, 1d6 adv}kh1 >= 5",
	"CEIL(5/2)+max(1d4,2)":                "ceil(5/2)+max(1d4, 2)",
	"d100 spot (+20 lens, -20 fog)":       "1d100 # spot (+20 lens, -20 fog)",
	"d20 2nd try":                         "1d20 # 2nd try",
	"d20 30 feet":                         "1d20 # 30 feet",
	"d20 to hit Orc7":                     "1d20 # to hit Orc7",
	"d20 C3-D2 beeps":                     "1d20 # C3-D2 beeps",
	"d20 I'd 20 of them":                  "1d20 # I'd 20 of them",
	"8d6 ! Fireball":                      "8d6 # ! Fireball",
	"at Orc2 for 1,000 gold":              "2d6 # at Orc2 for 1,000 gold",
	"d20 # sw8 and 2d6":                   "1d20 # sw8 and 2d6",
	".5*d6":                               "0.5*1d6",
	"climb - 2 more to go":                "2d6 # climb - 2 more to go",
	"to hit":                              "2d6 # to hit",
	"d20 B":                               "1d20 # B",
	"4d6k3 I hope":                        "4d6kh3 # I hope",
	"4d6k3 B-52":                          "4d6kh3 # B-52",
	"d20 a K9 bites":                      "1d20 # a K9 bites",
	// A macro goes before a new word, and stored dice are never refused.
	"2d20 kh":     "2d20 # kh",
	"d6 x2":       "1d6 # x2",
	"floor+dice9": "5+6",
	"both":        "1d20+9 | 1d8+2 # damage",
	"old+older":   "(1d20+1)+1d1",
	"d20+bonus":   "1d20+2",
	"sneak":       "1d20+5",
}

func TestNotationFromOtherBots(t *testing.T) {
	for text, want := range borrowed {
		rolls, err := tableReader().Rolls(text)
		var read []string
		for _, roll := range rolls {
			read = append(read, strings.TrimSuffix(roll.Expr.String()+" # "+roll.Remark, " # "))
		}
		if got := strings.Join(read, " | "); got != want {
			t.Errorf("%q: got %s (%v), want %s", text, got, err, want)
		}
	}
}

// noRemarks maps what is neither notation nor a remark to part of its error.
var noRemarks = map[string]string{
	".5":                                "whole number",
	"½":                                 "needs an operator",
	"d20 .5":                            "needs an operator",
	"d20 vs .5":                         "must be whole",
	"wit + 4":                           "macro",
	"wit - 4":                           "macro",
	"wit: +4":                           "macro",
	"wit + 4, quickly":                  "macro",
	"wit + .5":                          "macro",
	"6d10 t7 c":                         `"c" at character 9`,
	"6d10 t7 c + 1":                     `"c" at character 9`,
	"6d10 c t7":                         `"c" at character 6`,
	"4d6k3 s; d6":                       "no modifier",
	"p 1d20":                            "!secret",
	"qx8":                               `"qx8" at character 1`,
	"3 qx8":                             `"qx8" at character 3`,
	"quick qx8":                         `"qx8" at character 7`,
	"qx8 2d6":                           `"qx8" at character 1`,
	"d20; qx8":                          `"qx8" at character 6`,
	"4d6 t4ds":                          `" # "`,
	"5 7 spec knife":                    "list of numbers",
	"[1, 2, 3]":                         "list of numbers",
	"d20 then 2d6":                      `"2d6" at character 10`,
	"d20 (or 2d6, 3d6)":                 "stand in a remark",
	"d20 vs 15 +5":                      `"+5" at character 11`,
	"d20 adv + str":                     "cannot join",
	"2d6 ^ 2":                           "cannot join",
	"2d6 x 2":                           "cannot join",
	"d20, adv":                          "straight after",
	"kl 3":                              "straight after",
	"climb -2":                          "macro",
	"level 3 d20":                       "where the dice start",
	"back stab + 1d6":                   "where the dice start",
	"2 (1d8+3)":                         "not the average",
	"{4d6}k3":                           "whole parts",
	"{1d6, 1d8}>4":                      "successes",
	"{1d6, 1d8}!":                       "only keeps or drops",
	"min(1d6)":                          "two values",
	"ceil(1d6/0)":                       "zero",
	"1d6 % 0":                           "zero",
	"1d6*1.0000000001":                  "decimal places",
	"(2-2)d6":                           "no dice",
	"100x1" + strings.Repeat("+1", 400): "too much arithmetic",
}

func TestARemarkHoldsNoNotation(t *testing.T) {
	for text, want := range noRemarks {
		if rolls, err := tableReader().Rolls(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v and %v, want %s", text, rolls, err, want)
		}
	}
}

func TestSheetsTakeTheSameNotation(t *testing.T) {
	for text, want := range map[string]string{
		"7 (1d8 + 3) slashing damage": "1d8+3", "1d8 cold + 1d6 fire": "1d8[cold]+1d6[fire]", "１ｄ６": "1d6", "4d6 kh 3": "4d6kh3",
	} {
		if expr, err := ParseDice(text, nil); err != nil || expr.String() != want {
			t.Errorf("%q: got %v and %v, want %s", text, expr, err, want)
		}
	}
}

func TestNewWordsCanStillNameMacros(t *testing.T) {
	for _, name := range []string{"kh", "x3", "dc", "ie6", "dice15", "advantage", "floor", "d", "p"} {
		if err := CheckMacroName(name); err != nil {
			t.Error(err)
		}
	}
}

func TestWhatLooksLikeNotationInARemarkIsPointedOut(t *testing.T) {
	for remark, want := range map[string]string{
		"stealth +5": "+5", "drop lowest": "drop lowest", "spot (+20 lens)": "", "take advantage of it": "",
		"stealth (adv)": "adv", "(+5)": "+5", "(DC 18)": "DC 18", "plus 5": "plus 5", "➕ 5": "➕ 5", "sword vs AC 15": "vs AC 15", "plus a grin": "",
		"wit+4": "wit+4", "wit >= 9": ">= 9", "reroll 1s": "reroll 1s", "!p": "!p", "for you <3": "", "5 km away": "",
	} {
		if got := (Roll{Remark: remark}).Unread(); got != want {
			t.Errorf("%q: got %q, want %q", remark, got, want)
		}
	}
}

func TestLook(t *testing.T) {
	for name, want := range map[string]string{"Ann\ufe0f": "ann", "\u3164": "", "\u2800": "", "\u0412ob": "bob", "\u0406an": "ian", "Orc1": "orc1", "Zoë": "zoë"} {
		if got := Look(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
