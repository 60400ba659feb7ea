package parser

import (
	"strings"

	"rollbot/dice"
)

// startsDice reports whether a pool comes next. "dodge" and "dfoo" are words.
func (g *grammar) startsDice() bool {
	ahead := g.scanner
	if ahead.take("-dice") || ahead.take("-sides") {
		return true
	}
	for isDigit(ahead.peek()) {
		ahead.at++
	}
	counted := ahead.at > g.at
	if !ahead.take("d") {
		return false
	}
	if counted || isDigit(ahead.peek()) || ahead.peek() == '%' {
		return true
	}
	return ahead.take("f") && (ahead.name() == "" || strings.ContainsAny(ahead.name(), "0123456789"))
}

func (g *grammar) pool() dice.Node {
	pool := &dice.Pool{Count: 1}
	if g.peek() == '-' {
		return g.aolPool()
	}
	if count, ok := g.number(); ok {
		pool.Count = clampInt(count)
	}
	g.take("d")
	switch sides, ok := g.number(); {
	case ok:
		pool.Sides = clampInt(sides)
	case g.take("%"):
		pool.Sides = 100
	case g.take("f"):
		pool.Sides, pool.Fate = 3, true
	default:
		g.fail("say how many sides, as in 2d6")
	}

	for more := true; more; {
		more = g.modifier(pool) || g.spacedModifier(pool)
	}
	pool.Label = g.label()
	return pool
}

// aolPool reads "-dice4-sides8", in either order and with either part left out.
func (g *grammar) aolPool() dice.Node {
	pool := &dice.Pool{Count: 2, Sides: 6}
	part := func(name string, target *int) bool {
		if !g.takeSpaced(name) {
			return false
		}
		n, ok := g.number()
		if !ok {
			g.fail("give a number, as in -dice4-sides8")
		}
		*target = clampInt(n)
		return true
	}
	counted := part("-dice", &pool.Count)
	if part("-sides", &pool.Sides) && !counted {
		part("-dice", &pool.Count)
	}
	return pool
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

// wordIsModifier reports whether the next word is wholly modifiers and ends in
// a number: "k3" is, while "keep" is a remark and "d6" is a die.
func (g *grammar) wordIsModifier() bool {
	// Nobody means a die of one side, so "4d6 d1" drops one.
	if g.startsDice() && Fold(g.name()) != "d1" {
		return false
	}
	trial, pool := grammar{scanner: g.scanner}, dice.Pool{Sides: 1}
	for more := true; more; {
		more = trial.modifier(&pool)
	}
	return trial.err == nil && trial.at > g.at && isDigit(trial.text[trial.at-1]) &&
		trial.name() == "" && trial.peek() != '\''
}

// modifier reads one modifier into pool, if one comes next.
func (g *grammar) modifier(pool *dice.Pool) bool {
	start := g.at
	repeated := false
	switch {
	case g.take("ro"):
		pool.Rerolls = append(pool.Rerolls, dice.Reroll{When: g.condition(dice.Equal), Once: true})
	case g.take("rr"), g.take("r"):
		pool.Rerolls = append(pool.Rerolls, dice.Reroll{When: g.condition(dice.Equal)})
	case g.peek() == '!' || g.peek() == 'e':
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
	if repeated && g.err == nil {
		g.at = start
		g.fail("those dice already have that modifier; give it once")
	}
	return true
}

func (g *grammar) requiredNumber() int64 {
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
	if !lettered {
		g.take("!")
		explosion.Compound = g.take("!")
	}
	ahead := *g
	_, compared := ahead.comparison()
	switch {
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
	if n, ok := g.number(); ok {
		s.Count = clampInt(n)
	}
	return s
}
