package commands

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"rollbot/dice"
	"rollbot/internal/speech"
	"rollbot/parser"
)

// doubtAbout returns a note on rolls that may not be what their writer meant.
func doubtAbout(c *Context, requests []parser.Roll) string {
	for _, request := range requests {
		if note := cmp.Or(notationNote(request), unusedFieldNote(c, request)); note != "" {
			return note
		}
	}
	first := requests[0]
	if len(requests) == 1 && first.Expr.Dice() == 0 {
		return speech.Own(" (no die was rolled; !roll d20 rolls one)")
	}
	if first.Bare && first.Remark != "" && !strings.Contains(first.Remark, " ") {
		if nearest, typos := parser.Nearest(first.Remark, slices.Sorted(maps.Keys(c.Macros.Usable()))); typos == 1 {
			return " (that was the usual roll; your macro is " + nearest + ")"
		}
	}
	return ""
}

func uncountedNote(partOfRemark string) string {
	if partOfRemark == "" {
		return ""
	}
	return " (" + quoted(partOfRemark, 36) + " is in the remark, and does not count)"
}

// notationNote points out notation that does not count, or that means something else to other bots.
func notationNote(request parser.Roll) string {
	return cmp.Or(uncountedNote(request.Unread()), strictBoundNote(request.Expr), summedPoolNote(request.Expr))
}

// strictBound matches a label, to pass over it, or a modifier's < or > in
// printed dice. A test of the total is printed with spaces.
var strictBound = regexp.MustCompile(`\[[^]]*]|([<>])(-?\d+)`)

func strictBoundNote(expr dice.Expr) string {
	printed := expr.String()
	if !strings.ContainsAny(printed, "<>") {
		return ""
	}
	for _, match := range strictBound.FindAllStringSubmatch(printed, -1) {
		if sign, bound := match[1], match[2]; sign != "" {
			return fmt.Sprintf(" (here %s%s leaves out %[2]s; to include it, as some bots do, write %[1]s=%[2]s)",
				sign, bound)
		}
	}
	return ""
}

// summedPoolNote is for 5d10>7, where the target is a high face, and too low for the sum.
func summedPoolNote(expr dice.Expr) string {
	const leastDice = 3
	pool, ok := expr.Root.(*dice.Pool)
	if !ok || expr.Test == nil || pool.Count < leastDice || pool.Fate || pool.Success != nil || pool.Selects != nil {
		return ""
	}
	test := *expr.Test
	if test.Is != dice.Above && test.Is != dice.AtLeast || test.Value <= pool.Top()/2 || test.Value > pool.Top() {
		return ""
	}
	return fmt.Sprintf(" (that tests the sum; to count dice, as some bots do, write %dd%dt%d)",
		pool.Count, pool.Sides, test.Value)
}

// unusedFieldNote is for one of the table's own numbers that was read as a remark, as
// in "d20 cool", "d20 to bluff vs cool", or "cool" from someone who has no character.
func unusedFieldNote(c *Context, request parser.Roll) string {
	if request.Remark == "" {
		return ""
	}
	versus := versusWord.FindStringSubmatch(request.Remark)
	if versus != nil && request.Expr.Test == nil && isOwnNumber(c, parser.Fold(versus[1])) {
		return uncountedNote("vs " + versus[1])
	}
	if _, plain := request.Expr.Root.(*dice.Pool); !plain && !request.Bare {
		return ""
	}
	word := strings.Trim(parser.Fold(request.Remark), "; ")
	switch _, has := numberOnSheet(c, word); {
	case !isOwnNumber(c, word):
		return ""
	case has:
		return fmt.Sprintf(" (%s is a remark here; +%[1]s adds it)", word)
	}
	return fmt.Sprintf(" (%s is a remark here, since you play nobody who has it)", word)
}
