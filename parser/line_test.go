package parser

import (
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"
)

var prefixes = []string{"!", "//", "/"}

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"\x02bold\x02 \x0304,12red\x03 \x04ff0000hex\x0f": "bold red hex",
		"\x03042d6":                 "2d6",
		"\x034,x":                   ",x",
		" a\u00a0\t b\u200b\u202e ": "a b",
		"“Þóra’s”":                  `"Þóra's"`,
		"e\u0301 r\u200doll":        "é roll",
		"a\r\nb\x00\x01\x1b[31mc":   "a bc",
	} {
		if got := Clean(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestFold(t *testing.T) {
	for a, b := range map[string]string{"STRASSE": "straße", "ΟΔΥΣΣΕΥΣ": "οδυσσευς", "Ａnn": "ann", "E\u0301": "é"} {
		if Fold(a) != Fold(b) {
			t.Errorf("%s is %s, and %s is %s", a, Fold(a), b, Fold(b))
		}
	}
}

func TestParseLine(t *testing.T) {
	for text, want := range map[string]Line{
		"hello":                 {NotCalled, "hello", ""},
		"///roll.":              {ByPrefix, "roll", ""},
		"! roll":                {Loosely, "roll", ""},
		"RollBot: !roll # a! b": {ByName, "roll", "a! b"},
		"rollbot roll":          {Loosely, "roll", ""},
		`!new char "A # B"`:     {ByPrefix, `new char "A # B"`, ""},
		"!attack R2d2!":         {ByPrefix, "attack R2d2", ""},
		"!roll 1d20+5!":         {ByPrefix, "roll 1d20+5", ""},
		"!roll 1d6!":            {ByPrefix, "roll 1d6!", ""},
		"!roll 3x4d6k3!!.":      {ByPrefix, "roll 3x4d6k3!!", ""},
		"!set Jab damage=d6!":   {ByPrefix, "set Jab damage=d6!", ""},
	} {
		if got := ParseLine(text, prefixes, "rollbot"); got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestAssignments(t *testing.T) {
	got, err := Assignments(`HP -= 5, note="a b=c" and damage=2d6>=1 + 2 speed+=1`)
	want := []Assignment{{"hp", -1, "5"}, {"note", 0, "a b=c"}, {"damage", 0, "2d6>=1 + 2"}, {"speed", 1, "1"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
	for _, text := range []string{"", "hp", "x hp=1", "hp= speed=1"} {
		if got, err := Assignments(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "1H 30m": 90 * time.Minute, "1.5 days": 36 * time.Hour,
		"": 0, "5": 0, "-1h": 0, "1h x": 0, "99999999d": 0,
	} {
		if got, err := Duration(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %v (%v), want %v", text, got, err, want)
		}
	}
}

func FuzzLine(f *testing.F) {
	f.Add("\x0304rollbot: //set “Þóra the Red”.'a b' hp+=1, team=\"x y\" # label")
	f.Fuzz(func(t *testing.T, text string) {
		clean := Clean(text)
		if !utf8.ValidString(clean) || strings.ContainsFunc(clean, unicode.IsControl) {
			t.Fatalf("%q is cleaned to %q", text, clean)
		}
		_, rest := CutCommand(ParseLine(clean, prefixes, "rollbot").Body)
		for _, word := range Words(rest) {
			if !utf8.ValidString(word.Text) || !utf8.ValidString(rest[word.Offset:]) {
				t.Fatalf("%q has the word %+v", rest, word)
			}
		}
		assignments, _ := Assignments(rest)
		for _, a := range assignments {
			if a.Key == "" {
				t.Fatalf("%q has the assignment %+v", rest, a)
			}
		}
	})
}
