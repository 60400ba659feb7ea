package parser

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"rollbot/dice"
)

var errExpandsTooFar = errors.New("those macros expand to more than 8,000 bytes; does one use itself?")

// Macros returns the dice saved under a folded name.
type Macros func(name string) (text string, ok bool)

// CheckMacroName refuses a name that a roll would read as something else.
func CheckMacroName(name string) error {
	const longest = 30
	g := grammar{scanner: scanner{text: name}, reader: &Reader{}, basic: true}
	switch {
	case name == "" || g.name() != name || isDigit(g.peek()) || utf8.RuneCountInString(name) > longest:
		return fmt.Errorf("%s cannot name a macro; use one word of at most %d letters and digits, as in axe", Quote(name), longest)
	case g.startsDice() || g.wordIsModifier() || slices.Contains([]string{"adv", "dis", "vs", "none"}, Fold(name)):
		return fmt.Errorf("%s already means something in dice; choose another name", Quote(name))
	}
	return nil
}

func (r *Reader) isMacro(word string) bool {
	if r.Macros == nil {
		return false
	}
	_, known := r.Macros(Fold(word))
	return known
}

func (g *grammar) macroAhead() (string, bool) {
	if g.reader.Macros == nil || g.name() == "" || isDigit(g.peek()) {
		return "", false
	}
	return g.reader.Macros(Fold(g.name()))
}

func (g *grammar) startsMacro() bool {
	_, known := g.macroAhead()
	return known
}

// macro reads a macro's text in the place of its name. A remark saved with it
// is left out.
func (g *grammar) macro(text string) dice.Node {
	start := g.at
	g.at += len(g.name())
	rolls, err := g.reader.stored(text, g.nesting+1)
	if err != nil {
		g.err = cmp.Or(g.err, err)
		return dice.Number{}
	}
	first := rolls[0].Expr
	if first.Repeats > 0 {
		g.setRepeats(start, int64(first.Repeats))
	}
	if first.Test != nil {
		g.setTest(first.Test)
	}
	g.hasDice, g.more = true, append(g.more, rolls[1:]...)
	return g.enclosed(first.Root, start)
}

// Stored reads dice that were accepted when they were saved. What would be
// refused as a remark today is passed over.
func (r *Reader) Stored(text string) ([]Roll, error) {
	return r.stored(text, 0)
}

func (r *Reader) stored(text string, nesting int) ([]Roll, error) {
	if nesting > maxNesting {
		return nil, errTooDeep
	}
	r.expanded += len(text)
	if r.expanded > maxExpandedBytes {
		return nil, errExpandsTooFar
	}
	rolls, err := r.rolls(text, nil, nesting)
	if err == nil || errors.Is(err, errTooDeep) || errors.Is(err, errExpandsTooFar) {
		return rolls, err
	}
	g := grammar{scanner: scanner{text: text}, reader: r, nesting: nesting, basic: true}
	g.expr.Root = g.whole()
	return []Roll{{Expr: g.expr}}, g.check()
}

// numberAhead reports whether the next word follows an operator or a comparison, and is one of the reader's Numbers.
func (g *grammar) numberAhead() (int, bool) {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(g.text[:g.at], " ("))
	if g.reader.Numbers == nil || g.name() == "" || !strings.ContainsRune("+-−*×/÷<=>≤≥", last) {
		return 0, false
	}
	return g.reader.Numbers(Fold(g.name()))
}
