package referee

import (
	"fmt"
	"strings"
	"testing"

	"rollbot/internal/table"
)

func TestPastALimitTheRefusalNamesIt(t *testing.T) {
	b := newBench(t, Options{})
	b.post(said(cam, "!new npc Orc count=500"), said(cam, "!fight"), said(cam, "!add Orc1"))
	for i := range 20 {
		b.expect(said(cam, fmt.Sprintf("!effect Orc1 Hex%d hit=1", i)), "puts Hex")
	}
	for i := range table.MaxMacros {
		b.expect(said(cam, fmt.Sprintf("!macro axe%d 1d6", i)), "saves axe")
	}
	for line, want := range map[string]string{
		"!new npc Imp count=501":              "from 1 to 500",
		"!new npc " + strings.Repeat("x", 41): "at most 40 letters",
		"!new npc Imp hp=1000001":             "to 1000000",
		"!roll " + strings.Repeat("y", 2001):  "under 2000 bytes",
		"!add Orc*":                           "at most 100 fighters",
		"!new power Jab count=101 for=Orc1":   "holds 100 things",
		"!new power Jab count=10 for=Orc*":    "has 5000 sheets",
		"!force" + strings.Repeat(" 1", 101):  "at most 100",
		"!effect Orc1 Hex20 hit=1":            "has 20 effects",
		"!macro sword 1d8":                    "have 200 macros",
	} {
		b.expect(said(cam, line), want)
	}
	b.expect(said(cam, "!list power"), "There is none yet")
}
