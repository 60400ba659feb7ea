package parser

import (
	"regexp"
	"slices"
	"strings"

	"rollbot/dice"
)

func (g *grammar) modifiers(pool *dice.Pool) {
	for g.modifier(pool) || g.spacedModifier(pool) {
		g.modified = true
	}
}

func (g *grammar) spacedModifier(pool *dice.Pool) bool {
	if !g.take(" ") {
		return false
	}
	if g.wordIsModifier() {
		return g.modifier(pool)
	}
	g.at--
	return false
}

// afterModifier matches more notation, or the end of the roll.
var afterModifier = regexp.MustCompile(`^ ?($|[-+*/%<>=,;&)}]|[a-z]{1,3} ?\d)`)

// wordIsModifier reports whether the next word is wholly modifiers: "k3" and
// "kh" are, while "keep" is a remark and "d6" is a die.
func (g *grammar) wordIsModifier() bool {
	// Nobody means a die of one side, so "4d6 d1" drops one.
	if g.startsDice() && Fold(g.name()) != "d1" {
		return false
	}
	// With a space on each side, this is "not equal", and no explosion.
	if strings.HasPrefix(g.rest(), "!= ") && strings.HasSuffix(g.text[:g.at], " ") || g.formula != nil && strings.HasPrefix(g.rest(), "!=") {
		return false
	}
	trial, pool := *g, dice.Pool{Sides: 1}
	trial.basic = g.basic || g.startsMacro()
	for more := true; more; {
		more = trial.modifier(&pool)
	}
	if trial.err != nil || trial.at == g.at || trial.name() != "" || trial.peek() == '\'' {
		return false
	}
	word, _, spaced := strings.Cut(g.text[g.at:trial.at], " ")
	switch {
	case isDigit(g.text[trial.at-1]) && !spaced:
		return true
	case trial.basic:
		return false
	case slices.Contains([]string{"kh", "kl", "dh", "dl", "ie"}, strings.ToLower(word)):
		return true
	}
	// "max 5 feet" and "e poi" are remarks.
	oneLetter := strings.EqualFold(word, "k") || strings.EqualFold(word, "e")
	return (spaced || oneLetter) && afterModifier.MatchString(trial.rest())
}

// modifier reads one modifier into pool, if one comes next.
func (g *grammar) modifier(pool *dice.Pool) bool {
	start := g.at
	repeated := false
	switch {
	case g.take("ro"):
		pool.Rerolls = append(pool.Rerolls, dice.Reroll{When: g.condition(dice.Equal), Once: true})
	case g.take("rr"), g.take("r"), !g.basic && g.take("ir"):
		pool.Rerolls = append(pool.Rerolls, dice.Reroll{When: g.condition(dice.Equal)})
	case g.peek() == '!' || g.peek() == 'e' || g.takeIndefinite():
		repeated, pool.Explode = pool.Explode != nil, g.explosion(pool)
	case g.take("min"), g.take("mi"):
		repeated, pool.Min = pool.Min != nil, new(g.requiredNumber())
	case g.take("max"), g.take("ma"):
		repeated, pool.Max = pool.Max != nil, new(g.requiredNumber())
	case g.take("k"):
		pool.Selects = append(pool.Selects, g.selection(dice.Select{Highest: true}))
	case g.take("d"):
		pool.Selects = append(pool.Selects, g.selection(dice.Select{Drop: true}))
	case g.take("t"), g.take("cs"):
		repeated, pool.Success = pool.Success != nil, new(g.condition(dice.AtLeast))
	case g.take("f"), g.take("cf"):
		repeated, pool.Failure = pool.Failure != nil, new(g.condition(dice.AtMost))
	default:
		return false
	}
	if repeated {
		g.failAt(start, "those dice already have that modifier; give it once")
	}
	return true
}

// takeIndefinite moves past the "i" of "ie". Every explosion here is indefinite.
func (g *grammar) takeIndefinite() bool {
	if g.basic || !g.take("ie") {
		return false
	}
	g.at--
	return true
}

// skipToNumber moves past the space in "kh 3". A modifier that needs no number
// leaves one that starts the remark, as in "kh 2nd try".
func (g *grammar) skipToNumber() {
	ahead := g.scanner
	if !g.basic && ahead.take(" ") && numberAlone.MatchString(ahead.name()) {
		g.at = ahead.at
	}
}

func (g *grammar) requiredNumber() int64 {
	g.skipToNumber()
	n, ok := g.signedNumber()
	if !ok {
		g.fail("a modifier needs its number, as in 4d6r1; put a space before a remark")
	}
	return n
}

func (g *grammar) condition(implied dice.Comparison) dice.Condition {
	is, ok := g.comparison()
	if !ok {
		is = implied
	}
	return dice.Condition{Is: is, Value: g.requiredNumber()}
}

func (g *grammar) explosion(pool *dice.Pool) *dice.Explosion {
	explosion := &dice.Explosion{When: dice.Condition{Is: dice.Equal, Value: pool.Top()}}
	lettered := g.take("e")
	if lettered {
		g.skipToNumber()
	} else {
		g.take("!")
		explosion.Compound = g.take("!")
	}
	ahead := *g
	_, compared := ahead.comparison()
	switch {
	case g.formula != nil && !lettered && g.peek() == '=':
		g.failAt(g.at-1, "a ! straight after dice explodes them; for not equal write 1d6 != 3, with spaces")
	case compared, lettered && isDigit(g.peek()):
		explosion.When = g.condition(dice.Equal)
	case isDigit(g.peek()):
		// Other bots disagree on whether d6!5 means 5 exactly, or 5 and up.
		g.fail("write !>=5 for 5 or more, or e5 for exactly 5")
	}
	return explosion
}

func (g *grammar) selection(s dice.Select) dice.Select {
	if g.take("h") {
		s.Highest = true
	} else if g.take("l") {
		s.Highest = false
	}
	s.Count = 1
	g.skipToNumber()
	if n, ok := g.number(); ok {
		s.Count = clampInt(n)
	}
	return s
}
