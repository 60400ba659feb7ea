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
	spaced := counted && ahead.take(" ")
	if !ahead.take("d") {
		return false
	}
	if !spaced && (counted || isDigit(ahead.peek()) || ahead.peek() == '%') {
		return true
	}
	if ahead.take(" ") || !spaced && ahead.take("ice") {
		return !g.basic && isDigit(ahead.peek()) && !g.startsMacro() && (!spaced || !g.reader.isMacro("d"))
	}
	return !spaced && ahead.take("f") && (ahead.name() == "" || strings.ContainsAny(ahead.name(), "0123456789"))
}

func (g *grammar) pool() *dice.Pool {
	g.hasDice = true
	pool := &dice.Pool{Count: 1}
	if g.peek() == '-' {
		return g.aolPool()
	}
	count, counted := g.number()
	if counted {
		pool.Count = clampInt(count)
	}
	g.takeSpaced("d")
	if !counted {
		g.take("ice")
	}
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

	g.modifiers(pool)
	pool.Label = g.label()
	return pool
}

// aolPool reads "-dice4-sides8", in either order and with either part left out.
func (g *grammar) aolPool() *dice.Pool {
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
