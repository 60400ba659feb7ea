package parser

import (
	"slices"
	"strings"
	"unicode"

	"rollbot/dice"
)

// maxLabelWords keeps a sentence from being read as a label.
const maxLabelWords = 3

// notLabels mean something else after a term.
var notLabels = []string{"adv", "dis", "advantage", "disadvantage", "with", "vs", "dc", "and", "plus", "x", "kh", "kl", "dh", "dl", "ie"}

// label reads a term's label, which is in square brackets or in plain words.
func (g *grammar) label() string {
	if g.formula != nil {
		return ""
	}
	start := g.at
	g.skipSpaces()
	if !g.take("[") {
		if g.err == nil {
			g.at = start
		}
		return g.labelInWords()
	}
	label, _, closed := strings.Cut(g.rest(), "]")
	if !closed {
		g.failAt(g.at-1, "close the label with ]")
		return ""
	}
	g.at += len(label) + 1
	return strings.TrimSpace(label)
}

// labelInWords reads those of "1d8 slashing + 1d6 fire". Words are a label only
// if the sum goes on to more dice, or has such a label already.
func (g *grammar) labelInWords() string {
	if g.basic || g.peek() != ' ' {
		return ""
	}
	ahead, end := *g, g.at
	for words := 0; words < maxLabelWords && ahead.take(" ") && ahead.startsLabelWord(); words++ {
		ahead.at += len(ahead.name())
		end = ahead.at
	}
	if end == g.at {
		return ""
	}
	ahead.at = end
	addsOn := ahead.operandFollows("+", "-", "−")
	goesOn := addsOn && (g.labelled || g.reader.findDice(ahead.rest()) >= 0) || ahead.takePlus()
	if !goesOn && (!g.labelled || !ahead.atEndOfSum()) {
		return ""
	}
	label := g.text[g.at+len(" ") : end]
	g.at, g.labelled = end, true
	return label
}

func (g *grammar) startsLabelWord() bool {
	word := g.name()
	isPlainWord := word != "" && !strings.ContainsFunc(word, unicode.IsDigit) && !slices.Contains(notLabels, Fold(word))
	return isPlainWord && !g.startsDice() && !g.startsMacro()
}

// atEndOfSum reports whether nothing but an ending, or another roll, comes next.
func (g *grammar) atEndOfSum() bool {
	ahead := *g
	ahead.ending(dice.Number{})
	return ahead.at > g.at || g.rest() == "" || ahead.takeSpaced(")", "}", ",", ";", "&") || ahead.takeWord("and")
}
